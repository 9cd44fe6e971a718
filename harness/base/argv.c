#include "harness/base/argv.h"

#include "harness/base/process.h"

#include <ctype.h>
#include <stdarg.h>
#include <sys/wait.h>
#include <wordexp.h>

void argv_add(Argv *argv, const char *format, ...) {
    size_t size;
    argv->words = reallocate(argv->words, argv->count + 2, sizeof *argv->words);
    FILE *out = open_text(&argv->words[argv->count], &size);
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it is, on the line above */
    vfprintf(out, format, arguments);
    va_end(arguments);
    fclose(out);
    argv->words[++argv->count] = NULL;
}

void argv_add_all(Argv *argv, const Argv *more) {
    for (size_t i = 0; i < more->count; i++)
        argv_add(argv, "%s", more->words[i]);
}

bool argv_add_split(Argv *argv, const char *text, Error *error) {
    wordexp_t split;
    int cause = wordexp(text, &split, WRDE_NOCMD);
    if (cause)
        return fail(error, "\"%s\" %s", text,
                    cause == WRDE_CMDSUB    ? "has a command in it, which is not run"
                    : cause == WRDE_BADCHAR ? "needs quotes around a newline or one of |&;<>(){}"
                                            : "has a quote or a bracket that is not closed");
    for (size_t i = 0; i < split.we_wordc; i++)
        argv_add(argv, "%s", split.we_wordv[i]);
    wordfree(&split);
    return true;
}

bool argv_has(const Argv *argv, const char *word) {
    for (size_t i = argv->count; i > 0; i--)
        if (!strcmp(argv->words[i - 1], word))
            return true;
    return false;
}

int argv_run(const Argv *argv, Bytes *output, Error *error) {
    Process process;
    *output = (Bytes){0};
    if (!process_run(&process, (const char *const *)argv->words, output, error))
        return -1;
    char disposition[64];
    process_describe_exit(&process, disposition, sizeof disposition);
    error_set(error, "%s %s", argv->words[0], disposition);
    return WIFEXITED(process.status) ? WEXITSTATUS(process.status) : -1;
}

void argv_free(Argv *argv) {
    for (size_t i = 0; i < argv->count; i++)
        free(argv->words[i]);
    free(argv->words);
    *argv = (Argv){0};
}

void shell_word_write(FILE *out, const char *word) {
    bool plain = word[0];
    for (const char *at = word; *at; at++)
        plain &= isalnum((unsigned char)*at) || strchr("_-./+:=@", *at);
    fputs(plain ? "" : "'", out);
    for (const char *at = word; *at; at++) {
        /* A raw newline or return would end the comment or the code block that the command is in.
         */
        if (iscntrl((unsigned char)*at))
            fprintf(out, "'$'\\%03o''", *at);
        else if (*at == '\'')
            fputs("'\\''", out);
        else
            fputc(*at, out);
    }
    fputs(plain ? "" : "'", out);
}

char *argv_text(const Argv *argv) {
    char *text;
    size_t size;
    FILE *out = open_text(&text, &size);
    for (size_t i = 0; i < argv->count; i++) {
        fputs(i ? " " : "", out);
        shell_word_write(out, argv->words[i]);
    }
    fclose(out);
    return text;
}

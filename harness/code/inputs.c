#include "harness/code/inputs.h"

#include "harness/base/depfile.h"
#include "harness/code/fingerprint.h"

#include <sys/stat.h>

typedef struct Query {
    const Toolchain *build;
    Path scratch; /* a folder for all that the tools write */
    Argv sources; /* the files that the compiler starts from */
    Inputs inputs;
} Query;

/* Runs the build's command on `input`, less the sources among its flags, and with `question` last.
 * A tool that fails has not told us all. The real build then shows what is wrong. */
static Bytes ask(Query *query, const char *input, const char *question, const char *output) {
    const Toolchain *build = query->build;
    Argv command = {0};
    Bytes answer;
    Error ignored;
    argv_add(&command, "env");
    argv_add(&command, "TMPDIR=%s", query->scratch.text);
    argv_add_all(&command, build->compiler);
    argv_add(&command, "%s", input);
    for (size_t i = 0; i < build->flags->count; i++)
        if (input == build->source || !argv_has(&query->sources, build->flags->words[i]))
            argv_add(&command, "%s", build->flags->words[i]);
    argv_add_split(&command, question, &ignored);
    if (output)
        argv_add(&command, "%s/%s", query->scratch.text, output);
    query->inputs.known &= argv_run(&command, &answer, &ignored) == 0;
    argv_free(&command);
    return answer.data ? answer : bytes_copy("", 1);
}

static Bytes read_scratch(Query *query, const char *name) {
    Bytes text;
    Error ignored;
    bool read =
        file_read(path_of("%s/%s", query->scratch.text, name).text, 1 << 28, &text, &ignored);
    query->inputs.known &= read;
    return read ? text : bytes_copy("", 1);
}

/* Returns the contents, to be unmapped. They are empty for a file that was added before. */
static Bytes add_file(Inputs *inputs, const char *path) {
    struct stat status;
    Bytes contents = {0};
    if (argv_has(&inputs->files, path))
        return contents;
    argv_add(&inputs->files, "%s", path);
    inputs->known &= stat(path, &status) == 0 && file_map(path, &contents);
    stamp_add_text(&inputs->exact, path);
    stamp_add(&inputs->exact, contents.data, contents.size);
    stamp_add(&inputs->times, contents.data, contents.size);
    if (inputs->known)
        stamp_add(&inputs->times, &status.st_ctim, sizeof status.st_ctim);
    return contents;
}

void inputs_add_file(Inputs *inputs, const char *path) {
    Bytes text = add_file(inputs, path);
    if (!text.size)
        return;
    Stamp tokens = fingerprint_of_source(text);
    stamp_add(&inputs->meaning, &tokens, sizeof tokens);
    stamp_add(&inputs->tokens, &tokens, sizeof tokens);
    /* Nothing lists the files that the assembler reads. */
    inputs->known &= !source_includes_in_assembly(text);
    file_unmap(&text);
}

/* The driver's plan has the flags that come from its variables, specs and wrappers. */
static void ask_driver(Query *query) {
    Bytes plan = ask(query, query->build->source, query->build->nvcc ? "--dryrun -o" : "'-###' -o",
                     "plan.so");
    for (char *rest = (char *)plan.data, *word; (word = strsep(&rest, " \n"));)
        if (!strstr(word, path_last_part(query->scratch.text)) && !strstr(word, "tmpxft_") &&
            strncmp(word, "PATH=", 5) != 0)
            stamp_add_text(&query->inputs.exact, word);
    bytes_free(&plan);
}

/* The preprocessor's own output, unlike its rules for make, is the same under any -M option, and
 * shows what __has_include found. */
static void ask_preprocessor(Query *query) {
    Bytes text = ask(query, query->build->source,
                     "-E -w -fno-working-directory -D__TIME__=0 -D__DATE__=0 -MD -MF", "rules");
    stamp_add(&query->inputs.exact, text.data, text.size);
    bool starts;
    const char *at = (char *)text.data;
    for (Path file; depfile_next_marker(&at, &file, &starts);) {
        /* The rest are such as <built-in>, or come from #line. */
        if (!path_exists(file.text))
            continue;
        if (starts)
            argv_add(&query->sources, "%s", file.text);
        inputs_add_file(&query->inputs, file.text);
    }
    bytes_free(&text);
}

/* nvcc preprocesses once for the host and once for each GPU, and only its rules cover them all. */
static void ask_nvcc(Query *query) {
    const char *source = query->build->source;
    Bytes rules = ask(query, source, "-M", NULL);
    /* The user's own -MF has taken them. It allows only one source, so ours would not do for all.
     */
    if (!strstr((char *)rules.data, " : ")) {
        bytes_free(&rules);
        rules = ask(query, source, "-M -MF", "rules");
        bytes_free(&rules);
        rules = read_scratch(query, "rules");
    }
    const char *at = (char *)rules.data;
    bool starts = false;
    for (Path word; depfile_next(&at, &word); starts = !strcmp(word.text, ":")) {
        /* The rest are the rules' targets and punctuation, and warnings. */
        if (!strncmp(at, " : ", 3) || !path_exists(word.text) || path_is_folder(word.text))
            continue;
        if (starts)
            argv_add(&query->sources, "%s", word.text);
        inputs_add_file(&query->inputs, word.text);
    }
    bytes_free(&rules);
}

static void add_linked(Inputs *inputs, const char *path);

/* A thin archive only names its members, and not every linker lists them. */
static void add_members(Inputs *inputs, const char *archive) {
    Bytes names;
    Error ignored;
    Argv command = {(char *[]){"ar", "t", (char *)archive, NULL}, 3};
    inputs->known &= argv_run(&command, &names, &ignored) == 0;
    for (char *rest = (char *)names.data, *name; (name = strsep(&rest, "\n")) && *name;)
        add_linked(inputs, name);
    bytes_free(&names);
}

static void add_linked(Inputs *inputs, const char *path) {
    Bytes contents = add_file(inputs, path);
    if (is_shared_library(contents))
        stamp_add_text(&inputs->meaning, path_last_part(path));
    else if (contents.size >= 8 && !memcmp(contents.data, "!<thin>\n", 8))
        add_members(inputs, path);
    else if (contents.size)
        stamp_add(&inputs->meaning, contents.data, contents.size);
    file_unmap(&contents);
}

/* A link with no objects opens the same libraries. Any source that the compiler did not name is
 * still in it, and shows as an object that has gone. */
static void ask_linker(Query *query) {
    Error ignored;
    Path nothing = path_of("%s/nothing.a", query->scratch.text);
    Path question =
        path_of("-lm -w %s -Xlinker --noinhibit-exec -Xlinker --dependency-file=%s/linked -o",
                query->build->nvcc ? "--no-device-link" : "", query->scratch.text);
    file_write(nothing.text, "!<arch>\n", 8, &ignored);
    Bytes rules = ask(query, nothing.text, question.text, "link.so");
    bytes_free(&rules);
    rules = read_scratch(query, "linked");
    size_t before = query->inputs.files.count;
    const char *at = (char *)rules.data;
    for (Path file; depfile_next_linked(&at, &file);)
        if (strcmp(file.text, nothing.text) != 0)
            add_linked(&query->inputs, file.text);
    query->inputs.known &= query->inputs.files.count > before;
    bytes_free(&rules);
}

/* A word that only says where files are means nothing beyond the files that were then read. */
static void add_words(Inputs *inputs, const Argv *words) {
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->words[i];
        stamp_add_text(&inputs->exact, word);
        if (strncmp(word, "-I", 2) != 0 && strncmp(word, "-L", 2) != 0 && !strstr(word, "-rpath") &&
            !(word[0] == '/' && (path_is_folder(word) || argv_has(&inputs->files, word))))
            stamp_add_text(&inputs->meaning, word);
    }
}

Inputs inputs_ask(const Toolchain *build) {
    Query query = {.build = build, .inputs.known = true};
    Error ignored;
    if (!folder_make_temporary("sortfuzz-ask", &query.scratch, &ignored))
        return (Inputs){0};
    ask_driver(&query);
    (build->nvcc ? ask_nvcc : ask_preprocessor)(&query);
    query.inputs.known &= argv_has(&query.sources, build->source);
    if (query.inputs.known)
        ask_linker(&query);
    add_words(&query.inputs, build->compiler);
    add_words(&query.inputs, build->flags);
    folder_remove(query.scratch.text);
    argv_free(&query.sources);
    return query.inputs;
}

bool inputs_held_still(const Inputs *inputs) {
    Inputs again = {.known = true};
    for (size_t i = 0; i < inputs->files.count; i++) {
        Bytes contents = add_file(&again, inputs->files.words[i]);
        file_unmap(&contents);
    }
    bool still = stamp_equals(again.times, inputs->times);
    inputs_free(&again);
    return still;
}

void inputs_free(Inputs *inputs) {
    argv_free(&inputs->files);
    *inputs = (Inputs){0};
}

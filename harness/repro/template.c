#include "harness/repro/template.h"

#include "harness/base/file.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>

#define TEMPLATES(EACH)                                                                            \
    EACH(check, h)                                                                                 \
    EACH(common, h)                                                                                \
    EACH(interface, h)                                                                             \
    EACH(repro, c) EACH(repro, cu) EACH(repro, py) EACH(run, h) EACH(selection, h) EACH(stress, h)

#define EMBED(stem, ending)                                                                        \
    __asm__(".pushsection .rodata\nTEMPLATE_" #stem "_" #ending ": .incbin "                       \
            "\"harness/repro/templates/" #stem "." #ending "\"\n.byte 0\n.popsection");            \
    extern const char TEMPLATE_##stem##_##ending[] __attribute__((visibility("hidden")));
TEMPLATES(EMBED)

static const char *template_named(const char *file) {
#define ROW(stem, ending) {#stem "." #ending, TEMPLATE_##stem##_##ending},
    static const char *const rows[][2] = {TEMPLATES(ROW)};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (!strcmp(rows[i][0], file))
            return rows[i][1];
    abort();
}

FILE *parameter_open(Parameters *parameters, const char *name) {
    assert(parameters->count < MAX_PARAMETERS);
    Parameter *parameter = &parameters->items[parameters->count++];
    parameter->name = name;
    return open_text(&parameter->text, &parameter->size);
}

void parameter_text(Parameters *parameters, const char *name, const char *format, ...) {
    FILE *out = parameter_open(parameters, name);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(out, format, arguments);
    va_end(arguments);
    fclose(out);
}

void parameter_number(Parameters *parameters, const char *name, int64_t number) {
    parameter_text(parameters, name, "%" PRId64, number);
}

void parameter_bits(Parameters *parameters, const char *name, uint64_t bits) {
    parameter_text(parameters, name, "0x%" PRIx64, bits);
}

void parameter_flag(Parameters *parameters, const char *name, bool flag) {
    parameter_number(parameters, name, flag);
}

enum { MAX_DEPTH = 8, INDENT = 4 };

/* An `if` that is being decided. */
typedef struct Branch {
    int indent;
    bool taking; /* the present arm */
    bool taken;  /* that or an earlier one */
} Branch;

typedef struct Writer {
    FILE *out;
    const Parameters *parameters;
    bool python;
    Branch branches[MAX_DEPTH];
    int depth;
    bool blank_is_due;
    bool blank_may_follow;

} Writer;

static bool starts_with(const char *text, const char *start) {
    return !strncmp(text, start, strlen(start));
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* That of the parameter whose name `text` starts with, or NULL. */
static const char *text_of(const Writer *writer, const char *text) {
    size_t length = word_length(text);
    for (int i = 0; i < writer->parameters->count; i++) {
        const Parameter *parameter = &writer->parameters->items[i];
        if (strlen(parameter->name) == length && starts_with(text, parameter->name))
            return parameter->text;
    }
    return NULL;
}

/* False if the condition has a word that is no parameter, and so is the reproducer's own. */
static bool evaluate(const Writer *writer, const char *condition, bool *holds) {
    bool earlier = false, all = true, negated = false;
    for (const char *at = condition; *at && *at != ':';) {
        const char *text = text_of(writer, at);
        if (text) {
            all &= (strcmp(text, "0") != 0) != negated;
            negated = false;
        } else if (*at == '!' || starts_with(at, "not ")) {
            negated = true;
        } else if (starts_with(at, "||") || starts_with(at, "or ")) {
            earlier |= all;
            all = true;
        } else if (word_length(at) && !starts_with(at, "and ")) {
            return false;
        }
        at += max_of((int64_t)word_length(at), 1);
    }
    *holds = earlier || all;
    return true;
}

/* Returns false for a line that is no part of an `if` of ours. */
static bool follow_branch(Writer *writer, int indent, const char *line) {
    const char *word = line + (!writer->python && *line == '#');
    bool ours = writer->python || *line == '#', holds = true;
    bool continues = ours && (starts_with(word, "elif ") || starts_with(word, "else"));
    while (writer->python && writer->depth &&
           indent + continues <= writer->branches[writer->depth - 1].indent)
        writer->depth--;
    Branch *branch = &writer->branches[max_of(writer->depth - 1, 0)];
    if (continues && writer->depth && (!writer->python || indent == branch->indent)) {
        if (starts_with(word, "elif ") && !evaluate(writer, word + strlen("elif "), &holds))
            abort();
        branch->taking = holds && !branch->taken;
        branch->taken |= holds;
    } else if (ours && starts_with(word, "if ") && evaluate(writer, word + strlen("if "), &holds)) {
        assert(writer->depth < MAX_DEPTH);
        writer->branches[writer->depth++] = (Branch){indent, holds, holds};
    } else if (starts_with(line, "#endif")) {
        assert(writer->depth > 0);
        writer->depth--;
    } else {
        assert(!starts_with(line, "#if"));
        return false;
    }
    return true;
}

static bool is_left_out(const Writer *writer, const char *line) {
    static const char *const starts[] = {"///",
                                         "##",
                                         "// clang-format",
                                         "from parameters ",
                                         "#include \"parameters.h\"",
                                         "from __future__ ",
                                         "from typing "};
    bool left_out = false;
    for (int i = 0; i < writer->depth; i++)
        left_out |= !writer->branches[i].taking;
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        left_out |= starts_with(line, starts[i]);
    return left_out;
}

/* What is left out must leave no run of blank lines, and none just inside a block. */
static void begin_line(Writer *writer, int indent, const char *line, size_t length) {
    if (writer->blank_is_due && writer->blank_may_follow && *line != '}')
        fputc('\n', writer->out);
    fprintf(writer->out, "%*s", length ? indent : 0, "");
    writer->blank_is_due = false;
    writer->blank_may_follow = length && !strchr(":{", line[length - 1]);
}

/* Returns false for a line that is not a parameter alone. */
static bool write_block(Writer *writer, int indent, const char *line) {
    int mark = starts_with(line, "// ") ? 3 : starts_with(line, "# ") ? 2 : 0;
    const char *text = text_of(writer, line + mark);
    const char *rest = line + mark + word_length(line + mark);
    if (!text || (*rest && strcmp(rest, ";") != 0))
        return false;
    while (*text) {
        size_t length = strcspn(text, "\n");
        begin_line(writer, indent, text, length);
        fprintf(writer->out, "%.*s", mark, line);
        fwrite(text, 1, length, writer->out);
        fputc('\n', writer->out);
        text += length + (text[length] == '\n');
    }
    return true;
}

/* That of the type annotation that `text` starts with, if any, on a line that may have one. */
static size_t annotation_length(const char *text) {
    if (!(starts_with(text, ": ") && word_length(text + 2)) && !starts_with(text, " -> "))
        return 0;
    size_t length = 2;
    for (int depth = 0; text[length] && (depth || !(strchr(",):", text[length]) ||
                                                    starts_with(text + length, " =")));
         length++)
        depth += (text[length] == '[') - (text[length] == ']');
    return length;
}

static void write_line(Writer *writer, int indent, const char *line) {
    bool annotated = writer->python &&
                     (starts_with(line, "def ") || starts_with(line + word_length(line), ": "));
    begin_line(writer, indent, line, strlen(line));
    while (*line) {
        if (annotated && annotation_length(line)) {
            line += annotation_length(line);
            continue;
        }
        const char *text = text_of(writer, line);
        size_t length = (size_t)max_of((int64_t)word_length(line), 1);
        fwrite(text ? text : line, 1, text ? strlen(text) : length, writer->out);
        line += length;
    }
    fputc('\n', writer->out);
}

static void write_file(Writer *writer, const char *file) {
    char *copy = text_copy(template_named(file)), *rest = copy, part[32];
    for (const char *line; (line = strsep(&rest, "\n"));) {
        int indent = (int)strspn(line, " ");
        line += indent;
        if (!*line) {
            writer->blank_is_due |= rest && (writer->python || !is_left_out(writer, line));
        } else if (follow_branch(writer, indent, line) || is_left_out(writer, line)) {
            continue;
        } else if (sscanf(line, "#include \"%31[^\"]", part) == 1) {
            write_file(writer, part);
        } else {
            indent -= writer->python ? writer->depth * INDENT : 0;
            if (!write_block(writer, indent, line))
                write_line(writer, indent, line);
        }
    }
    free(copy);
}

void template_write(FILE *out, const char *file, Parameters *parameters) {
    Writer writer = {out, parameters, .python = path_ends_with(file, ".py")};
    write_file(&writer, file);
    for (int i = 0; i < parameters->count; i++)
        free(parameters->items[i].text);
    parameters->count = 0;
}

#include "harness/marks/goal.h"

#include "harness/base/file.h"

#include <ctype.h>

enum { LINES_ABOVE = 12 };

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

/* "1000", "0x3e8u", "1 << 20" or "48 * 1024". */
static int64_t read_number(const char *text) {
    uint64_t number = strtoull(text, NULL, 0);
    text += word_length(text);
    text += strspn(text, " )");
    size_t sign = !strncmp(text, "<<", 2) ? 2 : *text == '*';
    const char *next = text + sign + strspn(text + sign, " ");
    if (!sign || !isdigit((unsigned char)*next))
        return (int64_t)number;
    uint64_t other = strtoull(next, NULL, 0);
    return (int64_t)(sign == 2 ? number << other % 64 : number * other);
}

/* From "#define NAME 1000" or "NAME = 1000". 0 if the source has neither. */
static int64_t value_of(const char *source, const char *name, size_t length) {
    Path word = path_of("%.*s", (int)length, name);
    for (const char *at = source; (at = strstr(at, word.text)); at += length) {
        const char *rest = at + length + strspn(at + length, " \t");
        bool defined = at - source >= 7 && !strncmp(at - 7, "define ", 7);
        bool whole = word_length(at) == length && (at == source || !word_length(at - 1));
        rest += *rest == '=';
        rest += strspn(rest, " \t(");
        if (whole && (defined || memchr(at, '=', (size_t)(rest - at))) &&
            isdigit((unsigned char)*rest))
            return read_number(rest);
    }
    return 0;
}

/* The fuzzer leans to 0, 1 and 2 anyway. */
static void add_number(Goal *goal, int64_t number) {
    for (uint32_t i = 0; i < goal->count; i++)
        number = goal->numbers[i] == number ? 0 : number;
    if ((uint64_t)number > 2 && goal->count < MAX_GOAL_NUMBERS)
        goal->numbers[goal->count++] = number;
}

void goal_add_numbers(Goal *goal, const char *source, int line) {
    const char *starts[LINES_ABOVE];
    int count = 0;
    for (const char *at = source; count < line && *at; at += strcspn(at, "\n"), at += *at != 0)
        starts[count++ % LINES_ABOVE] = at;
    for (int above = 1; above <= min_of(count, LINES_ABOVE); above++)
        for (const char *at = starts[(count - above) % LINES_ABOVE]; !strchr("\n", *at);) {
            size_t length = word_length(at);
            if (length)
                add_number(goal, isdigit((unsigned char)*at) ? read_number(at)
                                                             : value_of(source, at, length));
            at += length ? length : 1;
        }
}

static Goal goal_at(const KernelLines *lines, const KernelLine *wanted) {
    Goal goal = {.is_set = true};
    for (const KernelLine *line = lines->items; line < lines->items + lines->count; line++)
        if (line->cases && line->number < wanted->number && !strcmp(line->file, wanted->file)) {
            goal.has_edge = true;
            goal.edge = edge_of_mark(line->mark);
        }
    Bytes source;
    Error ignored;
    if (file_read(wanted->file, MAX_SOURCE_SIZE, &source, &ignored)) {
        goal_add_numbers(&goal, (char *)source.data, wanted->number);
        bytes_free(&source);
    }
    return goal;
}

Goal goal_of(const KernelLines *lines, const Diff *diff, size_t turn) {
    KernelLines changed = kernel_lines_changed(lines, diff);
    /* Of several such lines in a row, the first is the way in. */
    size_t count = 0;
    KernelLine before = {.cases = 1};
    for (size_t i = 0; i < changed.count; i++) {
        KernelLine line = changed.items[i];
        if (!line.cases &&
            (before.cases || before.file != line.file || line.number > before.number + 2))
            changed.items[count++] = line;
        before = line;
    }
    Goal goal = count ? goal_at(lines, &changed.items[turn % count]) : (Goal){0};
    free(changed.items);
    return goal;
}

#include "harness/base/base.h"

#include <stdarg.h>
#include <time.h>

void error_set(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it is, on the line above */
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
}

void error_prefix(Error *error, const char *prefix) {
    Error cause = *error;
    error_set(error, "%s: %s", prefix, cause.text);
}

static void *or_exit(void *block) {
    if (!block) {
        fputs("sortfuzz: out of memory\n", stderr);
        exit(EXIT_BROKEN);
    }
    return block;
}

void *allocate(size_t count, size_t size) {
    return or_exit(calloc(count ? count : 1, size));
}

void *reallocate(void *block, size_t count, size_t size) {
    return or_exit(reallocarray(block, count ? count : 1, size));
}

FILE *open_text(char **text, size_t *size) {
    return or_exit(open_memstream(text, size));
}

Bytes bytes_copy(const void *data, size_t size) {
    Bytes bytes = {allocate(size, 1), size};
    memcpy(bytes.data, data, size);
    return bytes;
}

void bytes_free(Bytes *bytes) {
    free(bytes->data);
    *bytes = (Bytes){0};
}

char *text_copy(const char *text) {
    return or_exit(strdup(text));
}

void bytes_list_add(BytesList *list, Bytes bytes) {
    list->items = reallocate(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = bytes;
}

void bytes_list_cut(BytesList *list, size_t count) {
    while (list->count > count)
        bytes_free(&list->items[--list->count]);
}

void bytes_list_free(BytesList *list) {
    bytes_list_cut(list, 0);
    free(list->items);
    *list = (BytesList){0};
}

void text_tame(char *text, size_t size) {
    text[size - 1] = '\0';
    for (; *text; text++) {
        if (*text == '\n' || *text == '\t')
            *text = ' ';
        else if (*text < ' ' || *text > '~')
            *text = '?';
    }
}

/* ECMA-48's escape and control sequences, and the shifts SO and SI. */
static const char *past_terminal_code(const char *at) {
    if (*at != '\033')
        return at + (*at == '\016' || *at == '\017');
    bool control = *++at == '[';
    at += control;
    while (*at >= ' ' && *at < (control ? '@' : '0'))
        at++;
    return at + (*at >= '0' && *at <= '~');
}

void text_uncolour(char *text) {
    for (const char *at = text; *at;) {
        const char *past = past_terminal_code(at);
        if (past == at)
            *text++ = *past++;
        at = past;
    }
    *text = '\0';
}

char text_unescape(const char **at) {
    static const char letters[] = "abtnvfr";
    int value = 0, digits = 0;
    for (; digits < 3 && **at >= '0' && **at <= '7'; digits++)
        value = value * 8 + *(*at)++ - '0';
    if (digits || !**at)
        return (char)value;
    char letter = *(*at)++;
    const char *known = strchr(letters, letter);
    return known ? (char)('\a' + (known - letters)) : letter;
}

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

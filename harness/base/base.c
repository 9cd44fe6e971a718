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

void *or_exit(void *block) {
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

typedef struct Text {
    char **text;
    size_t *size, capacity;
} Text;

static ssize_t write_text(void *cookie, const char *more, size_t size) {
    Text *to = cookie;
    if (*to->size + size >= to->capacity)
        *to->text = reallocate(*to->text, to->capacity = (*to->size + size) / 2 * 3 + 2, 1);
    *(char *)mempcpy(*to->text + *to->size, more, size) = '\0';
    *to->size += size;
    return (ssize_t)size;
}

static int close_text(void *cookie) {
    free(cookie);
    return 0;
}

/* open_memstream would cut the text short, with no error, when memory runs out. */
FILE *open_text(char **text, size_t *size) {
    Text *to = allocate(1, sizeof *to);
    *to = (Text){text, size, 1};
    *text = allocate(1, 1);
    *size = 0;
    return or_exit(
        fopencookie(to, "w", (cookie_io_functions_t){.write = write_text, .close = close_text}));
}

void memory_require(size_t size) {
    void *volatile block = malloc(size + 1);
    free(or_exit(block));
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

double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

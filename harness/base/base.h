/* Small things that every part uses: errors, memory, time and mixing bits. */
#ifndef SORTFUZZ_BASE_H
#define SORTFUZZ_BASE_H

#include "harness/base/text.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n) (UINT32_C(1) << (n))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define SET_TEXT(array, ...) ((void)snprintf(array, sizeof(array), __VA_ARGS__))

/* For a loop over many keys. Only AVX-512 multiplies 64-bit numbers, as `mix` does. */
#if __GNUC__ >= 12 && defined(__x86_64__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v4", "default")))
#else
#define VECTORISED
#endif

enum { EXIT_CLEAN = 0, EXIT_FINDING = 1, EXIT_USAGE = 2, EXIT_BROKEN = 3 };

typedef struct Error {
    char text[1024];
} Error;

void error_set(Error *error, const char *format, ...) PRINTF_LIKE(2);
void error_prefix(Error *error, const char *prefix);

/* Both are false, for `return fail(error, ...)`. The second puts "prefix: " before the cause. */
#define fail(error, ...) (error_set(error, __VA_ARGS__), false)
#define fail_in(error, prefix) (error_prefix(error, prefix), false)

/* These end the process with EXIT_BROKEN when memory runs out. `allocate` zeroes. */
void *or_exit(void *block) __attribute__((returns_nonnull));
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
FILE *open_text(char **text, size_t *size) __attribute__((returns_nonnull));

/* Likewise, unless this much could be allocated now. For a library that does not check. */
void memory_require(size_t size);

typedef struct Bytes {
    uint8_t *data;
    size_t size;
} Bytes;

Bytes bytes_copy(const void *data, size_t size);
void bytes_free(Bytes *bytes);
char *text_copy(const char *text);

typedef struct BytesList {
    Bytes *items;
    size_t count;
} BytesList;

/* The list takes the bytes over. */
void bytes_list_add(BytesList *list, Bytes bytes);
void bytes_list_cut(BytesList *list, size_t count);
void bytes_list_free(BytesList *list);

static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

/* Seconds on a clock that all processes share. */
double now(void);

static inline int64_t min_of(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max_of(int64_t a, int64_t b) {
    return a > b ? a : b;
}

/* The number of bits that `x` needs: 0 for 0. */
static inline int bit_length(uint64_t x) {
    return x ? 64 - __builtin_clzll(x) : 0;
}

/* SplitMix64's output function. Recipes are defined by it, so it never changes. */
static inline uint64_t mix(uint64_t x) {
    x += UINT64_C(0x9e3779b97f4a7c15);
    x = (x ^ (x >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    x = (x ^ (x >> 27)) * UINT64_C(0x94d049bb133111eb);
    return x ^ (x >> 31);
}

#endif

/* A hash that is added to, piece by piece. */
#ifndef SORTFUZZ_STAMP_H
#define SORTFUZZ_STAMP_H

#include "harness/base/base.h"

#include <xxhash.h>

typedef XXH128_hash_t Stamp;

static inline void stamp_add(Stamp *stamp, const void *data, size_t size) {
    Stamp both[] = {*stamp, XXH3_128bits(data, size)};
    *stamp = XXH3_128bits(both, sizeof both);
}

static inline void stamp_add_text(Stamp *stamp, const char *text) {
    stamp_add(stamp, text, strlen(text));
}

static inline bool stamp_equals(Stamp a, Stamp b) {
    return XXH128_isEqual(a, b);
}

#endif

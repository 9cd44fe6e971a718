/* The keys of a case. What a recipe makes is frozen: saved inputs depend on it. */
#ifndef SORTFUZZ_KEYS_H
#define SORTFUZZ_KEYS_H

#include "harness/case/case.h"

/* Writes all case_storage_count() keys. */
void keys_fill(const Case *c, uint8_t *storage);

/* The same, in a new block. */
uint8_t *keys_make(const Case *c);

/* False is certain; true may still come to a storage with no odd key. */
bool keys_may_be_odd(const Case *c);

/* Whether some key of a small case might not survive being written as a number and read back: a NaN
 * with a sign or payload, a subnormal, or an odd bool. Of a large case, a float8 or a complex one
 * it assumes so. */
bool keys_need_bits(const Case *c);

/* The length, up to `most`, of a stretch that repeats all through an array; or else `count`. */
int64_t keys_period(const uint8_t *array, int size, int64_t count, int64_t most);

/* A whole number as a key. An integer wraps; a float is cut short, and stops at its greatest. */
uint64_t key_from_number(const Dtype *type, int64_t number);

/* One of the values at which sorts break, chosen by `choice`. */
uint64_t key_at_edge(const Dtype *type, uint64_t choice);

/* An odd key's nearest usual one: infinity for a NaN, 0 or 1 for a bool. */
uint64_t key_made_usual(const Dtype *type, uint64_t key);

/* The value that a `pairs` case stores at `index` of its values, and the way back. */
static inline uint64_t value_at(int64_t index) {
    return ((uint64_t)index + 1) * UINT64_C(0x9e3779b97f4a7c15);
}

static inline uint64_t value_index(uint64_t value, int size) {
    uint64_t index = value * UINT64_C(0xf1de83e19937733d) - 1;
    return size == 4 ? index & UINT32_MAX : index;
}

typedef enum KeyClass {
    KEY_ORDINARY, /* a whole number from 1 to 100 */
    KEY_ZERO,
    KEY_POSITIVE,
    KEY_NEGATIVE,
    KEY_GREATEST,
    KEY_LEAST,
    KEY_INFINITY,
    KEY_NEGATIVE_INFINITY,
    KEY_NAN,
    KEY_NEGATIVE_NAN,
    KEY_NEGATIVE_ZERO,
    KEY_SUBNORMAL,
    KEY_ODD_BOOL,
    KEY_CLASS_COUNT
} KeyClass;

KeyClass key_class(const Dtype *type, uint64_t key);

#endif

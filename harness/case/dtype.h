/* Keys as bit patterns: a key of any dtype sits in the low bits of a uint64_t. */
#ifndef SORTFUZZ_DTYPE_H
#define SORTFUZZ_DTYPE_H

#include "harness/base/base.h"
#include "sortfuzz/target.h"

enum { DTYPE_COUNT = SORTFUZZ_COMPLEX64 + 1 };

typedef enum Family {
    FAMILY_BOOL,
    FAMILY_SIGNED,
    FAMILY_UNSIGNED,
    FAMILY_FLOAT,
    FAMILY_COMPLEX
} Family;

/* A complex key has its real part in its low half, and the fields of a float describe that part. */
typedef struct Dtype {
    const char *name;
    const char *cuda_type;
    Family family;
    int size;          /* bytes */
    int fraction_bits; /* of a float */
    bool finite;       /* it has no infinity */
    uint64_t mask;     /* all of its bits */
    uint64_t sign;     /* its top bit */
    uint64_t infinity; /* of a float: the greatest that is not a NaN */

} Dtype;

extern const Dtype DTYPES[DTYPE_COUNT];

static inline bool has_floats(const Dtype *type) {
    return type->family >= FAMILY_FLOAT;
}

#define COMPLEX_PART (&DTYPES[SORTFUZZ_FLOAT32])

static inline uint64_t real_part(uint64_t key) {
    return key & UINT32_MAX;
}

static inline uint64_t imaginary_part(uint64_t key) {
    return key >> 32;
}

static inline uint64_t complex_key(uint64_t real, uint64_t imaginary) {
    return imaginary << 32 | real;
}

/* Of a complex key, whether either part is. */
static inline bool key_is_nan(const Dtype *type, uint64_t key) {
    uint64_t magnitude = type->sign - 1;
    return has_floats(type) &&
           ((key & magnitude) > type->infinity ||
            (type->family == FAMILY_COMPLEX && (imaginary_part(key) & magnitude) > type->infinity));
}

static inline bool key_is_subnormal(const Dtype *type, uint64_t key) {
    uint64_t magnitude = type->sign - 1, count = (UINT64_C(1) << type->fraction_bits) - 1;
    return (key & magnitude) - 1 < count ||
           (type->family == FAMILY_COMPLEX && (imaginary_part(key) & magnitude) - 1 < count);
}

/* A NaN, or a bool byte other than 0 and 1. */
static inline bool key_is_nan_or_odd_bool(const Dtype *type, uint64_t key) {
    return key_is_nan(type, key) || (type->family == FAMILY_BOOL && key > 1);
}

static inline uint64_t key_load(const uint8_t *array, int size, int64_t index) {
    uint64_t key = 0;
    switch (size) {
    case 1: return array[index];
    case 2: memcpy(&key, array + index * 2, 2); return key;
    case 4: memcpy(&key, array + index * 4, 4); return key;
    default: memcpy(&key, array + index * 8, 8); return key;
    }
}

static inline void key_store(uint8_t *array, int size, int64_t index, uint64_t key) {
    switch (size) {
    case 1: array[index] = (uint8_t)key; break;
    case 2: memcpy(array + index * 2, &key, 2); break;
    case 4: memcpy(array + index * 4, &key, 4); break;
    default: memcpy(array + index * 8, &key, 8); break;
    }
}

uint64_t key_quiet_nan(const Dtype *type);

/* The greatest and least finite keys. */
uint64_t key_greatest(const Dtype *type);
uint64_t key_least(const Dtype *type);

/* The nearest float, ties to even. */
uint64_t float_from_double(const Dtype *type, double value);

/* Exact but for 64-bit integers and the payloads of NaNs. Of a complex key, its real part. */
double key_to_double(const Dtype *type, uint64_t key);

typedef struct KeyText {
    char text[40];
} KeyText;

/* The shortest text that key_parse turns back into the same bits. */
KeyText key_text(const Dtype *type, uint64_t key);

/* Takes a decimal number, "true", "false", "nan", "inf" with either sign, "1+2j", or bits in hex.
 */
bool key_parse(const Dtype *type, const char *text, uint64_t *key, Error *error);

#endif

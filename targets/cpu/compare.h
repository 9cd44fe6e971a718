/* A qsort comparison for each dtype and direction. NaNs are equal and greatest. */
#ifndef CPU_COMPARE_H
#define CPU_COMPARE_H

#include <math.h>
#include <sortfuzz/target.h>
#include <string.h>

#define COMPARE_SOURCE "targets/cpu/compare.h: NaNs are equal and greatest, and -0 equals +0"

typedef int (*Comparison)(const void *a, const void *b);

/* C has no 16-bit floats. This is not their value, but it has their order. */
static inline float half_order(uint16_t bits, int infinity) {
    int magnitude = bits & 0x7fff;
    if (magnitude > infinity)
        return NAN;
    return (float)(bits & 0x8000 ? -magnitude : magnitude);
}

static inline int compare_reals(double a, double b) {
    if (isnan(a) || isnan(b))
        return !isnan(b) - !isnan(a);
    return (a > b) - (a < b);
}

#define COMPARE_INTEGERS(a, b) (((a) > (b)) - ((a) < (b)))

/* In the order of enum sortfuzz_dtype: a name, the stored type, and how `a` compares with `b`. */
#define EACH_DTYPE(X)                                                                              \
    X(boolean, uint8_t, !b - !a)                                                                   \
    X(int8, int8_t, COMPARE_INTEGERS(a, b))                                                        \
    X(uint8, uint8_t, COMPARE_INTEGERS(a, b))                                                      \
    X(int16, int16_t, COMPARE_INTEGERS(a, b))                                                      \
    X(uint16, uint16_t, COMPARE_INTEGERS(a, b))                                                    \
    X(int32, int32_t, COMPARE_INTEGERS(a, b))                                                      \
    X(uint32, uint32_t, COMPARE_INTEGERS(a, b))                                                    \
    X(int64, int64_t, COMPARE_INTEGERS(a, b))                                                      \
    X(uint64, uint64_t, COMPARE_INTEGERS(a, b))                                                    \
    X(float16, uint16_t, compare_reals(half_order(a, 0x7c00), half_order(b, 0x7c00)))              \
    X(bfloat16, uint16_t, compare_reals(half_order(a, 0x7f80), half_order(b, 0x7f80)))             \
    X(float32, float, compare_reals(a, b))                                                         \
    X(float64, double, compare_reals(a, b))

#define DEFINE_COMPARISONS(name, Key, order)                                                       \
    static inline int name##_ascending(const void *left, const void *right) {                      \
        Key a;                                                                                     \
        Key b;                                                                                     \
        memcpy(&a, left, sizeof a);                                                                \
        memcpy(&b, right, sizeof b);                                                               \
        return order;                                                                              \
    }                                                                                              \
    static inline int name##_descending(const void *left, const void *right) {                     \
        return -name##_ascending(left, right);                                                     \
    }
EACH_DTYPE(DEFINE_COMPARISONS)

#define LIST_COMPARISONS(name, Key, order) {name##_ascending, name##_descending},

static inline Comparison comparison_for(const sortfuzz_call *call) {
    static const Comparison comparisons[][2] = {EACH_DTYPE(LIST_COMPARISONS)};
    return comparisons[call->dtype][(call->features & SORTFUZZ_DESCENDING) != 0];
}

#endif

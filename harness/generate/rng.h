/* The mutator's dice. */
#ifndef SORTFUZZ_RNG_H
#define SORTFUZZ_RNG_H

#include "harness/base/base.h"

typedef struct Rng {
    uint64_t state;
} Rng;

static inline uint64_t rng_next(Rng *rng) {
    return mix(rng->state += UINT64_C(0x9e3779b97f4a7c15));
}

/* Both ends included. */
static inline int64_t rng_between(Rng *rng, int64_t least, int64_t most) {
    return most <= least ? least : least + (int64_t)(rng_next(rng) % (uint64_t)(most - least + 1));
}

static inline int rng_below(Rng *rng, int count) {
    return (int)rng_between(rng, 0, count - 1);
}

static inline bool rng_percent(Rng *rng, int percent) {
    return rng_below(rng, 100) < percent;
}

/* From 1 to `most`, with each number of bits as likely as any other. */
static inline int64_t rng_magnitude(Rng *rng, int64_t most) {
    int64_t least = INT64_C(1) << rng_below(rng, bit_length((uint64_t)most));
    return rng_between(rng, least, min_of(least * 2 - 1, most));
}

/* How far a bad argument lies beyond the first bad value: as a rule, not at all. */
static inline int64_t rng_overshoot(Rng *rng, int64_t most) {
    return rng_percent(rng, 70) ? 0 : rng_magnitude(rng, most);
}

/* The number of one of the bits that are set, which must not be none. */
static inline int rng_bit(Rng *rng, uint32_t bits) {
    for (int skip = rng_below(rng, __builtin_popcount(bits)); skip > 0; skip--)
        bits &= bits - 1;
    return __builtin_ctz(bits);
}

#endif

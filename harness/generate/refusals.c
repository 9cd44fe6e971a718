#include "harness/generate/refusals.h"

enum { HAS_RUN = -1, MOST_DECLINED = 1000 };

static uint16_t hash_of_call(const Case *c) {
    const uint32_t aside =
        SORTFUZZ_BATCHED | SORTFUZZ_STRIDED | SORTFUZZ_NEGATIVE_STRIDES | SORTFUZZ_THREADS;
    uint64_t flags = case_features(c) & ~aside;
    return (uint16_t)mix(flags << 16 | (uint64_t)c->op << 8 | (uint64_t)c->dtype);
}

void refusals_count(Refusals *refusals, const Case *c, bool ran) {
    _Atomic int32_t *declined = &refusals->declined[hash_of_call(c)];
    int32_t seen = *declined;
    if (seen != HAS_RUN && ran)
        *declined = HAS_RUN;
    else if (seen != HAS_RUN && seen < MOST_DECLINED)
        atomic_compare_exchange_strong(declined, &seen, seen + 1);
}

bool refusals_avoid(const Refusals *refusals, const Case *c, Rng *rng) {
    int declined = refusals->declined[hash_of_call(c)];
    return declined > 1 && rng_below(rng, declined * declined) > 0;
}

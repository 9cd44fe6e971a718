#include "harness/generate/refusals.h"

enum { HAS_RUN = -1, MOST_DECLINED = 1000 };

static uint16_t hash_of_call(const Case *c) {
    const uint32_t aside =
        SORTFUZZ_BATCHED | SORTFUZZ_STRIDED | SORTFUZZ_NEGATIVE_STRIDES | SORTFUZZ_THREADS;
    uint64_t flags = case_features(c) & ~aside;
    return (uint16_t)mix(flags << 16 | (uint64_t)c->op << 8 | (uint64_t)c->dtype);
}

static void count(_Atomic int32_t *declined, bool ran) {
    int32_t seen = *declined;
    if (seen != HAS_RUN && ran)
        *declined = HAS_RUN;
    else if (seen != HAS_RUN && seen < MOST_DECLINED)
        atomic_compare_exchange_strong(declined, &seen, seen + 1);
}

void refusals_count(Refusals *refusals, const Case *c, bool ran, bool never_offered) {
    count(&refusals->declined[hash_of_call(c)], ran);
    /* A library may return before it looks at the dtype, if there is nothing to do. */
    if (ran ? case_length(c) > 1 && case_count(c) && (c->k || !op_selects(c->op)) : never_offered)
        count(&refusals->not_offered[c->op][c->dtype], ran);
}

bool refusals_avoid(const Refusals *refusals, const Case *c, Rng *rng) {
    int declined = (int)max_of(refusals->declined[hash_of_call(c)],
                               refusals->not_offered[c->op][c->dtype] / 4);
    return declined > 1 && rng_below(rng, declined * declined) > 0;
}

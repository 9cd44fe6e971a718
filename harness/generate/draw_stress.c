#include "harness/generate/draw.h"

/* Most races need several blocks or kernels, and few cases are that large. */
enum { RACY_COUNT = 1024, RACY_BOOST = 32, GREATEST_SHARE = 5000 };

/* The most that a case may cost, counting each call that its stress makes. */
enum { COSTLIEST = 1 << 22 };

static int usual_stress(Rng *rng, const Profile *profile, const Case *c) {
    int roll = rng_below(rng, 10000), boost = case_count(c) > RACY_COUNT ? RACY_BOOST : 1;
    for (int stress = 0; stress < STRESS_COUNT; stress++) {
        const StressKind *kind = &STRESSES[stress];
        int share = profile->device == SORTFUZZ_CUDA ? kind->gpu_share : kind->cpu_share;
        roll -= (int)min_of((int64_t)share * (kind->wants_blocks ? boost : 1), GREATEST_SHARE);
        if (roll < 0)
            return case_count(c) >= kind->least_count ? stress : STRESS_NONE;
    }
    return STRESS_NONE;
}

void draw_stress(const Draw *draw, Case *c, uint32_t wanted) {
    /* Dice of its own, so that a seed gives the same draws whichever stresses are wanted. */
    Rng rng = {mix(~draw->rng.state)};
    wanted &= profile_stresses(draw->profile);
    int stress = wanted ? rng_bit(&rng, wanted) : usual_stress(&rng, draw->profile, c);
    bool affordable =
        STRESSES[stress].calls == 1 || case_cost(c) <= COSTLIEST / STRESSES[stress].calls;
    c->stress = profile_bears(draw->profile, stress) && affordable ? stress : STRESS_NONE;
    c->delay_seed = case_is_delayed(c) ? (uint32_t)rng_next(&rng) : 0;
}

#include "harness/generate/draw.h"

/* Of 10,000 cases. The dearer a stress, the rarer. On a CPU the lanes themselves make calls at once
 * better than a stress can. */
static const struct {
    int on_cpu;
    int on_gpu;
    bool for_races;
} SHARES[STRESS_COUNT] = {
    [STRESS_FENCE_AFTER] = {500, 200, false},
    [STRESS_FENCE_BEFORE] = {250, 100, false},
    [STRESS_MISALIGNED_SCRATCH] = {250, 250, false},
    [STRESS_FAILING_SCRATCH] = {250, 150, false},
    [STRESS_REPEATS] = {1, 2, true},
    [STRESS_CONCURRENT] = {0, 1, true},
    [STRESS_BUSY_STREAM] = {0, 5, false},
    [STRESS_GRAPH] = {0, 3, false},
    [STRESS_TRAFFIC] = {0, 4, false},
};

/* Most races need several blocks or kernels, and few cases are that large. */
enum { RACY_COUNT = 1024, RACY_BOOST = 32 };

/* Traffic slows every lane, so it is kept for cases that are likely to fill more than one tile. */
enum { TRAFFIC_COUNT = 4096 };

/* The most that a case may cost, counting each call that its stress makes. */
enum { DEAREST = 1 << 22 };

static int usual_stress(Rng *rng, const Profile *profile, const Case *c) {
    int pending = rng_below(rng, 10000), boost = case_count(c) > RACY_COUNT ? RACY_BOOST : 1;
    for (int stress = 0; stress < STRESS_COUNT; stress++) {
        int share =
            profile->device == SORTFUZZ_CUDA ? SHARES[stress].on_gpu : SHARES[stress].on_cpu;
        pending -= share * (SHARES[stress].for_races ? boost : 1);
        if (pending < 0)
            return stress != STRESS_TRAFFIC || case_count(c) > TRAFFIC_COUNT ? stress : STRESS_NONE;
    }
    return STRESS_NONE;
}

void draw_stress(const Draw *draw, Case *c, uint32_t wanted) {
    /* Dice of its own, so that a seed gives the same draws whichever stresses are wanted. */
    Rng rng = {mix(~draw->rng.state)};
    wanted &= profile_stresses(draw->profile);
    int stress = wanted ? rng_bit(&rng, wanted) : usual_stress(&rng, draw->profile, c);
    bool affordable = stress_calls(stress) == 1 || case_cost(c) <= DEAREST / stress_calls(stress);
    c->stress = profile_bears(draw->profile, stress) && affordable ? stress : STRESS_NONE;
}

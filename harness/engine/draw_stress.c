#include "harness/engine/draw.h"

/* Of 1,000 cases. On a CPU the lanes themselves make calls at once better than a stress can. */
static const struct {
    int on_cpu;
    int on_gpu;
} SHARES[STRESS_COUNT] = {
    [STRESS_FENCE_AFTER] = {50, 30},
    [STRESS_FENCE_BEFORE] = {25, 15},
    [STRESS_MISALIGNED_SCRATCH] = {25, 25},
    [STRESS_FAILING_SCRATCH] = {25, 15},
    [STRESS_REPEATS] = {1, 2},
    [STRESS_CONCURRENT] = {0, 1},
    [STRESS_BUSY_STREAM] = {0, 1},
    [STRESS_GRAPH] = {0, 2},
};

/* The most that a case may cost, counting each call that its stress makes. */
enum { DEAREST = 1 << 22 };

static int usual_stress(Rng *rng, const Profile *profile) {
    int roll = rng_below(rng, 1000);
    for (int stress = 0; stress < STRESS_COUNT; stress++) {
        roll -= profile->device == SORTFUZZ_CUDA ? SHARES[stress].on_gpu : SHARES[stress].on_cpu;
        if (roll < 0)
            return stress;
    }
    return STRESS_NONE;
}

void draw_stress(const Draw *draw, Case *c, uint32_t wanted) {
    /* Dice of its own, so that a seed gives the same draws whichever stresses are wanted. */
    Rng rng = {mix(~draw->rng.state)};
    wanted &= profile_stresses(draw->profile);
    int stress = wanted ? rng_bit(&rng, wanted) : usual_stress(&rng, draw->profile);
    bool affordable = stress_calls(stress) == 1 || case_cost(c) <= DEAREST / stress_calls(stress);
    c->stress = profile_bears(draw->profile, stress) && affordable ? stress : STRESS_NONE;
}

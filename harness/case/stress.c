#include "harness/case/stress.h"

const StressKind STRESSES[STRESS_COUNT] = {
    [STRESS_NONE] = {"none", "no stress", .calls = 1},
    [STRESS_FENCE_AFTER] = {"fence_after", "an unmapped page after each buffer", 1, 500, 200,
                            .traps_access = true},
    [STRESS_FENCE_BEFORE] = {"fence_before", "an unmapped page before each buffer", 1, 250, 100,
                             .traps_access = true},
    [STRESS_MISALIGNED_SCRATCH] = {"misaligned_scratch", "misaligned scratch", 1, 250,
                                   .gpu_share = 250},
    [STRESS_FAILING_SCRATCH] = {"failing_scratch", "an allocation that fails", 3, 250,
                                .gpu_share = 150},
    [STRESS_REPEATS] = {"repeats", "repeats of the call", REPEATS, 1, 2, .wants_blocks = true},
    /* On a CPU the lanes themselves make calls at once better than a stress can. */
    [STRESS_CONCURRENT] = {"concurrent", "several calls at once",
                           1 + (CONCURRENT_CALLS * CONCURRENT_ROUNDS), 0, 1, .wants_blocks = true},
    [STRESS_BUSY_STREAM] = {"busy_stream", "a busy stream", 2, 0, .gpu_share = 5},
    [STRESS_GRAPH] = {"graph", "capture into a CUDA graph", 3, 0, .gpu_share = 3},
    /* It slows every lane, so it is kept for cases that are likely to fill more than one tile. */
    [STRESS_TRAFFIC] = {"traffic", "heavy memory traffic", 1 + REPEATS, 0, 4, .least_count = 4097,
                        .exposes_races = true, .milder = STRESS_REPEATS},
    /* Its share is of the lanes that run the marked build. */
    [STRESS_DELAYS] = {"delays", "random delays in the kernels", 1, 0, 1500, .least_count = 2,
                       .wants_blocks = true, .exposes_races = true, .delays = true},
};

const char *stress_name(int stress) {
    return STRESSES[stress].name;
}

const char *stress_words(int stress) {
    return STRESSES[stress].words;
}

uint32_t stresses_that_trap(uint32_t stresses) {
    for (int stress = 0; stress < STRESS_COUNT; stress++)
        stresses &= STRESSES[stress].traps_access ? UINT32_MAX : ~BIT(stress);
    return stresses;
}

uint32_t stresses_that_expose_races(uint32_t stresses) {
    for (int stress = 0; stress < STRESS_COUNT; stress++)
        stresses &= STRESSES[stress].exposes_races ? UINT32_MAX : ~BIT(stress);
    return stresses;
}

uint32_t stresses_of(const sortfuzz_target *target) {
    bool cuda = target->device == SORTFUZZ_CUDA;
    return BIT(STRESS_FENCE_AFTER) | BIT(STRESS_FENCE_BEFORE) | BIT(STRESS_FAILING_SCRATCH) |
           BIT(STRESS_REPEATS) | (target->serial ? 0 : BIT(STRESS_CONCURRENT)) |
           (target->scratch_alignment % USUAL_SCRATCH_ALIGNMENT ? BIT(STRESS_MISALIGNED_SCRATCH)
                                                                : 0) |
           (cuda ? BIT(STRESS_BUSY_STREAM) | BIT(STRESS_TRAFFIC) : 0) |
           (cuda && target->capturable ? BIT(STRESS_GRAPH) : 0);
}

static bool refuse(const char *word, size_t length, Error *error) {
    char names[256] = "";
    for (int stress = 0; stress < STRESS_COUNT; stress++)
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", stress ? ", " : "",
                 stress_name(stress));
    return fail(error, "\"%.*s\" is not one of %s", (int)min_of((int64_t)length, 40), word, names);
}

bool stresses_parse(const char *text, uint32_t *stresses, Error *error) {
    *stresses = 0;
    for (const char *word = text;; word += strcspn(word, ",") + 1) {
        size_t length = strcspn(word, ",");
        int stress = 0;
        while (stress < STRESS_COUNT && (strlen(stress_name(stress)) != length ||
                                         strncmp(word, stress_name(stress), length) != 0))
            stress++;
        if (stress == STRESS_COUNT)
            return refuse(word, length, error);
        *stresses |= BIT(stress);
        if (!word[length])
            return true;
    }
}

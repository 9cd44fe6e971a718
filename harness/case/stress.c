#include "harness/case/stress.h"

static const struct {
    const char *name;
    const char *words;
    int calls;
} STRESSES[STRESS_COUNT] = {
    [STRESS_NONE] = {"none", "no stress", 1},
    [STRESS_FENCE_AFTER] = {"fence_after", "an unmapped page after each buffer", 1},
    [STRESS_FENCE_BEFORE] = {"fence_before", "an unmapped page before each buffer", 1},
    [STRESS_MISALIGNED_SCRATCH] = {"misaligned_scratch", "misaligned scratch", 1},
    [STRESS_FAILING_SCRATCH] = {"failing_scratch", "an allocation that fails", 3},
    [STRESS_REPEATS] = {"repeats", "repeats of the call", REPEATS},
    [STRESS_CONCURRENT] = {"concurrent", "several calls at once",
                           1 + CONCURRENT_CALLS *CONCURRENT_ROUNDS},
    [STRESS_BUSY_STREAM] = {"busy_stream", "a busy stream", 2},
    [STRESS_GRAPH] = {"graph", "capture into a CUDA graph", 3},
    [STRESS_TRAFFIC] = {"traffic", "heavy memory traffic", 1 + REPEATS},
};

const char *stress_name(int stress) {
    return STRESSES[stress].name;
}

const char *stress_words(int stress) {
    return STRESSES[stress].words;
}

int stress_calls(int stress) {
    return STRESSES[stress].calls;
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

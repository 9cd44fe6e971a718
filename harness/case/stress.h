/* A stress: a condition under which a case runs, to bring out a fault that a right answer hides.
 * It changes nothing in what is sorted. docs/checks.md describes each. */
#ifndef SORTFUZZ_STRESS_H
#define SORTFUZZ_STRESS_H

#include "harness/base/base.h"
#include "sortfuzz/target.h"

/* Saved inputs hold these numbers. */
typedef enum Stress {
    STRESS_NONE,
    STRESS_FENCE_AFTER,
    STRESS_FENCE_BEFORE,
    STRESS_MISALIGNED_SCRATCH,
    STRESS_FAILING_SCRATCH,
    STRESS_REPEATS,
    STRESS_CONCURRENT,
    STRESS_BUSY_STREAM,
    STRESS_GRAPH,
    STRESS_TRAFFIC,
    STRESS_DELAYS,
    STRESS_COUNT
} Stress;

enum {
    USUAL_SCRATCH_ALIGNMENT = 256,
    REPEATS = 16,
    CONCURRENT_CALLS = 4,
    CONCURRENT_ROUNDS = 3,
    HOLD_NANOSECONDS = 1000000, /* the longest that a stream is kept busy */
    /* In one burst of traffic, a warp on each multiprocessor makes this many scattered stores to
     * as many words of host memory as follow. That takes about a millisecond. */
    BURST_STORES = 50,
    BURST_WORDS = 1 << 20
};

/* All that the generator, the reducer and triage know of a stress. The executor applies it. */
typedef struct StressKind {
    const char *name;         /* for files and options */
    const char *words;        /* for sentences */
    int calls;                /* about how many times it makes the call */
    int cpu_share, gpu_share; /* of 10,000 cases: the costlier, the rarer */
    int least_count;          /* of a case that gets it unasked */
    bool wants_blocks;        /* its share is far greater among cases of several blocks */
    bool traps_access;        /* it turns a stray access into a fault */
    /* It changes only the timing, as the load of other lanes does. What fails only under it is a
     * race, which any case may show. */
    bool exposes_races;
    /* It makes one call, on the marked build, whose threads sleep as the case's `delay_seed` says.
     */
    bool delays;
    Stress milder; /* that shrinking tries in its place */
} StressKind;

extern const StressKind STRESSES[STRESS_COUNT];

const char *stress_name(int stress);
const char *stress_words(int stress);

/* Those of a set, a BIT for each, with each of the two traits. */
uint32_t stresses_that_trap(uint32_t stresses);
uint32_t stresses_that_expose_races(uint32_t stresses);

/* A BIT of each stress that the target's declaration allows. */
uint32_t stresses_of(const sortfuzz_target *target);

/* Names with commas between them, as a BIT of each. */
bool stresses_parse(const char *text, uint32_t *stresses, Error *error);

#endif

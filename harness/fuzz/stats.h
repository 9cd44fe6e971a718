/* What a target's fuzzing has come to. */
#ifndef SORTFUZZ_STATS_H
#define SORTFUZZ_STATS_H

#include "harness/engine/case_counts.h"
#include "harness/engine/scope.h"
#include "harness/fuzz/coverage_history.h"

typedef struct Stats {
    uint64_t checked;    /* of a dry target, these are reported as dry */
    uint64_t unstressed; /* of those, the ones with no stress, though --stress asked for one */
    uint64_t inconclusive;
    uint64_t unsupported;
    uint64_t undelivered; /* the framework could not be given the exact layout */
    uint64_t steered;     /* drawn, and then turned away from a known bug */
    uint32_t coverage;    /* edges, launches and features of cases */
    uint32_t restarts;    /* of the executor */
    uint32_t kills;       /* of those, by a signal that no case brought on again */
    uint64_t seeds_left;  /* starting inputs that the time ran out on */
    int64_t most_lines;
    double start_seconds; /* until the first case was sent */
    double triage_seconds;
    double seconds;
    int turns;
    uint64_t imported;  /* inputs from other runs */
    uint64_t distilled; /* inputs removed from the corpus */
    CoverageHistory history;
    CaseCounts tried;
    Scope scope;
} Stats;

/* Adds a later campaign on the same target. */
void stats_add(Stats *sum, const Stats *turn);

#endif

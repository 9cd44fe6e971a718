/* The oracle that runs a real target. */
#ifndef SORTFUZZ_TARGET_ORACLE_H
#define SORTFUZZ_TARGET_ORACLE_H

#include "harness/finding/finding_set.h"
#include "harness/reduce/reducer.h"
#include "harness/runner/runner.h"

/* Has the last word on what came of a case. A comparison's makes it fail only on one version. */
typedef struct Filter {
    void (*apply)(void *owner, const Case *c, Trial *trial); /* NULL for none */
    void *owner;
} Filter;

void run_filtered(Runner *runner, Filter filter, const Case *c, Trial *trial);

typedef struct TargetOracle {
    Runner *runner;
    Filter filter;
    /* Other bugs. A variant that one of them covers tells us nothing, and is not run. */
    const Finding *others[64];
    int other_count;
} TargetOracle;

/* A reducer that asks the oracle, and keeps clear of the target's `findings`, which may be NULL. */
Reducer *target_reducer(TargetOracle *oracle, const FindingSet *findings, Bytes input,
                        const Verdict *verdict);

/* As reducer_run, with timeouts that keep a variant that hangs from taking all the time. */
bool target_reduce(Reducer *reducer, double seconds, Trigger *trigger, Signatures *signatures);

#endif

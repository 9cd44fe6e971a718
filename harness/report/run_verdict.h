/* The verdict on a run: its exit status and its label. Every command that checks a sort, and the
 * report on any number of them, gets both from here. */
#ifndef SORTFUZZ_RUN_VERDICT_H
#define SORTFUZZ_RUN_VERDICT_H

#include "harness/base/json.h"
#include "harness/engine/scope.h"

/* What a run did, as far as its verdict goes. */
typedef struct RunFacts {
    size_t fresh, regressed; /* findings that fail it */
    size_t excused;          /* and those that do not */
    size_t unbuilt;          /* targets that were not compiled in time, or only in part */
    uint64_t checked;
    bool bad_file;
    BytesList missing; /* a sentence for each thing that a pass needs, and that it lacks */
} RunFacts;

void facts_lack(RunFacts *facts, const char *format, ...) PRINTF_LIKE(2);
void facts_free(RunFacts *facts);

typedef struct RunVerdict {
    int status;
    const char *label; /* "passed", "failed", "untested", "idle" or "bad input" */
    char text[200];    /* "passed; 1 finding that fails no run" */
} RunVerdict;

RunVerdict run_verdict(const RunFacts *facts);
/* As a summary's "status" and "verdict". */
void run_verdict_put(json_object *summary, const RunFacts *facts);

/* Only fuzzing draws from all that a target declares. */
typedef enum Cases { CASES_GIVEN, CASES_HUGE, CASES_FUZZED } Cases;

/* What one target's part of a run came to. */
typedef struct TargetFacts {
    const char *name;
    const Profile *profile;
    const Scope *scope;

    Cases cases;
    bool fixed_sizes; /* by --sizes */
    bool named;       /* by the user. Any other is left out if it had too little time. */
    uint64_t unjudged;
    uint64_t seeds_left;
    uint32_t kills;
    const Sizes *sizes_taken; /* by Dimension, if it declines much and was asked; or NULL */
} TargetFacts;

/* Adds what the target lacks for a pass. False, with the reason, if it is only left out. */
bool facts_add_target(RunFacts *facts, const TargetFacts *target, Error *reason);

#endif

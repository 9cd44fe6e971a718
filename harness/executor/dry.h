/* A dry run: a CUDA target's host code on the stand-in runtime, which runs no kernel. */
#ifndef SORTFUZZ_DRY_H
#define SORTFUZZ_DRY_H

#include "dryrun/stand_in.h"
#include "harness/executor/slot_server.h"
#include "reference/verdict.h"

/* The largest image. It is never filled, and takes no room in the slot. */
#define DRY_ARENA_SIZE STAND_IN_MEMORY

#define DRY_WORDS "dry run: no values compared"

/* What starts each line of output about a target. */
static inline const char *dry_mark(bool dry) {
    return dry ? "[" DRY_WORDS "] " : "";
}

/* Its arrays are addresses with nothing behind them. */
extern const Device DRY_DEVICE;

/* As target_load, with the stand-in in `folder` as the target's runtime. It refuses a target that
 * could reach a GPU in any other way. `*misled` is set once the target has been told anything that
 * a GPU might not have told it. */
bool dry_load(const char *folder, const char *path, _Atomic uint32_t *misled, Target *target,
              Error *error);

/* Cuts the time that a case would be allowed on a GPU down to what host code needs. */
double dry_time_allowed(double allowed, double timeout);

/* Makes a verdict inconclusive if the executor was misled, or the case was not given all its time.
 * False if so: what that executor does next proves nothing either. */
bool dry_review(const Fault *fault, bool reports_late, Verdict *verdict);

#endif

/* A random walk over the cases near a finding's own. It is seeded, so it is the same on each build.
 */
#ifndef SORTFUZZ_NEARBY_H
#define SORTFUZZ_NEARBY_H

#include "harness/engine/draw.h"
#include "harness/finding/finding.h"

typedef struct Walk {
    Draw draw;
    const Finding *finding;
    const Trigger *within; /* that it never leaves, or NULL */
    Case at;               /* the caller moves it on, to a case that it was given */
    int steps;
} Walk;

Walk walk_from(const Finding *finding, const Profile *profile, const Trigger *within);
/* A case that the target accepts, a few changes from `at`. False if it finds none. */
bool walk_next(Walk *walk, Case *c);

#endif

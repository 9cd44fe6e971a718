/* A random walk over the cases near a finding's own. It is seeded, so it is the same on each build.
 */
#ifndef SORTFUZZ_NEARBY_H
#define SORTFUZZ_NEARBY_H

#include "harness/finding/finding.h"
#include "harness/generate/draw.h"

typedef struct Walk {
    Draw draw;
    const Finding *finding;
    const Trigger
        *within; /* that it never leaves. With NULL, it leans to cases outside them all. */
    Bytes at;
    Bytes latest;
    int steps;
} Walk;

Walk walk_from(const Finding *finding, const Profile *profile, const Trigger *within);
void walk_free(Walk *walk);
/* A case that the target accepts, a few changes from where the walk is. It lasts until the next
 * call. False if it finds none. */
bool walk_next(Walk *walk, Case *c);
/* Moves on to the latest case. */
void walk_advance(Walk *walk);

#endif

/* Finds the sizes that a target takes, by asking it, so that it can be told what to declare. */
#ifndef SORTFUZZ_SIZE_PROBE_H
#define SORTFUZZ_SIZE_PROBE_H

#include "harness/case/profile.h"

typedef struct SizeProbe {
    const Profile *profile;
    int op, dtype;
    bool (*takes)(void *owner, const Case *c); /* false if the target declines it */
    void *owner;
} SizeProbe;

/* False if it takes none of the sizes tried. A dimension that needs no limit is left zeroed. */
bool size_probe_run(const SizeProbe *probe, Sizes found[SIZES_COUNT]);

#endif

/* A fixed mix of sizes, for benchmarks: "64:90,2048:9" is 64 keys nine times in ten. */
#ifndef SORTFUZZ_MIX_H
#define SORTFUZZ_MIX_H

#include "harness/base/base.h"

typedef struct Mix {
    int count; /* 0 leaves the sizes to the mutator */
    int64_t sizes[16];
    int64_t weights[16];
} Mix;

bool mix_parse(const char *text, Mix *mix, Error *error);
int64_t mix_size(const Mix *mix, uint64_t random);

#endif

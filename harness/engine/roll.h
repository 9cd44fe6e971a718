/* The roll: inputs of the corpus that wait to be run. A lane ticks off each one that passes. */
#ifndef SORTFUZZ_ROLL_H
#define SORTFUZZ_ROLL_H

#include "harness/base/base.h"

#include <stdatomic.h>

enum { ROLL_SIZE = 1 << 17 };

typedef struct Roll {
    uint32_t count;
    uint64_t blind_lanes; /* a bit for each that sees part of the coverage, and ticks nothing */
    _Atomic uint32_t ticked;
    uint64_t hashes[ROLL_SIZE]; /* ascending */
    _Atomic bool ticks[ROLL_SIZE];
} Roll;

/* For qsort and its kin. */
int hashes_compare(const void *first, const void *second);

void roll_tick(Roll *roll, Bytes input, int lane);

#endif

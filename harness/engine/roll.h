/* The roll: inputs of the corpus that wait to be run. A lane ticks off each one that passes. */
#ifndef SORTFUZZ_ROLL_H
#define SORTFUZZ_ROLL_H

#include "harness/base/base.h"

#include <stdatomic.h>

enum { ROLL_SIZE = 1 << 17 };

typedef struct Roll {
    uint32_t count;
    _Atomic uint32_t ticked;
    uint64_t hashes[ROLL_SIZE]; /* ascending */
    _Atomic bool ticks[ROLL_SIZE];
} Roll;

/* For qsort and its kin. */
int hashes_compare(const void *first, const void *second);

void roll_tick(Roll *roll, Bytes input);

#endif

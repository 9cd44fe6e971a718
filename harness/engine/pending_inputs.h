/* The inputs of the corpus that wait to be run. A lane notes each one that passes. */
#ifndef SORTFUZZ_PENDING_INPUTS_H
#define SORTFUZZ_PENDING_INPUTS_H

#include "harness/base/base.h"

#include <stdatomic.h>

enum { MAX_PENDING_INPUTS = 1 << 17 };

typedef struct PendingInputs {
    uint32_t count;
    uint64_t blind_lanes; /* a bit for each that sees part of the coverage, and notes nothing */
    _Atomic uint32_t passed_count;
    uint64_t hashes[MAX_PENDING_INPUTS]; /* ascending */
    _Atomic bool passed[MAX_PENDING_INPUTS];
} PendingInputs;

/* For qsort and bsearch. */
int hashes_compare(const void *first, const void *second);

void pending_input_passed(PendingInputs *pending, Bytes input, int lane);

#endif

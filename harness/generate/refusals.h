/* The calls that a target declares and then declines. A declaration lists its dtypes, ops and flags
 * apart, while a library may lack any combination of them. */
#ifndef SORTFUZZ_REFUSALS_H
#define SORTFUZZ_REFUSALS_H

#include "harness/case/case.h"
#include "harness/generate/rng.h"

#include <stdatomic.h>

typedef struct Refusals {
    /* By the hash of an op, a dtype and flags: how often it was declined, or -1 once it has run. */
    _Atomic int32_t declined[UINT16_MAX + 1];
    _Atomic int32_t not_offered[OP_COUNT][DTYPE_COUNT]; /* likewise */
} Refusals;

/* A call that the library `never_offered` counts against its op and dtype with any flags too. */
void refusals_count(Refusals *refusals, const Case *c, bool ran, bool never_offered);

/* Whether to draw another case. A call that has only been declined is tried ever more rarely, but
 * never given up, since the cause may have been its sizes or layout. */
bool refusals_avoid(const Refusals *refusals, const Case *c, Rng *rng);

#endif

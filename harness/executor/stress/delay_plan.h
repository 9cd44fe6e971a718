/* Turns a case's seed into the delays that its kernels make. */
#ifndef SORTFUZZ_DELAY_PLAN_H
#define SORTFUZZ_DELAY_PLAN_H

#include "harness/executor/slot.h"
#include "harness/marks/delays.h"

/* Fills the row of a unit that has `count` sites, the first of which has the number `first`. */
void delay_plan(DelayRow *row, size_t first, size_t count, uint64_t seed, const SiteChoice *choice);

#endif

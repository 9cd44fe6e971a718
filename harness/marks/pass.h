/* The pass: marks each basic block of PTX, checks its divisors, and adds delays. */
#ifndef SORTFUZZ_PASS_H
#define SORTFUZZ_PASS_H

#include "harness/marks/table.h"

/* Writes the marked PTX, and adds its marks to the unit, which has a PTX for each architecture. */
bool pass_run(const char *text, Unit *unit, FILE *out, Error *error);

#endif

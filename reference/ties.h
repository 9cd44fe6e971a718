/* Stability where there are no indices. It shows only in equal keys that differ in their bits. */
#ifndef SORTFUZZ_TIES_H
#define SORTFUZZ_TIES_H

#include "reference/line_check.h"

/* For a result that is in order and has the input's keys: a position whose key came before or after
 * its turn, or NOTHING_FOUND. */
int64_t tie_out_of_place(const LineCheck *check);

#endif

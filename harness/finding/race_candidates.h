/* Chooses the cases in which to look for a race, after a failure that none of them repeats. */
#ifndef SORTFUZZ_RACE_CANDIDATES_H
#define SORTFUZZ_RACE_CANDIDATES_H

#include "harness/base/base.h"

/* A race between blocks has more chances in a larger case. So these are the largest of the inputs,
 * each followed by a copy with longer lines where that stays cheap. None has a stress. */
BytesList race_candidates(const Bytes *inputs, size_t count);

#endif

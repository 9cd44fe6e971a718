/* The rules for one line, each in one pass over it and with no sort. A huge line is spread over the
 * cores. Where one of these returns a rule, *at is where the line breaks it. */
#ifndef SORTFUZZ_PASSES_H
#define SORTFUZZ_PASSES_H

#include "reference/rules.h"

/* For a result with indices or values. It takes one bit of memory for each key. */
Rule pass_sources(const LineCheck *check, int64_t *at);

/* For one without. */
Rule pass_permutation(const LineCheck *check);

/* For a result that has kept one of those two. */
Rule pass_order(const LineCheck *check, int64_t *at);

#endif

/* topk, kthvalue and partition, each checked in one pass by counting. */
#ifndef SORTFUZZ_SELECTION_H
#define SORTFUZZ_SELECTION_H

#include "reference/rules.h"

/* The indices, or else a partition's keys, must be known to come from the line, each once. Where
 * this returns a rule, *at is where the line breaks it. */
Rule selection_check(const LineCheck *check, int64_t *at);

/* For a topk or kthvalue with no indices: RULE_PERMUTATION if it has a key that the line lacks. */
Rule selection_keys(const LineCheck *check, int64_t *at);

#endif

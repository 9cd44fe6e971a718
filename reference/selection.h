/* topk, kthvalue and partition, each checked in one pass by counting. */
#ifndef SORTFUZZ_SELECTION_H
#define SORTFUZZ_SELECTION_H

#include "reference/trial.h"

/* A partition must be known to be a permutation of its line. Sets *at if it is wrong.
 */
bool selection_is_right(const Trial *trial, int64_t *at);

#endif

/* topk, kthvalue and partition, each checked in one pass by counting. */
#ifndef SORTFUZZ_SELECTION_H
#define SORTFUZZ_SELECTION_H

#include "reference/trial.h"

/* For a result that is known to hold keys of its line, each at most once. Sets *at if it is wrong.
 */
bool selection_is_right(const Trial *trial, int64_t *at);

#endif

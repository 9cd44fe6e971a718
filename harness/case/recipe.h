/* The keys that a recipe stands for. Saved inputs rely on every bit of them. */
#ifndef SORTFUZZ_RECIPE_H
#define SORTFUZZ_RECIPE_H

#include "harness/case/case.h"

/* `count` is that of the case's storage, and not 0. */
void recipe_fill(const Case *c, uint8_t *storage, int64_t count);

#endif

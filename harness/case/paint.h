/* The keys that a recipe stands for. Saved inputs rely on every bit of them. */
#ifndef SORTFUZZ_PAINT_H
#define SORTFUZZ_PAINT_H

#include "harness/case/case.h"

/* `count` is that of the case's storage, and not 0. */
void recipe_paint(const Case *c, uint8_t *storage, int64_t count);

#endif

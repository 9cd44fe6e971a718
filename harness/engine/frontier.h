/* Changes single keys of the inputs that were the last to cover something new. A branch on the data
 * inside another such branch is reached only by a case that keeps the keys of the first. */
#ifndef SORTFUZZ_FRONTIER_H
#define SORTFUZZ_FRONTIER_H

#include "harness/engine/fuzz_shared.h"
#include "harness/generate/draw.h"

enum { FRONTIER_SIZE = 256 };

typedef struct Frontier {
    uint32_t cursor; /* in the journal, whose inputs these are */
    uint32_t count;
    Bytes inputs[FRONTIER_SIZE];
} Frontier;

/* False while there is no input to start from. */
bool frontier_draw(Frontier *frontier, Journal *journal, Draw *draw, Case *c);

#endif

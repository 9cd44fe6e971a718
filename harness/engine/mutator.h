/* The custom mutator that both engines use. It chooses where each case comes from: the starting
 * inputs, another lane, the threshold search, a parent, or a fresh draw. */
#ifndef SORTFUZZ_MUTATOR_H
#define SORTFUZZ_MUTATOR_H

#include "harness/engine/compiled_shapes.h"
#include "harness/engine/frontier.h"
#include "harness/engine/fuzz_shared.h"
#include "harness/engine/threshold_search.h"
#include "harness/generate/budget.h"
#include "harness/generate/draw.h"

struct Mutator {
    FuzzShared *fuzz;
    int lane;
    uint32_t cursor; /* in the journal */
    uint64_t calls;
    uint64_t next_thresholds;
    bool took_posted; /* its latest case */
    CompiledShapes shapes;
    Budget budget;
    Draw draw;
    ThresholdSearch threshold_search;
    size_t output_size;
    Frontier frontier;
    uint8_t output[MAX_ENGINE_INPUT];
};

Mutator *mutator_create(FuzzShared *fuzz, int lane, uint64_t seed);

/* `parent` and `other` may be any bytes, or none. The result lasts until the next call, and is
 * empty only if it could not be made to fit `limit`. */
Bytes mutator_next(Mutator *mutator, Bytes parent, Bytes other, size_t limit);

#endif

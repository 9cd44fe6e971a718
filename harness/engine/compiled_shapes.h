/* Chooses cases for calls that are compiled anew for each shape, which takes as long as hundreds of
 * calls. So there are few shapes, and each gets many sets of keys. */
#ifndef SORTFUZZ_COMPILED_SHAPES_H
#define SORTFUZZ_COMPILED_SHAPES_H

#include "harness/case/case.h"

typedef struct Mutator Mutator;

typedef struct CompiledShapes {
    Case latest;
    int refills;     /* how many more cases may be the latest with other keys */
    double sent_at;  /* of the latest, until its compile has been timed */
    int count;       /* of shapes so far */
    uint64_t waited; /* eager cases since a slow compile */
} CompiledShapes;

/* The latest shape with other keys, if it has more coming. */
bool compiled_shapes_refill(Mutator *mutator, Case *c);

/* A lane's first few are the same whatever the seed, so that a compile cache has them. */
bool compiled_shapes_draw_common(Mutator *mutator, Case *c);

/* Is told of every case that is not a refill. Where compiling is optional and slow, it decides
 * whether this one is compiled. */
void compiled_shapes_plan(Mutator *mutator, Case *c);

/* Where only a new dtype or layout is compiled, the case gets refills if it turns out slow. */
void compiled_shapes_time(Mutator *mutator, const Case *c);

#endif

/* Walks the lines of a case: its rows along the axis, or its segments. */
#ifndef SORTFUZZ_LINES_H
#define SORTFUZZ_LINES_H

#include "harness/case/case.h"

/* Positions count elements from element [0, ..., 0] of the keys and of the results. */
typedef struct Line {
    int64_t number;
    int64_t length;
    int64_t begin; /* of a segment, or of a row's range */
    int64_t key_at, key_step;
    int64_t out_at, out_step;
} Line;

typedef struct LineWalk {
    Line line;
    const Case *c;
    int axis;
    int64_t count;
    int64_t position[MAX_RANK];
    Strides out_strides;
    int64_t cursor; /* where the next segment of a recipe begins */
} LineWalk;

/* for (LineWalk walk = lines_of(c); lines_next(&walk);) use(&walk.line);
 * A case with a bad axis has none, nor has one with no keys, segments or padding. */
LineWalk lines_of(const Case *c);
bool lines_next(LineWalk *walk);

/* The first of the longest lines, which is all zeros if none has a key. */
Line lines_longest(const Case *c);

/* Like lines_of, but the first lines_next gives the line with this number. */
LineWalk lines_from(const Case *c, int64_t number);

#endif

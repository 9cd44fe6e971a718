/* A map of what was tried: cases counted by dtype, layout and size. */
#ifndef SORTFUZZ_TRIED_H
#define SORTFUZZ_TRIED_H

#include "harness/case/layout.h"
#include "harness/case/profile.h"

/* The layouts are each Style, and then segments. */
enum { LAYOUT_SEGMENTS = STYLE_COUNT, LAYOUT_COUNT, SIZE_COUNT = 9 };

typedef struct Spot {
    int dtype;
    int layout;
    int size;
} Spot;

typedef struct Attempts {
    uint64_t ran;
    uint64_t declined; /* by the target, although it declares them */
} Attempts;

typedef struct Tried {
    Attempts at[DTYPE_COUNT][LAYOUT_COUNT][SIZE_COUNT];
} Tried;

/* A case with several odd strides counts under each. */
void tried_count(Tried *tried, const Case *c, bool ran);
void tried_add(Tried *sum, const Tried *more);

/* Whether there are cases at the spot that the target takes. */
bool tried_is_open(const Tried *tried, const Profile *profile, Spot spot);

const char *layout_name(int layout);

/* The fewest elements in a class of sizes. Summaries are written in these, so they never change. */
int64_t size_least(int size);

#endif

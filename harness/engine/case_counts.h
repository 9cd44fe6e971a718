/* A map of what was tried: cases counted by dtype, layout and size. */
#ifndef SORTFUZZ_CASE_COUNTS_H
#define SORTFUZZ_CASE_COUNTS_H

#include "harness/case/layout.h"
#include "harness/case/profile.h"

/* The layouts are each Style, and then segments. */
enum { LAYOUT_SEGMENTS = STYLE_COUNT, LAYOUT_COUNT, SIZE_COUNT = 9 };

typedef struct Cell {
    int dtype;
    int layout;
    int size;
} Cell;

typedef struct Attempts {
    uint64_t ran;
    uint64_t declined; /* by the target, although it declares them */
} Attempts;

typedef struct CaseCounts {
    Attempts at[DTYPE_COUNT][LAYOUT_COUNT][SIZE_COUNT];
} CaseCounts;

/* A case with several odd strides counts under each. */
void case_counts_add_case(CaseCounts *tried, const Case *c, bool ran);
void case_counts_add(CaseCounts *sum, const CaseCounts *more);

/* Whether there are cases at the cell that the target takes. */
bool cell_is_open(const CaseCounts *tried, const Profile *profile, Cell cell);

const char *layout_name(int layout);

/* The fewest elements in a class of sizes. Summaries are written in these, so they never change. */
int64_t size_least(int size);

#endif

/* The map of what was tried, as summaries hold it and reports show it. */
#ifndef SORTFUZZ_CENSUS_H
#define SORTFUZZ_CENSUS_H

#include "harness/base/json.h"
#include "harness/engine/tried.h"

/* A spot that the target accepts is open. An open one with no cases is a hole. */
typedef struct Plot {
    bool open;
    int64_t cases;
} Plot;

typedef struct Census {
    Plot at[DTYPE_COUNT][LAYOUT_COUNT][SIZE_COUNT];
} Census;

Census census_of(const Tried *tried, const Profile *profile);

/* These two write a target's "tried", and add one to a census. */
void census_put(json_object *target, const Census *census);
void census_add(Census *census, json_object *target);

/* ANY, for the dtype or the layout, counts over all of them. */
enum { ANY = -1 };
int census_open(const Census *census, int dtype, int layout);
int census_holes(const Census *census);

#endif

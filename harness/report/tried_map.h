/* The map of what was tried, as summaries hold it and reports show it. */
#ifndef SORTFUZZ_TRIED_MAP_H
#define SORTFUZZ_TRIED_MAP_H

#include "harness/base/json.h"
#include "harness/engine/case_counts.h"

/* A cell that the target accepts is open. An open one with no cases is a hole. */
typedef struct CellCount {
    bool open;
    int64_t cases;
} CellCount;

typedef struct TriedMap {
    CellCount at[DTYPE_COUNT][LAYOUT_COUNT][SIZE_COUNT];
} TriedMap;

TriedMap tried_map_of(const CaseCounts *tried, const Profile *profile);

/* These two write a target's "tried", and add one to a map. */
void tried_map_put(json_object *target, const TriedMap *tried_map);
void tried_map_add(TriedMap *tried_map, json_object *target);

/* ANY, for the dtype or the layout, counts over all of them. */
enum { ANY = -1 };
int tried_map_open(const TriedMap *tried_map, int dtype, int layout);
int tried_map_holes(const TriedMap *tried_map);

#endif

/* Everything that any lane has covered, and the smallest sizes at which it was reached. */
#ifndef SORTFUZZ_COVERAGE_MAP_H
#define SORTFUZZ_COVERAGE_MAP_H

#include "harness/executor/slot.h"
#include "harness/generate/budget.h"
#include "harness/generate/draw.h"

/* The engines scan their whole map after each case, so marks are numbered as they are found, which
 * keeps a small map free of collisions. */
enum { MAP_SIZE = 16 << 10, MARK_COUNT = UINT16_MAX + 1 };

/* The most that an input may cost, to have its keys changed one by one. */
enum { FRONTIER_COST = 1024 };

/* A mark is an edge, a launch or a feature of the case. */
typedef struct CoverageMap {
    /* Index the map by mark, so that stock tools can compare the maps of separate processes. */
    bool unnumbered;
    _Atomic uint32_t count;
    _Atomic uint32_t numbers[MARK_COUNT]; /* from 1; 0 if not yet seen */
    _Atomic bool alone[MARK_COUNT];       /* by mark: a case of one short line has reached it */
    /* By number: one more than the smallest size at which the target reached the mark. */
    _Atomic uint32_t floors[MARK_COUNT + MAX_LANES + 1][EXTENT_COUNT];
} CoverageMap;

/* Writes what a case covered into an engine's map, and sets the first byte if that changed the map.
 * True if some of it is new to all lanes. */
bool coverage_map_record(CoverageMap *coverage, const Case *c, const Edges *edges, uint8_t *map);

/* The number of the `nth` mark to be found, counting from 1. */
static inline uint32_t coverage_map_number(uint32_t nth) {
    return nth % (MARK_COUNT + MAX_LANES) + 1;
}

/* The smallest size at which the target reached the mark with this number, or -1. */
int64_t coverage_map_floor(const CoverageMap *coverage, uint32_t number, Extent extent);

/* Brings the thresholds up to date. */
void coverage_map_thresholds(const CoverageMap *coverage, Extent extent, Thresholds *thresholds);

#endif

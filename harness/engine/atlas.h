/* Everything that any lane has covered, and the smallest sizes at which it was reached. */
#ifndef SORTFUZZ_ATLAS_H
#define SORTFUZZ_ATLAS_H

#include "harness/engine/budget.h"
#include "harness/executor/slot.h"

/* The engines scan their whole map after each case, so marks are numbered as they are found, which
 * keeps a small map free of collisions. */
enum { MAP_SIZE = 16 << 10, MARK_COUNT = UINT16_MAX + 1 };

/* The most that an input may cost, to have its keys changed one by one. */
enum { FRONTIER_COST = 1024 };

typedef enum Extent { EXTENT_LENGTH, EXTENT_LINES, EXTENT_COUNT } Extent;

int64_t extent_of(const Case *c, Extent extent);

/* A mark is an edge, a launch or a feature of the case. */
typedef struct Atlas {
    /* Index the map by mark, so that stock tools can compare the maps of separate processes. */
    bool unnumbered;
    _Atomic uint32_t count;
    _Atomic uint32_t numbers[MARK_COUNT]; /* from 1; 0 if not yet seen */
    _Atomic bool alone[MARK_COUNT];       /* by mark: a case of one short line has reached it */
    /* By number: one more than the smallest size at which the target reached the mark. */
    _Atomic uint32_t floors[MARK_COUNT + MAX_LANES + 1][EXTENT_COUNT];
    /* The cases that novelty.c has counted: in each band of cost, and by the hash of a trait. */
    _Atomic uint32_t chosen[BAND_COUNT];
    _Atomic uint16_t tries[UINT16_MAX + 1];
} Atlas;

/* Writes what a case covered into an engine's map, and sets the first byte if that changed the map.
 * True if some of it is new to all lanes. */
bool atlas_record(Atlas *atlas, const Case *c, const Edges *edges, uint8_t *map);

/* The number of the `nth` mark to be found, counting from 1. */
static inline uint32_t atlas_number(uint32_t nth) {
    return nth % (MARK_COUNT + MAX_LANES) + 1;
}

/* The smallest size at which the target reached the mark with this number, or -1. */
int64_t atlas_floor(const Atlas *atlas, uint32_t number, Extent extent);

enum { MAX_THRESHOLDS = 256 };

/* The sizes at which the target, as far as is known, starts on another path. */
typedef struct Thresholds {
    int count;
    int64_t sizes[MAX_THRESHOLDS];
    int64_t tries[MAX_THRESHOLDS]; /* the draws that have been made near each */
} Thresholds;

/* Brings them up to date. */
void atlas_thresholds(const Atlas *atlas, Extent extent, Thresholds *thresholds);

#endif

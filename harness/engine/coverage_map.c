#include "harness/engine/coverage_map.h"

#include "harness/case/property.h"

static uint32_t number_of(CoverageMap *coverage, uint16_t mark, bool *novel) {
    uint32_t number = coverage->numbers[mark];
    if (number)
        return number;
    uint32_t fresh = coverage_map_number(++coverage->count);
    if (!atomic_compare_exchange_strong(&coverage->numbers[mark], &number, fresh))
        return number;
    *novel = true;
    return fresh;
}

static uint32_t record_mark(CoverageMap *coverage, uint16_t mark, uint8_t *map, bool *novel) {
    uint32_t number = number_of(coverage, mark, novel);
    uint8_t *cell = &map[(coverage->unnumbered ? mark : number) % MAP_SIZE];
    if (!*cell)
        *cell = map[0] = 1;
    return number;
}

static void lower_floor(_Atomic uint32_t *floor, uint32_t above) {
    uint32_t known = *floor;
    while ((!known || above < known) && !atomic_compare_exchange_weak(floor, &known, above)) {
    }
}

/* A few pairs of properties. They keep the corpus varied where a target gives no other feedback. */
static bool record_case(CoverageMap *coverage, const Case *c, const int64_t *sizes, uint8_t *map) {
    uint64_t length = (uint64_t)bit_length((uint64_t)sizes[EXTENT_LENGTH]);
    uint64_t lines = (uint64_t)bit_length((uint64_t)sizes[EXTENT_LINES]);
    const uint64_t pairs[][2] = {
        {(uint64_t)c->dtype, (uint64_t)c->op},
        {(length + 1) / 2, (lines + 2) / 3},
        {property_of(c, PROPERTY_LAYOUT), property_of(c, PROPERTY_AXIS)},
        {property_of(c, PROPERTY_EMPTINESS), (uint64_t)c->rank},
        {property_of(c, PROPERTY_PLACEMENT), (uint64_t)c->descending * 2 + c->stable},
    };
    bool novel = false;
    for (uint64_t i = 0; i < COUNT_OF(pairs); i++) {
        uint16_t mark = (uint16_t)mix(i << 48 | pairs[i][0] << 24 | pairs[i][1]);
        record_mark(coverage, mark, map, &novel);
    }
    return novel;
}

bool coverage_map_record(CoverageMap *coverage, const Case *c, const Edges *edges, uint8_t *map) {
    const int64_t sizes[EXTENT_COUNT] = {extent_of(c, EXTENT_LENGTH), extent_of(c, EXTENT_LINES)};
    bool novel = record_case(coverage, c, sizes, map);
    /* Among many lines, the keys that led to a mark are too hard to hit again. */
    bool alone = sizes[EXTENT_LINES] == 1 && case_cost(c) <= FRONTIER_COST;
    uint32_t count = (uint32_t)min_of(edges->count, MAX_EDGES);
    for (uint32_t i = 0; i < count; i++) {
        if (alone && !coverage->alone[edges->list[i]])
            coverage->alone[edges->list[i]] = novel = true;
        uint32_t number = record_mark(coverage, edges->list[i], map, &novel);
        for (Extent extent = 0; extent < EXTENT_COUNT; extent++)
            lower_floor(&coverage->floors[number][extent],
                        (uint32_t)min_of(sizes[extent], INT32_MAX) + 1);
    }
    return novel;
}

int64_t coverage_map_floor(const CoverageMap *coverage, uint32_t number, Extent extent) {
    return (int64_t)coverage->floors[number][extent] - 1;
}

static int position_of(const Thresholds *thresholds, int64_t size) {
    int at = 0;
    while (at < thresholds->count && thresholds->sizes[at] != size)
        at++;
    return at;
}

void coverage_map_thresholds(const CoverageMap *coverage, Extent extent, Thresholds *thresholds) {
    /* Small sizes are tried all the time in any case. */
    enum { SMALL = 8 };
    const Thresholds old = *thresholds;
    thresholds->count = 0;
    uint32_t last = (uint32_t)min_of((int64_t)coverage->count + 1, MARK_COUNT);
    int64_t previous = 0;
    for (uint32_t number = 1; number <= last && thresholds->count < MAX_THRESHOLDS; number++) {
        int64_t size = coverage_map_floor(coverage, number, extent);
        if (size <= SMALL || size == previous ||
            position_of(thresholds, previous = size) < thresholds->count)
            continue;
        int known = position_of(&old, size);
        thresholds->tries[thresholds->count] = known < old.count ? old.tries[known] : 0;
        thresholds->sizes[thresholds->count++] = size;
    }
}

#include "harness/engine/atlas.h"

#include "harness/case/facet.h"

int64_t extent_of(const Case *c, Extent extent) {
    return measure_of(c, extent == EXTENT_LENGTH ? MEASURE_LENGTH : MEASURE_LINES);
}

static uint32_t number_of(Atlas *atlas, uint16_t mark, bool *novel) {
    uint32_t number = atlas->numbers[mark];
    if (number)
        return number;
    uint32_t fresh = atlas_number(++atlas->count);
    if (!atomic_compare_exchange_strong(&atlas->numbers[mark], &number, fresh))
        return number;
    *novel = true;
    return fresh;
}

static uint32_t record_mark(Atlas *atlas, uint16_t mark, uint8_t *map, bool *novel) {
    uint32_t number = number_of(atlas, mark, novel);
    uint8_t *cell = &map[(atlas->unnumbered ? mark : number) % MAP_SIZE];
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
static bool record_case(Atlas *atlas, const Case *c, const int64_t *sizes, uint8_t *map) {
    uint64_t length = (uint64_t)bit_length((uint64_t)sizes[EXTENT_LENGTH]);
    uint64_t lines = (uint64_t)bit_length((uint64_t)sizes[EXTENT_LINES]);
    const uint64_t pairs[][2] = {
        {(uint64_t)c->dtype, (uint64_t)c->op},
        {(length + 1) / 2, (lines + 2) / 3},
        {facet_of(c, FACET_LAYOUT), facet_of(c, FACET_AXIS)},
        {facet_of(c, FACET_EMPTINESS), (uint64_t)c->rank},
        {facet_of(c, FACET_PLACEMENT), (uint64_t)c->descending * 2 + c->stable},
    };
    bool novel = false;
    for (uint64_t i = 0; i < COUNT_OF(pairs); i++) {
        uint16_t mark = (uint16_t)mix(i << 48 | pairs[i][0] << 24 | pairs[i][1]);
        record_mark(atlas, mark, map, &novel);
    }
    return novel;
}

bool atlas_record(Atlas *atlas, const Case *c, const Edges *edges, uint8_t *map) {
    const int64_t sizes[EXTENT_COUNT] = {extent_of(c, EXTENT_LENGTH), extent_of(c, EXTENT_LINES)};
    bool novel = record_case(atlas, c, sizes, map);
    /* Among many lines, the keys that led to a mark are too hard to hit again. */
    bool alone = sizes[EXTENT_LINES] == 1 && case_cost(c) <= FRONTIER_COST;
    uint32_t count = (uint32_t)min_of(edges->count, MAX_EDGES);
    for (uint32_t i = 0; i < count; i++) {
        if (alone && !atlas->alone[edges->list[i]])
            atlas->alone[edges->list[i]] = novel = true;
        uint32_t number = record_mark(atlas, edges->list[i], map, &novel);
        for (Extent extent = 0; extent < EXTENT_COUNT; extent++)
            lower_floor(&atlas->floors[number][extent],
                        (uint32_t)min_of(sizes[extent], INT32_MAX) + 1);
    }
    return novel;
}

int64_t atlas_floor(const Atlas *atlas, uint32_t number, Extent extent) {
    return (int64_t)atlas->floors[number][extent] - 1;
}

static int position_of(const Thresholds *thresholds, int64_t size) {
    int at = 0;
    while (at < thresholds->count && thresholds->sizes[at] != size)
        at++;
    return at;
}

void atlas_thresholds(const Atlas *atlas, Extent extent, Thresholds *thresholds) {
    /* Small sizes are tried all the time in any case. */
    enum { SMALL = 8 };
    const Thresholds old = *thresholds;
    thresholds->count = 0;
    uint32_t last = (uint32_t)min_of((int64_t)atlas->count + 1, MARK_COUNT);
    int64_t previous = 0;
    for (uint32_t number = 1; number <= last && thresholds->count < MAX_THRESHOLDS; number++) {
        int64_t size = atlas_floor(atlas, number, extent);
        if (size <= SMALL || size == previous ||
            position_of(thresholds, previous = size) < thresholds->count)
            continue;
        int known = position_of(&old, size);
        thresholds->tries[thresholds->count] = known < old.count ? old.tries[known] : 0;
        thresholds->sizes[thresholds->count++] = size;
    }
}

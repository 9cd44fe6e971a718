#include "harness/engine/threshold_search.h"

#include "harness/case/input.h"
#include "harness/case/layout.h"

enum {
    SMALL = 32, /* sizes up to this are tried all the time in any case */
    FRUITFUL_LOOKS = 2,
    /* Most edges need no size, and plain draws soon show that. So searches wait for a lull, */
    LULL_LOOKS = 16,
    SEARCH_PERCENT = 35 /* and then share the budget with the draws */
};

/* The least floor of the search's marks that is above a size, or 0. */
static int64_t floor_above(const SizeSearch *search, const CoverageMap *coverage, int64_t size) {
    int64_t least = 0;
    for (uint32_t number = search->first; number <= search->last; number++) {
        int64_t floor = coverage_map_floor(coverage, number, search->extent);
        least = floor > size && (!least || floor < least) ? floor : least;
    }
    return least;
}

/* Takes in the last answer. Returns the floor to go below next, or 0 when all are settled. */
static int64_t next_floor(SizeSearch *search, const CoverageMap *coverage) {
    int64_t floor = floor_above(search, coverage, search->below + 1);
    if (search->asked && floor > search->asked)
        search->below = search->asked;
    search->asked = 0;
    return floor_above(search, coverage, search->below + 1);
}

static void drop_settled(ThresholdSearch *threshold_search, const CoverageMap *coverage) {
    for (int i = threshold_search->count - 1; i >= 0; i--)
        if (!next_floor(&threshold_search->searches[i], coverage))
            threshold_search->searches[i] = threshold_search->searches[--threshold_search->count];
}

/* The marks may be another lane's, but then their floors are not this case's sizes. */
static void start_searches(ThresholdSearch *threshold_search, const CoverageMap *coverage,
                           const Case *c, uint32_t first, uint32_t last) {
    if (case_axis(c) < 0 || case_count(c) == 0)
        return;
    if (threshold_search->count + EXTENT_COUNT > MAX_SEARCHES)
        drop_settled(threshold_search, coverage);
    for (Extent extent = 0; extent < EXTENT_COUNT && threshold_search->count < MAX_SEARCHES;
         extent++) {
        SizeSearch search = {*c, extent, first, last, .below = SMALL};
        int64_t size = extent_of(c, extent);
        if (size <= SMALL + 1 || floor_above(&search, coverage, size - 1) != size)
            continue;
        case_drop_literal(&search.witness);
        search.witness.segments.bounds = NULL;
        threshold_search->searches[threshold_search->count++] = search;
    }
}

void threshold_search_look(ThresholdSearch *threshold_search, const CoverageMap *coverage,
                           Bytes last) {
    uint32_t marks = coverage->count;
    Case c;
    Error ignored;
    if (marks > threshold_search->marks && input_decode(last.data, last.size, &c, &ignored))
        start_searches(threshold_search, coverage, &c,
                       coverage_map_number(threshold_search->marks + 1),
                       coverage_map_number(marks));
    threshold_search->stale_looks =
        marks == threshold_search->marks ? threshold_search->stale_looks + 1 : 0;
    threshold_search->marks = marks;
}

bool threshold_search_is_fruitful(const ThresholdSearch *threshold_search) {
    return threshold_search->marks && threshold_search->stale_looks < FRUITFUL_LOOKS;
}

/* The other extent is cut down to a few, which is cheap and still takes its loops round. */
static void resize(Case *c, Extent extent, int64_t size) {
    enum { FEW = 2 };
    if (c->segments.present) {
        int64_t count = extent == EXTENT_LINES ? size : min_of(c->segments.count, FEW);
        c->segments = (Segments){.present = true, .count = count};
        case_set_dim(c, 0, count * (extent == EXTENT_LINES ? FEW : size));
        return;
    }
    int axis = case_axis(c), grown = extent == EXTENT_LINES ? case_largest_dim(c, BIT(axis)) : axis;
    for (int d = 0; d < c->rank; d++)
        case_set_dim(c, d, min_of(c->shape[d], d == axis || grown == axis ? FEW : 1));
    case_set_dim(c, grown, size);
}

bool threshold_search_next(ThresholdSearch *threshold_search, const CoverageMap *coverage,
                           const Budget *budget, Rng *rng, Case *c) {
    if (threshold_search->count == 0 || threshold_search->stale_looks < LULL_LOOKS ||
        !rng_percent(rng, SEARCH_PERCENT))
        return false;
    SizeSearch *search = &threshold_search->searches[rng_below(rng, threshold_search->count)];
    int64_t floor = next_floor(search, coverage);
    if (!floor) {
        *search = threshold_search->searches[--threshold_search->count];
        return false;
    }
    /* The cheap sizes go first. */
    int64_t size = min_of((search->below + floor + 1) / 2, search->below * 4);
    *c = search->witness;
    resize(c, search->extent, size);
    search->asked = budget_allows(budget, case_cost(c)) ? size : 0;
    return search->asked;
}

#include "harness/engine/survey.h"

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
static int64_t floor_above(const SizeSearch *search, const Atlas *atlas, int64_t size) {
    int64_t least = 0;
    for (uint32_t number = search->first; number <= search->last; number++) {
        int64_t floor = atlas_floor(atlas, number, search->extent);
        least = floor > size && (!least || floor < least) ? floor : least;
    }
    return least;
}

/* Takes in the last answer. Returns the floor to go below next, or 0 when all are settled. */
static int64_t next_floor(SizeSearch *search, const Atlas *atlas) {
    int64_t floor = floor_above(search, atlas, search->below + 1);
    if (search->asked && floor > search->asked)
        search->below = search->asked;
    search->asked = 0;
    return floor_above(search, atlas, search->below + 1);
}

static void drop_settled(Survey *survey, const Atlas *atlas) {
    for (int i = survey->count - 1; i >= 0; i--)
        if (!next_floor(&survey->searches[i], atlas))
            survey->searches[i] = survey->searches[--survey->count];
}

/* The marks may be another lane's, but then their floors are not this case's sizes. */
static void start_searches(Survey *survey, const Atlas *atlas, const Case *c, uint32_t first,
                           uint32_t last) {
    if (case_axis(c) < 0 || case_count(c) == 0)
        return;
    if (survey->count + EXTENT_COUNT > MAX_SEARCHES)
        drop_settled(survey, atlas);
    for (Extent extent = 0; extent < EXTENT_COUNT && survey->count < MAX_SEARCHES; extent++) {
        SizeSearch search = {*c, extent, first, last, .below = SMALL};
        int64_t size = extent_of(c, extent);
        if (size <= SMALL + 1 || floor_above(&search, atlas, size - 1) != size)
            continue;
        case_drop_literal(&search.witness);
        search.witness.segments.bounds = NULL;
        survey->searches[survey->count++] = search;
    }
}

void survey_look(Survey *survey, const Atlas *atlas, Bytes last) {
    uint32_t marks = atlas->count;
    Case c;
    Error ignored;
    if (marks > survey->marks && input_decode(last.data, last.size, &c, &ignored))
        start_searches(survey, atlas, &c, atlas_number(survey->marks + 1), atlas_number(marks));
    survey->stale_looks = marks == survey->marks ? survey->stale_looks + 1 : 0;
    survey->marks = marks;
}

bool survey_is_fruitful(const Survey *survey) {
    return survey->marks && survey->stale_looks < FRUITFUL_LOOKS;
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

bool survey_next(Survey *survey, const Atlas *atlas, const Budget *budget, Rng *rng, Case *c) {
    if (survey->count == 0 || survey->stale_looks < LULL_LOOKS || !rng_percent(rng, SEARCH_PERCENT))
        return false;
    SizeSearch *search = &survey->searches[rng_below(rng, survey->count)];
    int64_t floor = next_floor(search, atlas);
    if (!floor) {
        *search = survey->searches[--survey->count];
        return false;
    }
    /* The cheap sizes go first. */
    int64_t size = min_of((search->below + floor + 1) / 2, search->below * 4);
    *c = search->witness;
    resize(c, search->extent, size);
    search->asked = budget_allows(budget, case_cost(c)) ? size : 0;
    return search->asked;
}

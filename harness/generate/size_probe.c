#include "harness/generate/size_probe.h"

#include "harness/case/layout.h"
#include "harness/generate/draw.h"

enum { MOST_ELEMENTS = 1 << 23, MOST_LINES = 1 << 12, MOST_FIRST_K = 1 << 12 };

typedef struct Search {
    const SizeProbe *probe;
    Profile profile; /* without the sizes that it has declared */
    bool descending;
    int64_t at[SIZES_COUNT]; /* sizes that it takes */
} Search;

static bool takes(const Search *search, const int64_t sizes[SIZES_COUNT]) {
    int64_t length = sizes[SIZES_OF_LENGTH], lines = sizes[SIZES_OF_LINES];
    Case c = CASE_DEFAULTS;
    c.op = search->probe->op;
    c.dtype = search->probe->dtype;
    c.descending = search->descending;
    c.recipe = (Recipe){PATTERN_SAWTOOTH, PALETTE_COUNTS, .distinct = 100};
    c.k = op_selects(c.op) ? sizes[SIZES_OF_K] : 0;
    c.rank = 1 + (lines > 1);
    c.shape[0] = lines;
    c.shape[c.rank - 1] = length;
    layout_row_major(&c, c.strides);
    layout_row_major(&c, c.out_strides);
    Error ignored;
    if (length < 1 || lines < 1 || length > MOST_ELEMENTS / lines || !case_validate(&c, &ignored))
        return false;
    case_fit(&(Draw){.profile = &search->profile}, &c);
    return case_count(&c) == length * lines && search->probe->takes(search->probe->owner, &c);
}

static bool takes_with(const Search *search, Dimension dimension, int64_t size) {
    int64_t sizes[SIZES_COUNT];
    memcpy(sizes, search->at, sizeof sizes);
    sizes[dimension] = size;
    return size > 0 && takes(search, sizes);
}

/* From the fewest elements up, over powers of two, which nearly any kernel takes some of. */
static bool find_any(Search *search) {
    int64_t *at = search->at;
    for (int64_t count = 2; count <= MOST_ELEMENTS; count *= 2)
        for (int64_t lines = 1; lines < count && lines <= 512; lines *= 8) {
            at[SIZES_OF_LINES] = lines;
            at[SIZES_OF_LENGTH] = count / lines;
            int64_t most_k =
                op_selects(search->probe->op) ? min_of(count / lines, MOST_FIRST_K) : 1;
            for (at[SIZES_OF_K] = 1; at[SIZES_OF_K] <= most_k; at[SIZES_OF_K] *= 2)
                for (int descending = 0; descending < 2; descending++) {
                    search->descending = descending;
                    if (takes(search, at))
                        return true;
                }
        }
    return false;
}

/* The least step by which sizes are taken on either side of one, or 0. */
static int64_t step_around(const Search *search, Dimension dimension, int64_t size) {
    for (int64_t step = 1; step <= max_of(size / 8, 1); step *= 2)
        for (int64_t side = -step; side <= step; side += 2 * step)
            if (takes_with(search, dimension, size + side) &&
                takes_with(search, dimension, size + 3 * side))
                return step;
    return 0;
}

/* The last size that is taken on the way from one that is to one that is not. */
static int64_t edge_between(const Search *search, Dimension dimension, int64_t taken,
                            int64_t refused, int64_t step) {
    for (int64_t half; (half = (refused - taken) / step / 2 * step);)
        *(takes_with(search, dimension, taken + half) ? &taken : &refused) = taken + half;
    return taken;
}

/* A target need not declare that it declines the sizes below `least`, or above `most`. */
static Sizes sizes_along(Search *search, Dimension dimension, int64_t least, int64_t most) {
    Sizes powers = {0};
    for (int64_t size = 1; size <= most; size *= 2)
        if (takes_with(search, dimension, size))
            sortfuzz_allow(&powers, size);
    if (!powers.value_count)
        return powers;
    int64_t low = powers.values[0], high = powers.values[powers.value_count - 1];
    int64_t step = step_around(search, dimension, high);
    bool open_ended = high * 2 > most;
    if (!step && (low << (powers.value_count - 1) != high || powers.value_count <= 2))
        return powers;
    if (step) {
        low = edge_between(search, dimension, low, low / 2 / step * step, step);
        high = open_ended ? high : edge_between(search, dimension, high, high * 2, step);
    }
    return (Sizes){.min = low > max_of(least, step) ? low : 0,
                   .max = open_ended ? 0 : high,
                   .multiple_of = step > 1 ? step : 0,
                   .power_of_two = !step};
}

bool size_probe_run(const SizeProbe *probe, Sizes found[SIZES_COUNT]) {
    enum { ROOM_FOR_K = 1 << 14 };
    Search search = {probe, *probe->profile, false, {0}};
    memset(search.profile.sizes, 0, sizeof search.profile.sizes);
    memset(found, 0, SIZES_COUNT * sizeof *found);
    if (!find_any(&search))
        return false;
    int64_t *at = search.at, most = min_of(probe->profile->max_count, MOST_ELEMENTS);
    if (probe->profile->accepts & SORTFUZZ_BATCHED)
        found[SIZES_OF_LINES] =
            sizes_along(&search, SIZES_OF_LINES, 1, min_of(most / at[SIZES_OF_LENGTH], MOST_LINES));
    found[SIZES_OF_LENGTH] = sizes_along(
        &search, SIZES_OF_LENGTH, max_of(at[SIZES_OF_K] + OPERATIONS[probe->op].k_shortfall, 2),
        most / at[SIZES_OF_LINES]);
    while (at[SIZES_OF_LENGTH] < ROOM_FOR_K &&
           takes_with(&search, SIZES_OF_LENGTH, at[SIZES_OF_LENGTH] * 2))
        at[SIZES_OF_LENGTH] *= 2;
    if (op_selects(probe->op))
        found[SIZES_OF_K] = sizes_along(&search, SIZES_OF_K, 1,
                                        at[SIZES_OF_LENGTH] - OPERATIONS[probe->op].k_shortfall);
    return true;
}

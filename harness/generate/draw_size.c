#include "harness/generate/draw.h"

#include "harness/case/property.h"

static int64_t off_by_one(Rng *rng) {
    static const int steps[] = {-1, -1, 0, 0, 1, 1, 1, 2};
    return steps[rng_below(rng, COUNT_OF(steps))];
}

/* Kernels cut their work into tiles of some warps, with some keys for each thread. */
static int64_t near_tiles(Rng *rng, int64_t most) {
    int64_t tile = rng_percent(rng, 80) ? INT64_C(32) << (rng_below(rng, 3) + rng_below(rng, 4))
                                        : 32 * rng_between(rng, 1, 16);
    tile *= rng_between(rng, 1, min_of(most / tile, 24));
    return tile * (rng_percent(rng, 65) ? 1 : rng_magnitude(rng, most / tile)) + off_by_one(rng);
}

/* Of a few that are in reach, the least tried. A floor that has just moved is the least tried. */
static int64_t choose_threshold(Rng *rng, Thresholds *thresholds, int64_t most) {
    int best = -1;
    for (int i = 0; i < 4; i++) {
        int at = rng_below(rng, thresholds->count);
        if (thresholds->sizes[at] <= most &&
            (best < 0 || thresholds->tries[at] < thresholds->tries[best]))
            best = at;
    }
    /* One that has long stood still gives most of its turns back to the other sizes. */
    if (best < 0 || rng_between(rng, 0, min_of(thresholds->tries[best], 400)) > 80)
        return 0;
    thresholds->tries[best]++;
    return thresholds->sizes[best];
}

/* Both sides of a threshold, and of its multiples. A few go well below it, for a floor that the
 * threshold search has had no room for. */
static int64_t near_threshold(Rng *rng, int64_t floor, int64_t most) {
    int choice = rng_below(rng, 7);
    if (choice < 1)
        return floor - rng_magnitude(rng, floor / 2);
    if (choice < 4)
        return floor - 1 + off_by_one(rng);
    if (choice < 5)
        return floor + rng_magnitude(rng, floor);
    return (floor - rng_percent(rng, 25) + rng_percent(rng, 25) - 1) *
               rng_between(rng, 2, min_of(most / floor, 8)) +
           off_by_one(rng);
}

static int64_t any_size(Draw *draw, Extent extent, int64_t most) {
    Rng *rng = &draw->rng;
    bool guided = draw->thresholds[extent].count && rng_percent(rng, 20);
    int64_t floor = guided ? choose_threshold(rng, &draw->thresholds[extent], most) : 0;
    if (floor)
        return near_threshold(rng, floor, most);
    int choice = rng_below(rng, 100);
    if (choice < 12)
        return choice < 4 ? 0 : 1;
    if (choice < 30)
        return rng_between(rng, 2, 8);
    if (choice < 42)
        return rng_between(rng, 9, 128);
    if (choice < 58)
        return rng_magnitude(rng, most);
    if (choice < 76)
        return (INT64_C(1) << rng_below(rng, bit_length((uint64_t)most))) + off_by_one(rng);
    if (choice < 80) {
        int64_t round = rng_percent(rng, 50) ? 1 : rng_between(rng, 2, 9);
        for (int64_t limit = rng_magnitude(rng, most); round * 10 <= limit;)
            round *= 10;
        return round + off_by_one(rng);
    }
    return near_tiles(rng, most);
}

int64_t draw_size(Draw *draw, Extent extent, int64_t most) {
    for (int attempt = 0; attempt < 4 && most > 1; attempt++) {
        int64_t size = any_size(draw, extent, most);
        if (size <= most)
            return max_of(size, 0);
    }
    return rng_between(&draw->rng, min_of(most, 1), most);
}

int64_t extent_of(const Case *c, Extent extent) {
    return measure_of(c, extent == EXTENT_LENGTH ? MEASURE_LENGTH : MEASURE_LINES);
}

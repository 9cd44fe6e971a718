/* What only a selection has: its k, and the columns that each row takes part with. */
#include "harness/generate/draw.h"

static RowRange draw_row_range(Draw *draw, const Case *c, uint32_t features) {
    Rng *rng = &draw->rng;
    int64_t width = case_length(c), least = c->padded ? 0 : min_of(c->k, width);
    int choice = rng_below(rng, 4);
    int64_t length = choice == 0   ? c->k + rng_between(rng, -1, 1)
                     : choice == 1 ? width - rng_below(rng, 4)
                     : choice == 2 ? least + draw_size(draw, EXTENT_LENGTH, width - least)
                                   : rng_between(rng, least, width);
    length = min_of(max_of(length, least), width);
    bool late = features & SORTFUZZ_ROW_STARTS && rng_percent(rng, 50);
    return (RowRange){!late                  ? 0
                      : rng_percent(rng, 40) ? width - length
                                             : rng_between(rng, 0, width - length),
                      length};
}

static void draw_row_ranges(Draw *draw, Case *c, uint32_t features) {
    c->range_count = 0;
    if (!(features & SORTFUZZ_ROW_LENGTHS) || rng_percent(&draw->rng, 40))
        return;
    int64_t most = max_of(min_of(case_rows(c), MAX_ROW_RANGES), 1);
    for (int64_t left = rng_percent(&draw->rng, 50) ? most : rng_magnitude(&draw->rng, most);
         left > 0; left--)
        c->ranges[c->range_count++] = draw_row_range(draw, c, features);
}

void draw_k(Draw *draw, Case *c) {
    Rng *rng = &draw->rng;
    if (!op_selects(c->op))
        return;
    const Operation *op = &OPERATIONS[c->op];
    const Sizes *allowed = &draw->profile->sizes[SIZES_OF_K];
    uint32_t features = profile_features(draw->profile, c->op);
    int64_t length = case_length(c), k = draw_size(draw, EXTENT_LENGTH, length);
    c->k = rng_percent(rng, 40) ? length - k : k;
    /* An empty line has just one k in range, which is soon tried. */
    bool bad = rng_percent(rng, length ? 3 : 30) && features & SORTFUZZ_BAD_K;
    c->k_past_end = bad ? rng_overshoot(rng, 1 << 22) + 1 : 0;
    int64_t most = length - op->k_shortfall;
    c->padded = features & SORTFUZZ_SHORT_ROWS &&
                (rng_percent(rng, 30) || sizes_at_least(allowed, 0) > most);
    if (c->padded && rng_percent(rng, 40)) {
        most = max_of(draw->ceiling / max_of(case_rows(c), 1), length + 1);
        c->k = length + 1 + draw_size(draw, EXTENT_LENGTH, most - length - 1);
    }
    if (sizes_are_limited(allowed)) {
        int64_t past = bad ? sizes_at_least(allowed, most + c->k_past_end) : -1;
        c->k_past_end = past < 0 ? 0 : past - most;
        c->k = draw_allowed(draw, allowed, op->least_k, c->k, most);
    }
    draw_row_ranges(draw, c, features);
}

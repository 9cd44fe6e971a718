#include "harness/generate/draw.h"

#include "harness/case/layout.h"

static int draw_rank(Draw *draw) {
    static const int ranks[] = {0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8};
    int rank = (int)min_of(ranks[rng_below(&draw->rng, COUNT_OF(ranks))], draw->profile->max_rank);
    return draw_may(draw, rank == 0 ? SORTFUZZ_SCALAR : SORTFUZZ_BATCHED) ? rank : 1;
}

void draw_axis(Draw *draw, Case *c) {
    Rng *rng = &draw->rng;
    int rank = (int)max_of(c->rank, 1);
    bool inner = draw_may(draw, SORTFUZZ_INNER_AXIS) && rng_percent(rng, 65);
    c->axis = (inner ? rng_below(rng, rank) : rank - 1) - (rng_percent(rng, 50) ? rank : 0);
    if (draw_may(draw, SORTFUZZ_BAD_AXIS) && rng_percent(rng, 3)) {
        int64_t past = rng_overshoot(rng, INT32_MAX - MAX_RANK * 2);
        c->axis = rng_percent(rng, 50) ? rank + past : -rank - 1 - past;
    }
}

/* One dim is drawn freely, as a rule the axis, and the others share what room is left. */
void draw_shape(Draw *draw, Case *c) {
    Rng *rng = &draw->rng;
    c->rank = draw_rank(draw);
    draw_axis(draw, c);
    memset(c->shape, 0, sizeof c->shape);
    int axis = case_axis(c);
    int first = axis >= 0 && rng_percent(rng, 65) ? axis : rng_below(rng, c->rank);
    int64_t room = draw->ceiling;
    for (int n = 0; n < c->rank; n++) {
        int d = (first + n) % c->rank;
        bool small = n > 0 && rng_percent(rng, d == axis ? 50 : 80);
        c->shape[d] = small ? rng_between(rng, 1, min_of(room, 3))
                            : draw_size(draw, d == axis ? EXTENT_LENGTH : EXTENT_LINES, room);
        room /= max_of(c->shape[d], 1);
    }
    layout_row_major(c, c->strides);
    layout_row_major(c, c->out_strides);
    c->offset = 0;
}

/* A view of a larger tensor: transposed, sliced with steps, flipped. No elements overlap. */
static void draw_nested(Draw *draw, const Case *c, int64_t *strides) {
    Rng *rng = &draw->rng;
    int order[MAX_RANK];
    bool permuted = rng_percent(rng, 50), gapped = rng_percent(rng, 50);
    bool flipped = draw_may(draw, SORTFUZZ_NEGATIVE_STRIDES) && rng_percent(rng, 25);
    for (int n = 0; n < c->rank; n++) {
        int other = permuted ? rng_below(rng, n + 1) : n;
        order[n] = other < n ? order[other] : 0;
        order[other] = c->rank - 1 - n;
    }
    int64_t extent = 1;
    for (int n = 0; n < c->rank; n++) {
        int d = order[n];
        int64_t step = extent;
        if (gapped && rng_percent(rng, 5))
            step += draw_size(draw, EXTENT_LENGTH, draw->ceiling * 4);
        else if (gapped && rng_percent(rng, 60))
            step = rng_percent(rng, 60) ? step * rng_between(rng, 2, 3)
                                        : step + rng_between(rng, 1, 5);
        step = min_of(step, INT32_MAX);
        strides[d] = flipped && rng_percent(rng, 60) ? -step : step;
        extent = step * min_of(max_of(c->shape[d], 1), INT32_MAX);
        extent = min_of(extent, INT32_MAX);
    }
}

void draw_layout(Draw *draw, Case *c) {
    Rng *rng = &draw->rng;
    int64_t lead = case_lead(c);
    layout_row_major(c, c->strides);
    if (draw_may(draw, SORTFUZZ_STRIDED) && rng_percent(rng, 60)) {
        if (rng_percent(rng, 75))
            draw_nested(draw, c, c->strides);
        bool expanded = rng_percent(rng, 25), overlapping = rng_percent(rng, 12);
        bool odd_units = rng_percent(rng, 25);
        for (int d = 0; d < c->rank; d++) {
            if (expanded && rng_percent(rng, 60))
                c->strides[d] = 0;
            else if (overlapping && rng_percent(rng, 60))
                c->strides[d] = rng_between(rng, 1, 3);
            else if (odd_units && c->shape[d] < 2)
                c->strides[d] =
                    rng_magnitude(rng, rng_percent(rng, 80) ? 16 : INT64_C(1) << 33) - 1;
        }
    }
    case_set_lead(c, lead);
}

void draw_lead(Draw *draw, Case *c) {
    Rng *rng = &draw->rng;
    int64_t lead = rng_percent(rng, 85) ? rng_between(rng, 1, 17)
                                        : draw_size(draw, EXTENT_LENGTH, draw->ceiling * 4);
    case_set_lead(c, rng_percent(rng, 70) ? 0 : lead);
}

void draw_placement(Draw *draw, Case *c) {
    uint32_t choices = draw->profile->accepts &
                       (SORTFUZZ_IN_PLACE | SORTFUZZ_DOUBLE_BUFFER | SORTFUZZ_STRIDED_OUT);
    uint32_t choice =
        choices && rng_percent(&draw->rng, 50) ? BIT(rng_bit(&draw->rng, choices)) : 0;
    c->in_place = choice == SORTFUZZ_IN_PLACE;
    c->double_buffer = choice == SORTFUZZ_DOUBLE_BUFFER;
    layout_row_major(c, c->out_strides);
    /* Most views of a single line are the line itself. */
    for (int tries = choice == SORTFUZZ_STRIDED_OUT ? 4 : 0;
         tries > 0 && layout_is_row_major(c, c->out_strides); tries--)
        draw_nested(draw, c, c->out_strides);
}

void draw_segments(Draw *draw, Case *c) {
    Rng *rng = &draw->rng;
    Segments *segments = &c->segments;
    *segments = (Segments){.present = true,
                           .spread = rng_below(rng, SPREAD_COUNT),
                           .seed = (uint64_t)rng_below(rng, 1 << 12),
                           .gaps = rng_percent(rng, 25)};
    segments->count = rng_percent(rng, 40) ? rng_between(rng, 1, min_of(draw->ceiling, 4))
                                           : draw_size(draw, EXTENT_LINES, draw->ceiling / 2);
    segments->first = rng_percent(rng, 25) ? rng_magnitude(rng, 64) : 0;
    int64_t length = draw_size(draw, EXTENT_LENGTH, draw->ceiling / max_of(segments->count, 1));
    while (c->rank > 1)
        case_remove_dim(c, 0);
    if (c->rank == 0)
        case_insert_dim(c, 0);
    int64_t rest = rng_percent(rng, 25) ? rng_between(rng, 0, segments->count) : 0;
    case_set_dim(c, 0, segments->first + segments->count * length + rest);
}

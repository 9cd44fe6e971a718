#include "harness/generate/draw.h"

#include "harness/case/layout.h"

static void resize_dim(Draw *draw, Case *c, int dim) {
    Rng *rng = &draw->rng;
    int64_t others = 1, size = c->shape[dim];
    for (int d = 0; d < c->rank; d++)
        others =
            min_of(others * (d == dim ? 1 : min_of(max_of(c->shape[d], 1), INT32_MAX)), INT32_MAX);
    int choice = rng_below(rng, 10);
    if (choice < 2)
        size += rng_percent(rng, 50) ? rng_magnitude(rng, 4) : -rng_magnitude(rng, 4);
    else if (choice < 3)
        size = rng_percent(rng, 50) ? size * 2 : size / 2;
    else
        size = draw_size(draw, dim == case_axis(c) ? EXTENT_LENGTH : EXTENT_LINES,
                         max_of(draw->ceiling / others, 4));
    case_set_dim(c, dim, min_of(max_of(size, 0), INT32_MAX));
}

static void resize_axis(Draw *draw, Case *c) {
    if (c->rank > 0)
        resize_dim(draw, c, (int)max_of(case_axis(c), 0));
}

static void resize_any_dim(Draw *draw, Case *c) {
    if (c->rank > 0)
        resize_dim(draw, c, rng_below(&draw->rng, c->rank));
}

static void change_rank(Draw *draw, Case *c) {
    Rng *rng = &draw->rng;
    if (c->rank > 0 && (c->rank == MAX_RANK || rng_percent(rng, 45))) {
        case_remove_dim(c, rng_below(rng, c->rank));
        return;
    }
    int dim = rng_below(rng, c->rank + 1);
    case_insert_dim(c, dim);
    case_set_dim(c, dim, rng_between(rng, 1, 3));
}

static void change_stride(Draw *draw, Case *c) {
    Rng *rng = &draw->rng;
    int64_t lead = case_lead(c);
    int64_t *stride =
        &c->strides[rng_percent(rng, 50) ? max_of(case_axis(c), 0) : rng_below(rng, c->rank)];
    const int64_t choices[] = {0, 1, -*stride, *stride * 2, *stride + 1, *stride - 1};
    if (c->rank > 0)
        *stride = choices[rng_below(rng, COUNT_OF(choices))];
    case_set_lead(c, lead);
}

static void reshape(Draw *draw, Case *c) {
    c->segments = CASE_DEFAULTS.segments;
    draw_shape(draw, c);
    draw_layout(draw, c);
}

static void flip_direction(Draw *draw, Case *c) {
    (void)draw;
    c->descending = !c->descending;
}

static void flip_stability(Draw *draw, Case *c) {
    (void)draw;
    c->stable = !c->stable;
}

static void flip_comparator(Draw *draw, Case *c) {
    (void)draw;
    c->comparator = !c->comparator;
}

static void flip_alternate(Draw *draw, Case *c) {
    (void)draw;
    c->alternate = !c->alternate;
}

static void change_op(Draw *draw, Case *c) {
    draw_op(draw, c);
    draw_k(draw, c);
}

static void reseed(Draw *draw, Case *c) {
    case_drop_literal(c);
    c->recipe.seed = (uint64_t)rng_below(&draw->rng, 1 << 20);
    c->segments.seed = c->recipe.seed >> 8;
}

static void change_segments(Draw *draw, Case *c) {
    if (c->segments.present && rng_percent(&draw->rng, 40))
        c->segments = CASE_DEFAULTS.segments;
    else
        draw_segments(draw, c);
}

static const struct {
    int weight;
    uint32_t needs; /* one of these features, unless 0 */
    void (*apply)(Draw *draw, Case *c);
} MUTATIONS[] = {
    {16, 0, resize_axis},
    {10, SORTFUZZ_BATCHED, resize_any_dim},
    {5, SORTFUZZ_BATCHED | SORTFUZZ_SCALAR, change_rank},
    {4, 0, reshape},
    {4, SORTFUZZ_INNER_AXIS | SORTFUZZ_BAD_AXIS, draw_axis},
    {6, SORTFUZZ_STRIDED, draw_layout},
    {3, SORTFUZZ_STRIDED, change_stride},
    {3, 0, draw_lead},
    {10, 0, draw_dtype},
    {7, 0, change_op},
    {8, ROW_FEATURES, draw_k},
    {6, SORTFUZZ_DESCENDING, flip_direction},
    {5, SORTFUZZ_STABLE, flip_stability},
    {2, SORTFUZZ_COMPARATOR, flip_comparator},
    {2, FEATURE_ALTERNATE, flip_alternate},
    {4, FEATURE_COMPILE | FEATURE_VMAP, draw_transform},
    {2, FEATURE_SEVERAL_KEYS, draw_sort_keys},
    {5, SORTFUZZ_IN_PLACE | SORTFUZZ_DOUBLE_BUFFER | SORTFUZZ_STRIDED_OUT, draw_placement},
    {4, SORTFUZZ_BIT_RANGE, draw_bit_range},
    {1, SORTFUZZ_THREADS, draw_threads},
    {4, SORTFUZZ_SEGMENTS, change_segments},
    {16, 0, draw_recipe},
    {4, 0, reseed},
    {5, 0, draw_override},
};

/* Takes the keys, the flags or the geometry of the other case. */
static void cross(Draw *draw, Case *c, const Case *other) {
    int part = rng_below(&draw->rng, 3);
    const Case keys = part == 0 ? *other : *c, flags = part == 1 ? *other : *c;
    if (part == 2)
        *c = *other;
    c->dtype = keys.dtype;
    c->storage = keys.storage;
    c->storage_count = keys.storage_count;
    c->recipe = keys.recipe;
    c->low_bits_ignored = keys.low_bits_ignored;
    c->high_bits_ignored = keys.high_bits_ignored;
    c->op = flags.op;
    c->k = flags.k;
    c->k_past_end = flags.k_past_end;
    c->alternate = flags.alternate;
    c->value_size = flags.value_size;
    c->descending = flags.descending;
    c->stable = flags.stable;
    c->comparator = flags.comparator;
    c->in_place = flags.in_place;
    c->double_buffer = flags.double_buffer;
    c->threads = flags.threads;
}

void case_mutate(Draw *draw, Case *c, const Case *other) {
    enum { HEAVIEST = 16 };
    if (other) {
        cross(draw, c, other);
        return;
    }
    for (;;) {
        int i = rng_below(&draw->rng, COUNT_OF(MUTATIONS));
        if (rng_below(&draw->rng, HEAVIEST) < MUTATIONS[i].weight &&
            (!MUTATIONS[i].needs || draw_may(draw, MUTATIONS[i].needs))) {
            MUTATIONS[i].apply(draw, c);
            return;
        }
    }
}

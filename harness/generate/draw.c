#include "harness/generate/draw.h"

#include "harness/case/keys.h"

static uint64_t draw_key(Draw *draw, const Dtype *type) {
    Rng *rng = &draw->rng;
    if (rng_percent(rng, 75))
        return key_at_edge(type, rng_next(rng));
    return rng_percent(rng, 50) ? key_from_number(type, rng_between(rng, -3, 3))
                                : rng_next(rng) & type->mask;
}

void case_drop_literal(Case *c) {
    if (!c->storage)
        return;
    c->recipe =
        (Recipe){.override_count = (int)min_of(c->storage_count, MAX_OVERRIDES), .odd = true};
    for (int i = 0; i < c->recipe.override_count; i++)
        c->recipe.overrides[i] = (Override){i, key_load(c->storage, case_type(c)->size, i)};
    c->storage = NULL;
}

void draw_override(Draw *draw, Case *c) {
    Rng *rng = &draw->rng;
    case_drop_literal(c);
    Recipe *recipe = &c->recipe;
    int count = recipe->override_count;
    Override fresh = {rng_percent(rng, 50) ? rng_between(rng, -3, 2) : rng_magnitude(rng, 1 << 25),
                      draw_key(draw, case_type(c))};
    /* A copy that differs in one bit, or in none, tests what counts as a tie. */
    if (count > 0 && rng_percent(rng, 40)) {
        const Dtype *type = case_type(c);
        uint64_t bit =
            rng_percent(rng, 50) ? type->sign : UINT64_C(1) << rng_below(rng, type->size * 8);
        fresh.key = recipe->overrides[rng_below(rng, count)].key ^ (rng_percent(rng, 70) ? bit : 0);
    }
    recipe->overrides[count < MAX_OVERRIDES ? recipe->override_count++ : rng_below(rng, count)] =
        fresh;
}

/* One key over a stretch of one line, or of each. As a rule it is a mask's, which leaves a line
 * with few other keys or none. Any other makes a tie that may straddle the kth place. */
static void draw_run(Draw *draw, Case *c) {
    Rng *rng = &draw->rng;
    const Dtype *type = case_type(c);
    int64_t length = max_of(case_length(c), 1);
    int choice = rng_below(rng, 10);
    uint64_t key = choice < 2          ? key_from_number(type, rng_between(rng, -3, 3))
                   : !has_floats(type) ? key_least(type)
                   : choice < 5        ? key_quiet_nan(type)
                                       : type->sign | type->infinity;
    choice = rng_below(rng, 3);
    int64_t rest = choice == 0   ? 0
                   : choice == 1 ? c->k + rng_between(rng, -2, 1)
                                 : rng_between(rng, 0, length);
    rest = min_of(max_of(rest, 0), length - 1);
    bool each = rng_percent(rng, 50);
    int64_t line = each ? 0 : rng_between(rng, 0, min_of(case_rows(c), INT16_MAX) - 1);
    c->recipe.overrides[c->recipe.override_count++] =
        (Override){c->offset + line * length + (rng_percent(rng, 70) ? rest : 0), key};
    c->recipe.run_length = min_of(length - rest, MAX_EXTENT);
    c->recipe.run_period = each ? min_of(length, MAX_EXTENT) : 0;
}

void draw_recipe(Draw *draw, Case *c) {
    static const int palettes[] = {PALETTE_COUNTS, PALETTE_NUMBERS, PALETTE_BITS,  PALETTE_BITS,
                                   PALETTE_EDGES,  PALETTE_EDGES,   PALETTE_EDGES, PALETTE_MIXED,
                                   PALETTE_MIXED,  PALETTE_NEAR,    PALETTE_NEAR,  PALETTE_SPARSE};
    Rng *rng = &draw->rng;
    c->storage = NULL;
    c->recipe = (Recipe){0};
    c->recipe.pattern = rng_percent(rng, 65) ? PATTERN_RANDOM : rng_below(rng, PATTERN_COUNT);
    c->recipe.palette = palettes[rng_below(rng, COUNT_OF(palettes))];
    c->recipe.seed = (uint64_t)rng_below(rng, 1 << 20);
    c->recipe.distinct = rng_percent(rng, 55) ? 0 : rng_magnitude(rng, 1024);
    c->recipe.odd = rng_percent(rng, 60);
    /* Most of what is selected from comes out of a model, and only a long row can fill a bucket. */
    bool is_long = case_length(c) > 1024;
    int of_models = op_selects(c->op) ? (is_long ? 55 : 35) : (is_long ? 8 : 1);
    if (rng_percent(rng, of_models))
        c->recipe.palette = rng_percent(rng, 40) ? PALETTE_NORMAL : PALETTE_CLUSTER;
    if (rng_percent(rng, op_selects(c->op) ? 17 : of_models / 2))
        draw_run(draw, c);
    for (int count = rng_percent(rng, 30) ? 1 + rng_below(rng, 4) : 0; count > 0; count--)
        draw_override(draw, c);
}

void draw_dtype(Draw *draw, Case *c) {
    case_drop_literal(c);
    c->dtype = rng_bit(&draw->rng, draw->profile->dtypes);
    for (int i = 0; i < c->recipe.override_count; i++)
        c->recipe.overrides[i].key = draw_key(draw, case_type(c));
}

void draw_op(Draw *draw, Case *c) {
    /* The selections are many, and get less than their share. */
    uint32_t ops = draw->profile->ops, sorts = ops & ~ops_where(op_selects);
    c->op = rng_bit(&draw->rng, sorts && sorts != ops && rng_percent(&draw->rng, 40) ? sorts : ops);
    c->value_size =
        op_moves_values(c->op) ? 1 << rng_bit(&draw->rng, draw->profile->value_sizes) : 4;
}

void draw_order(Draw *draw, Case *c) {
    c->descending = rng_percent(&draw->rng, 50);
    c->stable = rng_percent(&draw->rng, 55);
}

void draw_bit_range(Draw *draw, Case *c) {
    Rng *rng = &draw->rng;
    int bits = case_type(c)->size * 8;
    c->low_bits_ignored = c->high_bits_ignored = 0;
    if (!rng_percent(rng, 20) && !(draw->profile->needs & SORTFUZZ_BIT_RANGE))
        return;
    c->low_bits_ignored = rng_percent(rng, 40) ? 0 : rng_between(rng, 0, bits);
    if (!c->low_bits_ignored || rng_percent(rng, 60))
        c->high_bits_ignored = rng_between(rng, 0, bits - c->low_bits_ignored);
}

void draw_threads(Draw *draw, Case *c) {
    c->threads = rng_percent(&draw->rng, 60) ? 1 : 1 + rng_magnitude(&draw->rng, 15);
}

void draw_transform(Draw *draw, Case *c) {
    if (!draw_may(draw, FEATURE_COMPILE | FEATURE_VMAP))
        return;
    c->transform = rng_percent(&draw->rng, 60)   ? TRANSFORM_NONE
                   : rng_percent(&draw->rng, 35) ? TRANSFORM_COMPILE
                                                 : TRANSFORM_VMAP;
    c->mapped_dim = rng_below(&draw->rng, (int)max_of(c->rank - 1, 1));
    if (case_compiles_slowly(c, draw->profile))
        c->transform = TRANSFORM_NONE;
}

void draw_sort_keys(Draw *draw, Case *c) {
    c->sort_keys = 1;
    if (profile_features(draw->profile, c->op) & FEATURE_SEVERAL_KEYS &&
        rng_percent(&draw->rng, 40))
        c->sort_keys = rng_between(&draw->rng, 2, rng_percent(&draw->rng, 50) ? 3 : MAX_SORT_KEYS);
}

void draw_case(Draw *draw, Case *c) {
    Rng *rng = &draw->rng;
    *c = CASE_DEFAULTS;
    draw_dtype(draw, c);
    draw_op(draw, c);
    draw_order(draw, c);
    c->comparator = rng_percent(rng, 50);
    draw_shape(draw, c);
    if (profile_features(draw->profile, c->op) & SORTFUZZ_SEGMENTS &&
        (draw->profile->needs & SORTFUZZ_SEGMENTS || rng_percent(rng, 15)))
        draw_segments(draw, c);
    draw_allowed_shape(draw, c);
    c->alternate = draw_may(draw, FEATURE_ALTERNATE) && rng_percent(rng, 30);
    draw_k(draw, c);
    draw_layout(draw, c);
    draw_lead(draw, c);
    draw_placement(draw, c);
    draw_bit_range(draw, c);
    draw_threads(draw, c);
    draw_transform(draw, c);
    draw_sort_keys(draw, c);
    draw_recipe(draw, c);
}

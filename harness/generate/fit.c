#include "harness/generate/draw.h"

#include "harness/case/keys.h"
#include "harness/case/layout.h"

static bool fit_flag(const Draw *draw, bool flag, uint32_t feature) {
    return (flag && draw_may(draw, feature)) || draw->profile->needs & feature;
}

static void fit_call(Draw *draw, Case *c) {
    const Profile *profile = draw->profile;
    if (!(profile->dtypes & BIT(c->dtype)))
        draw_dtype(draw, c);
    if (!(profile->ops & BIT(c->op)) ||
        (op_moves_values(c->op) && !(profile->value_sizes & c->value_size)))
        draw_op(draw, c);
    c->descending = fit_flag(draw, c->descending, SORTFUZZ_DESCENDING);
    c->stable = fit_flag(draw, c->stable, SORTFUZZ_STABLE);
    c->stress = profile_bears(profile, c->stress) ? c->stress : STRESS_NONE;
    c->comparator = fit_flag(draw, c->comparator, SORTFUZZ_COMPARATOR);
    c->alternate = fit_flag(draw, c->alternate, FEATURE_ALTERNATE);
    c->k_past_end *= draw_may(draw, FEATURE_BAD_K);
    c->threads = fit_flag(draw, c->threads > 1, SORTFUZZ_THREADS) ? max_of(c->threads, 2) : 1;
    /* A framework keeps small work on one thread, and may take 20 ms to resize its pool. */
    if (draw->profile->python && case_cost(c) < 16384)
        c->threads = 1;
    if (!draw_may(draw, SORTFUZZ_BIT_RANGE) ||
        c->low_bits_ignored + c->high_bits_ignored > case_type(c)->size * 8)
        c->low_bits_ignored = c->high_bits_ignored = 0;
}

static void fit_shape(Draw *draw, Case *c) {
    Segments *segments = &c->segments;
    if (draw->profile->needs & SORTFUZZ_SEGMENTS && (!segments->present || c->rank != 1))
        draw_segments(draw, c);
    if (!draw_may(draw, SORTFUZZ_SEGMENTS) || c->rank != 1)
        *segments = CASE_DEFAULTS.segments;
    if (segments->bounds && segments->count &&
        (int64_t)key_load(segments->bounds, 8, segments->count * 2 - 1) > c->shape[0])
        segments->bounds = NULL;
    segments->first = min_of(segments->first, c->shape[0]);

    while (c->rank > (draw_may(draw, SORTFUZZ_BATCHED) ? draw->profile->max_rank : 1))
        case_remove_dim(c, case_axis(c) == 0);
    if (c->rank == 0 && !draw_may(draw, SORTFUZZ_SCALAR))
        case_insert_dim(c, 0);
    int axis = case_axis(c);
    if (axis < c->rank - 1 + (axis < 0) &&
        !draw_may(draw, axis < 0 ? SORTFUZZ_BAD_AXIS : SORTFUZZ_INNER_AXIS))
        c->axis = -1;
}

static void fit_selection(Case *c) {
    if (!(OPERATIONS[c->op].flags & SORTFUZZ_SEGMENTS))
        c->segments = CASE_DEFAULTS.segments;
    if (case_length(c) < op_least_length(c->op))
        case_set_dim(c, case_axis(c), op_least_length(c->op));
    case_set_op(c, c->op);
}

static void fit_strides(const Draw *draw, const Case *c, int64_t *strides, uint32_t feature) {
    if (!draw_may(draw, feature))
        layout_row_major(c, strides);
    for (int d = 0; d < c->rank && !draw_may(draw, SORTFUZZ_NEGATIVE_STRIDES); d++)
        strides[d] = llabs(strides[d]);
}

static void fit_layout(Draw *draw, Case *c) {
    int64_t lead = case_lead(c);
    fit_strides(draw, c, c->strides, SORTFUZZ_STRIDED);
    fit_strides(draw, c, c->out_strides, SORTFUZZ_STRIDED_OUT);
    case_set_lead(c, lead);
    bool writable = op_can_overwrite(c->op) && layout_nests(c, c->strides);
    c->in_place = writable && fit_flag(draw, c->in_place, SORTFUZZ_IN_PLACE);
    c->double_buffer =
        writable && !c->in_place && fit_flag(draw, c->double_buffer, SORTFUZZ_DOUBLE_BUFFER);
    if (c->in_place || c->double_buffer || !layout_nests(c, c->out_strides))
        layout_row_major(c, c->out_strides);
}

static void fit_keys(const Draw *draw, Case *c) {
    const Dtype *type = case_type(c);
    bool odd = draw_may(draw, type->family == FAMILY_BOOL ? SORTFUZZ_ODD_BOOLS : SORTFUZZ_NAN);
    if (c->storage_count < c->offset + layout_reach(c, c->strides).above ||
        (!odd && keys_may_be_odd(c)))
        case_drop_literal(c);
    c->recipe.odd &= odd;
    for (int i = 0; i < c->recipe.override_count && !odd; i++)
        c->recipe.overrides[i].key = key_made_usual(type, c->recipe.overrides[i].key);
}

void case_fit(Draw *draw, Case *c) {
    fit_call(draw, c);
    fit_shape(draw, c);
    fit_selection(c);
    fit_layout(draw, c);
    fit_keys(draw, c);
}

#include "harness/generate/draw.h"

#include "harness/case/keys.h"
#include "harness/case/layout.h"
#include "harness/case/property.h"

static bool may(const Draw *draw, const Case *c, uint32_t features) {
    return profile_features(draw->profile, c->op) & features;
}

static bool fit_flag(const Draw *draw, const Case *c, bool flag, uint32_t feature) {
    return (flag && may(draw, c, feature)) || profile_needs(draw->profile, c->op) & feature;
}

static void fit_call(Draw *draw, Case *c) {
    const Profile *profile = draw->profile;
    if (!(profile->dtypes & BIT(c->dtype)))
        draw_dtype(draw, c);
    if (!(profile->ops & BIT(c->op)) ||
        (op_moves_values(c->op) && !(profile->value_sizes & c->value_size)))
        draw_op(draw, c);
    c->descending = fit_flag(draw, c, c->descending, SORTFUZZ_DESCENDING);
    c->stable = fit_flag(draw, c, c->stable, SORTFUZZ_STABLE);
    c->stress = profile_bears(profile, c->stress) ? c->stress : STRESS_NONE;
    c->comparator = fit_flag(draw, c, c->comparator, SORTFUZZ_COMPARATOR);
    c->alternate = fit_flag(draw, c, c->alternate, FEATURE_ALTERNATE);
    c->sort_keys = may(draw, c, FEATURE_SEVERAL_KEYS) ? c->sort_keys : 1;
    c->k_past_end *= may(draw, c, SORTFUZZ_BAD_K);
    c->threads = fit_flag(draw, c, c->threads > 1, SORTFUZZ_THREADS) ? max_of(c->threads, 2) : 1;
    /* A framework keeps small work on one thread, and may take 20 ms to resize its pool. */
    if (draw->profile->python && case_cost(c) < 16384)
        c->threads = 1;
    if (!may(draw, c, SORTFUZZ_BIT_RANGE) ||
        c->low_bits_ignored + c->high_bits_ignored > case_type(c)->size * 8)
        c->low_bits_ignored = c->high_bits_ignored = 0;
}

static void fit_segments(Draw *draw, Case *c) {
    Segments *segments = &c->segments;
    if (profile_needs(draw->profile, c->op) & SORTFUZZ_SEGMENTS &&
        (!segments->present || c->rank != 1))
        draw_segments(draw, c);
    if (!may(draw, c, SORTFUZZ_SEGMENTS) || c->rank != 1)
        *segments = CASE_DEFAULTS.segments;
    if (segments->bounds && segments->count &&
        (int64_t)key_load(segments->bounds, 8, segments->count * 2 - 1) > c->shape[0])
        segments->bounds = NULL;
    segments->first = min_of(segments->first, c->shape[0]);
    if (draw->profile->packed_segments && segments->present && !segments_are_packed(c))
        *segments = (Segments){true, max_of(segments->count, 1), .spread = segments->spread,
                               .seed = segments->seed};
}

static void fit_shape(Draw *draw, Case *c) {

    while (c->rank > (may(draw, c, SORTFUZZ_BATCHED) ? draw->profile->max_rank : 1))
        case_remove_dim(c, case_axis(c) == 0);
    if (c->rank == 0 && !may(draw, c, SORTFUZZ_SCALAR))
        case_insert_dim(c, 0);
    int axis = case_axis(c);
    if (axis < c->rank - 1 + (axis < 0) &&
        !may(draw, c, axis < 0 ? SORTFUZZ_BAD_AXIS : SORTFUZZ_INNER_AXIS))
        c->axis = -1;
}

static void fit_selection(Draw *draw, Case *c) {
    if (case_length(c) < op_least_length(c->op))
        case_set_dim(c, case_axis(c), op_least_length(c->op));
    c->padded &= may(draw, c, SORTFUZZ_SHORT_ROWS);
    c->range_count *= may(draw, c, SORTFUZZ_ROW_LENGTHS);
    for (int i = 0; i < c->range_count && !may(draw, c, SORTFUZZ_ROW_STARTS); i++)
        c->ranges[i].start = 0;
    case_set_op(c, c->op);
}

static void fit_sizes(Draw *draw, Case *c) {
    if (!profile_limits_sizes(draw->profile))
        return;
    draw_allowed_shape(draw, c);
    if (profile_refused_sizes(draw->profile, c)) {
        draw_k(draw, c);
        case_fit_k(c);
    }
}

static void fit_strides(const Draw *draw, const Case *c, int64_t *strides, uint32_t feature) {
    if (!may(draw, c, feature))
        layout_row_major(c, strides);
    bool forward = !may(draw, c, SORTFUZZ_NEGATIVE_STRIDES) || draw->profile->alignment > 1;
    for (int d = 0; d < c->rank && forward; d++)
        strides[d] = llabs(strides[d]);
}

static void fit_layout(Draw *draw, Case *c) {
    int64_t lead = draw->profile->alignment > 1 ? 0 : case_lead(c);
    fit_strides(draw, c, c->strides, SORTFUZZ_STRIDED);
    fit_strides(draw, c, c->out_strides, SORTFUZZ_STRIDED_OUT);
    case_set_lead(c, lead);
    bool writable = op_can_overwrite(c->op) && layout_nests(c, c->strides);
    c->in_place = writable && fit_flag(draw, c, c->in_place, SORTFUZZ_IN_PLACE);
    c->double_buffer =
        writable && !c->in_place && fit_flag(draw, c, c->double_buffer, SORTFUZZ_DOUBLE_BUFFER);
    if (c->in_place || c->double_buffer || c->range_count || c->padded ||
        !layout_nests(c, c->out_strides))
        layout_row_major(c, c->out_strides);
}

static void fit_keys(const Draw *draw, Case *c) {
    const Dtype *type = case_type(c);
    bool odd = may(draw, c, type->family == FAMILY_BOOL ? SORTFUZZ_ODD_BOOLS : SORTFUZZ_NAN);
    if (c->storage_count < c->offset + layout_reach(c, c->strides).above ||
        (!odd && keys_may_be_odd(c)))
        case_drop_literal(c);
    c->recipe.odd &= odd;
    for (int i = 0; i < c->recipe.override_count && !odd; i++)
        c->recipe.overrides[i].key = key_made_usual(type, c->recipe.overrides[i].key);
}

void case_fit(Draw *draw, Case *c) {
    fit_call(draw, c);
    fit_segments(draw, c);
    fit_shape(draw, c);
    fit_selection(draw, c);
    fit_sizes(draw, c);
    fit_layout(draw, c);
    fit_keys(draw, c);
    if (!may(draw, c, transform_feature(c->transform)) || !case_suits_transform(c))
        c->transform = TRANSFORM_NONE;
    c->mapped_dim *= c->transform == TRANSFORM_VMAP;
}

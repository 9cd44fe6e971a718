#include "harness/case/case.h"

#include "harness/case/fields.h"
#include "harness/case/layout.h"

#include <inttypes.h>

const Case CASE_DEFAULTS = {.axis = -1, .threads = 1, .value_size = 4, .sort_keys = 1};

int case_axis(const Case *c) {
    int64_t rank = max_of(c->rank, 1);
    if (c->axis < -rank || c->axis >= rank)
        return -1;
    return (int)(c->axis < 0 ? c->axis + rank : c->axis);
}

int64_t case_count(const Case *c) {
    return case_length(c) * case_rows(c);
}

int64_t case_length(const Case *c) {
    int axis = case_axis(c);
    return axis < 0 || c->rank == 0 ? 1 : c->shape[axis];
}

int64_t case_rows(const Case *c) {
    int axis = case_axis(c);
    int64_t rows = 1;
    for (int d = 0; d < c->rank; d++)
        rows *= d == axis ? 1 : c->shape[d];
    return rows;
}

RowRange case_row_range(const Case *c, int64_t row) {
    int64_t width = case_length(c);
    RowRange range = c->range_count ? c->ranges[row % c->range_count] : (RowRange){0, width};
    range.start = min_of(range.start, width);
    range.length = min_of(range.length, width - range.start);
    return range;
}

static int64_t ranges_in_use(const Case *c) {
    return c->range_count ? min_of(c->range_count, case_rows(c)) : 0;
}

static int64_t shortest_row(const Case *c) {
    int64_t shortest = case_length(c);
    for (int64_t row = ranges_in_use(c); row-- > 0;)
        shortest = min_of(shortest, case_row_range(c, row).length);
    return shortest;
}

bool case_has_short_row(const Case *c) {
    return c->padded && c->k > shortest_row(c);
}

static uint32_t row_features(const Case *c) {
    uint32_t features = case_has_short_row(c) ? SORTFUZZ_SHORT_ROWS : 0;
    for (int64_t row = ranges_in_use(c); row-- > 0;) {
        RowRange range = case_row_range(c, row);
        features |= (range.start ? SORTFUZZ_ROW_STARTS : 0) |
                    (range.length < case_length(c) ? SORTFUZZ_ROW_LENGTHS : 0);
    }
    return features;
}

int64_t case_result_dim(const Case *c, int dim) {
    return dim == case_axis(c) ? op_kept(c->op, c->k, c->shape[dim]) : c->shape[dim];
}

static int64_t least_k(const Case *c) {
    /* A scalar has no shape that could hold none of its keys. */
    const Operation *op = &OPERATIONS[c->op];
    return op->kept == KEEPS_FIRST_K && c->rank == 0 ? 1 : op->least_k;
}

static int64_t most_k(const Case *c) {
    if (c->padded)
        return min_of(INT32_MAX, MAX_EXTENT / max_of(case_rows(c), 1));
    return op_selects(c->op) ? shortest_row(c) - OPERATIONS[c->op].k_shortfall : 0;
}

/* Whether rows may have ranges, or be padded. */
static bool has_plain_rows(const Case *c) {
    return OPERATIONS[c->op].flags & ROW_FEATURES && c->rank > 0 && case_axis(c) >= 0 &&
           !c->k_past_end && layout_is_row_major(c, c->out_strides);
}

/* Only then would a result have to hold a key that is not there. */
static bool can_overreach(const Case *c) {
    return op_selects(c->op) && c->rank > 0 && case_axis(c) >= 0 && case_rows(c) > 0 &&
           most_k(c) >= least_k(c);
}

int64_t case_given_k(const Case *c) {
    return c->k_past_end ? most_k(c) + c->k_past_end : c->k;
}

const char *case_bad_argument(const Case *c) {
    return case_axis(c) < 0 ? "axis" : c->k_past_end ? "k" : NULL;
}

void case_fit_k(Case *c) {
    if ((c->range_count || c->padded) && !has_plain_rows(c))
        c->range_count = c->padded = false;
    c->k_past_end = can_overreach(c) ? c->k_past_end : 0;
    c->k = c->k_past_end ? 0 : max_of(min_of(c->k, most_k(c)), least_k(c));
    c->padded = case_has_short_row(c);
}

void case_set_op(Case *c, int op) {
    /* A sort is most like a topk of everything. */
    c->k = !op_selects(c->op) && OPERATIONS[op].kept == KEEPS_FIRST_K ? case_length(c) : c->k;
    c->op = op;
    c->value_size = op_moves_values(op) ? c->value_size : 4;
    c->stable &= !!(OPERATIONS[op].flags & SORTFUZZ_STABLE);
    c->descending &= !!(OPERATIONS[op].flags & SORTFUZZ_DESCENDING);
    case_fit_k(c);
}

int64_t case_storage_count(const Case *c) {
    return c->storage ? c->storage_count : c->offset + layout_reach(c, c->strides).above;
}

bool case_result_is_compact(const Case *c) {
    return OPERATIONS[c->op].kept != KEEPS_ALL && !case_bad_argument(c) &&
           layout_is_row_major(c, c->out_strides);
}

Strides case_result_strides(const Case *c) {
    Strides strides;
    memcpy(strides.of, c->in_place || c->double_buffer ? c->strides : c->out_strides,
           sizeof strides.of);
    int64_t step = 1;
    for (int d = case_result_is_compact(c) ? c->rank - 1 : -1; d >= 0; d--) {
        strides.of[d] = step;
        step *= max_of(case_result_dim(c, d), 1);
    }
    return strides;
}

int64_t case_cost(const Case *c) {
    /* A line costs a few keys' worth even when it is empty. Storage is only filled and compared. */
    int64_t lines = c->segments.present ? c->segments.count : case_rows(c);
    Reach out = layout_reach(c, c->out_strides);
    return max_of(case_count(c), case_length(c)) * max_of(c->sort_keys, 1) +
           lines * (c->padded ? c->k + 2 : 2) + (case_storage_count(c) + out.below + out.above) / 8;
}

uint32_t case_features(const Case *c) {
    int axis = case_axis(c);
    bool negative = layout_has_negative(c, c->strides) || layout_has_negative(c, c->out_strides);
    return (c->descending ? SORTFUZZ_DESCENDING : 0) | (c->stable ? SORTFUZZ_STABLE : 0) |
           (c->rank == 0 ? SORTFUZZ_SCALAR : 0) | (c->rank > 1 ? SORTFUZZ_BATCHED : 0) |
           (axis >= 0 && axis < c->rank - 1 ? SORTFUZZ_INNER_AXIS : 0) |
           (axis < 0 ? SORTFUZZ_BAD_AXIS : 0) |
           (layout_is_row_major(c, c->strides) ? 0 : SORTFUZZ_STRIDED) |
           (negative ? SORTFUZZ_NEGATIVE_STRIDES : 0) |
           (layout_is_row_major(c, c->out_strides) ? 0 : SORTFUZZ_STRIDED_OUT) |
           (c->in_place ? SORTFUZZ_IN_PLACE : 0) | (c->double_buffer ? SORTFUZZ_DOUBLE_BUFFER : 0) |
           (case_has_bit_range(c) ? SORTFUZZ_BIT_RANGE : 0) |
           (c->segments.present ? SORTFUZZ_SEGMENTS : 0) |
           (c->comparator ? SORTFUZZ_COMPARATOR : 0) | (c->threads > 1 ? SORTFUZZ_THREADS : 0) |
           row_features(c) | (c->alternate ? FEATURE_ALTERNATE : 0) |
           transform_feature(c->transform) | (c->sort_keys > 1 ? FEATURE_SEVERAL_KEYS : 0) |
           (c->k_past_end ? SORTFUZZ_BAD_K : 0);
}

bool case_suits_transform(const Case *c) {
    uint32_t excluded = FEATURE_ALTERNATE | FEATURE_SEVERAL_KEYS | ROW_FEATURES |
                        SORTFUZZ_BAD_AXIS | SORTFUZZ_BAD_K | SORTFUZZ_STRIDED_OUT |
                        SORTFUZZ_IN_PLACE | SORTFUZZ_THREADS;
    return !c->transform ||
           (!(case_features(c) & excluded) && (c->transform != TRANSFORM_VMAP || c->rank > 1));
}

int case_mapped_dim(const Case *c) {
    if (c->transform != TRANSFORM_VMAP)
        return -1;
    int dim = (int)(c->mapped_dim % (c->rank - 1));
    return dim + (dim >= case_axis(c));
}

static bool validate_view(const Case *c, Error *error) {
    int64_t count = 1;
    for (int d = 0; d < c->rank; d++) {
        if (c->shape[d] < 0)
            return fail(error, "shape: dim %d is negative", d);
        if (__builtin_mul_overflow(count, max_of(c->shape[d], 1), &count) || count > MAX_EXTENT)
            return fail(error, "shape: more elements than the limit of 2^40");
        if (c->strides[d] < -MAX_EXTENT || c->strides[d] > MAX_EXTENT ||
            c->out_strides[d] < -MAX_EXTENT || c->out_strides[d] > MAX_EXTENT)
            return fail(error, "the stride of dim %d is past the limit of 2^40", d);
    }
    Reach reach = layout_reach(c, c->strides), out = layout_reach(c, c->out_strides);
    if (max_of(c->offset, reach.below) + reach.above > MAX_EXTENT ||
        out.below + out.above > MAX_EXTENT)
        return fail(error, "the strides and offset span more than the limit of 2^40 elements");
    if (c->offset < reach.below)
        return fail(error, "offset: the negative strides need at least %" PRId64, reach.below);
    if (c->storage && c->storage_count < c->offset + reach.above)
        return fail(error, "storage: has %" PRId64 " elements, but the view needs %" PRId64,
                    c->storage_count, c->offset + reach.above);
    return true;
}

static bool validate_placement(const Case *c, Error *error) {
    bool strided_out = !layout_is_row_major(c, c->out_strides);
    if (c->in_place + c->double_buffer + strided_out > 1)
        return fail(error, "only one of in_place, double_buffer and out_strides may be given");
    if ((c->in_place || c->double_buffer) && !op_can_overwrite(c->op))
        return fail(error, "%s does not write all the keys, so it has no in_place or double_buffer",
                    op_name(c->op));
    if (!case_result_is_compact(c) && !layout_nests(c, case_result_strides(c).of))
        return fail(error, "%s: the result's elements would overlap",
                    strided_out ? "out_strides" : "strides");
    return true;
}

static bool validate_segments(const Case *c, Error *error) {
    const Segments *segments = &c->segments;
    if (!segments->present)
        return true;
    if (c->rank != 1)
        return fail(error, "segments: the shape must have rank 1");
    if (segments->first > c->shape[0])
        return fail(error, "segments: first is past the end of the keys");
    int64_t previous = 0;
    for (int64_t i = 0; segments->bounds && i < segments->count * 2; i++) {
        int64_t bound = (int64_t)key_load(segments->bounds, 8, i);
        if (bound < previous || bound > c->shape[0])
            return fail(error,
                        "segments: the bounds of segment %" PRId64 " do not ascend within "
                        "0 to %" PRId64,
                        i / 2, c->shape[0]);
        previous = bound;
    }
    return true;
}

static bool validate_rows(const Case *c, Error *error) {
    for (int i = 0; i < c->range_count; i++)
        if (min_of(c->ranges[i].start, c->ranges[i].length) < 0 ||
            max_of(c->ranges[i].start, c->ranges[i].length) > MAX_EXTENT)
            return fail(error, "row_ranges: a start and a length must be from 0 to 2^40");
    return !(c->range_count || c->padded) || has_plain_rows(c) ||
           fail(error, "%s: needs a topk along an axis, with no out_strides or k_past_end",
                c->padded ? "padded" : "row_ranges");
}

static bool validate_selection(const Case *c, Error *error) {
    const char *op = op_name(c->op);
    if (c->k_past_end && (c->k || !can_overreach(c)))
        return fail(error,
                    "k_past_end: takes the place of k, in a selection from at least one row");
    if (!op_selects(c->op))
        return c->k == 0 || fail(error, "k: %s has none", op);
    uint32_t lacks = ~OPERATIONS[c->op].flags;
    const char *flag = c->stable && lacks & SORTFUZZ_STABLE               ? "stable"
                       : c->segments.present && lacks & SORTFUZZ_SEGMENTS ? "segments"
                       : c->descending && lacks & SORTFUZZ_DESCENDING     ? "descending"
                                                                          : NULL;
    if (flag)
        return fail(error, "%s has no %s", op, flag);
    if (most_k(c) < least_k(c))
        return fail(error, "%s needs a key on its axis", op);
    return c->k_past_end || (c->k >= least_k(c) && c->k <= most_k(c)) ||
           fail(error, "k: must be from %" PRId64 " to %" PRId64, least_k(c), most_k(c));
}

bool case_validate(const Case *c, Error *error) {
    const Dtype *type = case_type(c);
    if (c->low_bits_ignored + c->high_bits_ignored > type->size * 8)
        return fail(error, "bit_range: ends before it begins");
    if (c->value_size != 4 && c->value_size != 8)
        return fail(error, "value_size: must be 4 or 8");
    for (int i = 0; i < c->recipe.override_count; i++)
        if (c->recipe.overrides[i].key > type->mask)
            return fail(error, "overrides: a key has more bits than %s", type->name);
    return validate_view(c, error) && validate_rows(c, error) && validate_segments(c, error) &&
           validate_selection(c, error) && validate_placement(c, error) &&
           (case_suits_transform(c) ||
            fail(error, "transform: needs a call with valid arguments, on one thread and one key, "
                        "that returns "
                        "new tensors and is not alternate; vmap needs rank 2 or more"));
}

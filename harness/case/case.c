#include "harness/case/case.h"

#include "harness/case/fields.h"
#include "harness/case/layout.h"

#include <inttypes.h>

const Case CASE_DEFAULTS = {.axis = -1, .threads = 1, .value_size = 4};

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

int64_t case_result_dim(const Case *c, int dim) {
    return dim == case_axis(c) ? op_kept(c->op, c->k, c->shape[dim]) : c->shape[dim];
}

static int64_t least_k(const Case *c) {
    /* A scalar has no shape that could hold none of its keys. */
    const Operation *op = &OPERATIONS[c->op];
    return op->kept == KEEPS_FIRST_K && c->rank == 0 ? 1 : op->least_k;
}

static int64_t most_k(const Case *c) {
    return op_selects(c->op) ? case_length(c) - OPERATIONS[c->op].k_shortfall : 0;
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
    c->k_past_end = can_overreach(c) ? c->k_past_end : 0;
    c->k = c->k_past_end ? 0 : max_of(min_of(c->k, most_k(c)), least_k(c));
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

const int64_t *case_result_strides(const Case *c) {
    return c->in_place || c->double_buffer ? c->strides : c->out_strides;
}

int64_t case_cost(const Case *c) {
    /* A line costs a few keys' worth even when it is empty. Storage is only filled and compared. */
    int64_t lines = c->segments.present ? c->segments.count : case_rows(c);
    Reach out = layout_reach(c, c->out_strides);
    return max_of(case_count(c), case_length(c)) + lines * 2 +
           (case_storage_count(c) + out.below + out.above) / 8;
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
           (c->alternate ? FEATURE_ALTERNATE : 0) | (c->k_past_end ? FEATURE_BAD_K : 0);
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
    if (!layout_nests(c, case_result_strides(c)))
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
    return validate_view(c, error) && validate_placement(c, error) && validate_segments(c, error) &&
           validate_selection(c, error);
}

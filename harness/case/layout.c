#include "harness/case/layout.h"

static int64_t capped_product(int64_t a, int64_t b) {
    int64_t product;
    bool overflow = __builtin_mul_overflow(a, b, &product);
    return overflow || product > 2 * MAX_EXTENT ? 2 * MAX_EXTENT : product;
}

void layout_row_major(const Case *c, int64_t *strides) {
    memset(strides, 0, MAX_RANK * sizeof *strides);
    int64_t stride = 1;
    for (int d = c->rank - 1; d >= 0; d--) {
        strides[d] = stride;
        stride = capped_product(stride, max_of(c->shape[d], 1));
    }
}

bool layout_is_row_major(const Case *c, const int64_t *strides) {
    int64_t usual[MAX_RANK];
    layout_row_major(c, usual);
    return !memcmp(strides, usual, (size_t)c->rank * sizeof *strides);
}

bool layout_has_negative(const Case *c, const int64_t *strides) {
    for (int d = 0; d < c->rank; d++)
        if (strides[d] < 0)
            return true;
    return false;
}

Reach layout_reach(const Case *c, const int64_t *strides) {
    Reach reach = {0, 1};
    for (int d = 0; d < c->rank; d++) {
        if (c->shape[d] <= 0)
            return (Reach){0, 0};
        *(strides[d] < 0 ? &reach.below : &reach.above) +=
            capped_product(llabs(strides[d]), c->shape[d] - 1);
    }
    return reach;
}

/* Orders the dims from the smallest stride up. Of equals, a dim that moves nothing comes first. */
static void order_by_stride(const Case *c, const int64_t *strides, int *order) {
    int64_t keys[MAX_RANK];
    for (int n = 0; n < c->rank; n++) {
        int d = c->rank - 1 - n, at = n;
        keys[d] = llabs(strides[d]) * 2 + (c->shape[d] > 1);
        for (; at > 0 && keys[order[at - 1]] > keys[d]; at--)
            order[at] = order[at - 1];
        order[at] = d;
    }
}

uint32_t layout_styles(const Case *c, const int64_t *strides) {
    if (layout_is_row_major(c, strides))
        return BIT(STYLE_ROW_MAJOR);
    int order[MAX_RANK], inner = MAX_RANK;
    order_by_stride(c, strides, order);
    uint32_t styles = 0;
    int64_t extent = 1;
    for (int n = 0; n < c->rank; n++) {
        int d = order[n];
        int64_t step = llabs(strides[d]);
        styles |= (step == 0 ? BIT(STYLE_ZERO) : 0) | (strides[d] < 0 ? BIT(STYLE_NEGATIVE) : 0);
        if (step == 0 || c->shape[d] < 2)
            continue;
        if (step != extent)
            styles |= BIT(step < extent ? STYLE_OVERLAPPING : STYLE_GAPPED);
        styles |= d > inner ? BIT(STYLE_PERMUTED) : 0;
        inner = d;
        extent += capped_product(step, c->shape[d] - 1);
    }
    return styles ? styles : BIT(STYLE_ODD_UNIT);
}

bool layout_nests(const Case *c, const int64_t *strides) {
    if (layout_reach(c, strides).above == 0)
        return true;
    for (int d = 0; d < c->rank; d++)
        if (strides[d] == 0 && c->shape[d] > 1)
            return false;
    return !(layout_styles(c, strides) & BIT(STYLE_OVERLAPPING));
}

int case_largest_dim(const Case *c, uint32_t skipped) {
    int largest = -1;
    for (int d = 0; d < c->rank; d++)
        if (!(skipped & BIT(d)) && (largest < 0 || c->shape[d] > c->shape[largest]))
            largest = d;
    return largest;
}

int64_t case_lead(const Case *c) {
    return c->offset - layout_reach(c, c->strides).below;
}

void case_set_lead(Case *c, int64_t lead) {
    c->offset = lead + layout_reach(c, c->strides).below;
}

/* Each stride keeps its relation to the extent of the dims inside it: a multiple, a gap or less. */
static void restride(const Case *old, const Case *c, int64_t *strides) {
    if (layout_is_row_major(old, strides)) {
        layout_row_major(c, strides);
        return;
    }
    int order[MAX_RANK] = {0};
    order_by_stride(old, strides, order);
    int64_t old_extent = 1, extent = 1;
    for (int n = 0; n < c->rank; n++) {
        int d = order[n];
        int64_t old_step = llabs(strides[d]), step;
        if (old_step == 0)
            continue;
        if (old_step % old_extent == 0)
            step = capped_product(old_step / old_extent, extent);
        else if (old_step > old_extent)
            step = extent + old_step - old_extent;
        else
            step = max_of(min_of(old_step, extent - 1), 1);
        strides[d] = strides[d] < 0 ? -step : step;
        if (old->shape[d] > 1)
            old_extent = capped_product(old_step, old->shape[d]);
        if (old->shape[d] > 1 || c->shape[d] > 1)
            extent = capped_product(step, max_of(c->shape[d], 1));
    }
}

void case_set_dim(Case *c, int dim, int64_t size) {
    Case old = *c;
    c->shape[dim] = size;
    restride(&old, c, c->strides);
    restride(&old, c, c->out_strides);
    case_set_lead(c, case_lead(&old));
    case_fit_k(c);
}

/* Keeps the way in which the axis was written: from the front, from the end, or past either. */
static void respell_axis(Case *c, const Case *old, int axis) {
    int rank = (int)max_of(c->rank, 1), growth = rank - (int)max_of(old->rank, 1);
    if (case_axis(old) < 0)
        c->axis += old->axis < 0 ? -growth : growth;
    else
        c->axis = min_of(axis, rank - 1) - (old->axis < 0 ? rank : 0);
}

void case_insert_dim(Case *c, int dim) {
    Case old = *c;
    int64_t *arrays[] = {c->shape, c->strides, c->out_strides};
    for (size_t a = 0; a < COUNT_OF(arrays); a++) {
        int64_t *array = arrays[a];
        int64_t unit = a == 0 || dim == old.rank
                           ? 1
                           : capped_product(llabs(array[dim]), max_of(old.shape[dim], 1));
        memmove(array + dim + 1, array + dim, (size_t)(old.rank - dim) * sizeof *array);
        array[dim] = unit;
    }
    c->rank++;
    respell_axis(c, &old, case_axis(&old) + (dim <= case_axis(&old)));
}

void case_remove_dim(Case *c, int dim) {
    case_set_dim(c, dim, 1);
    Case old = *c;
    c->rank--;
    int64_t *arrays[] = {c->shape, c->strides, c->out_strides};
    for (size_t a = 0; a < COUNT_OF(arrays); a++) {
        memmove(arrays[a] + dim, arrays[a] + dim + 1, (size_t)(c->rank - dim) * sizeof(int64_t));
        arrays[a][c->rank] = 0;
    }
    respell_axis(c, &old, case_axis(&old) - (dim < case_axis(&old)));
}

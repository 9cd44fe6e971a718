/* Where each line of a strided tensor, or each segment, lies in memory. */
#ifndef TENSOR_LAYOUT_H
#define TENSOR_LAYOUT_H

#include "portable.h"
#include <sortfuzz/target.h>

typedef struct {
    int64_t size;
    int64_t stride;
    int64_t out_stride;
} Dim;

typedef struct {
    Dim axis;
    Dim batch[SORTFUZZ_MAX_RANK]; /* the other dims, outermost first */
    int32_t batch_rank;
    int64_t lines;
    int64_t longest;       /* no line has more keys; all that the host knows about segments */
    const int64_t *begins; /* on the device; NULL unless the lines are segments */
    const int64_t *ends;
} Layout;

typedef struct {
    int64_t length;
    int64_t offset; /* of the first key, in elements */
    int64_t out_offset;
} Line;

PORTABLE Line segment_at(const Layout *layout, int64_t number) {
    int64_t begin = layout->begins[number];
    int64_t end = layout->ends[number];
    Line line = {end - begin, begin * layout->axis.stride, begin * layout->axis.out_stride};
    return line;
}

PORTABLE Line line_at(const Layout *layout, int64_t number) {
    if (layout->begins)
        return segment_at(layout, number);
    Line line = {layout->axis.size, 0, 0};
    for (int32_t d = layout->batch_rank - 1; d >= 0; d--) {
        const Dim *dim = &layout->batch[d];
        int64_t position = number % dim->size;
        number /= dim->size;
        line.offset += position * dim->stride;
        line.out_offset += position * dim->out_stride;
    }
    return line;
}

/* Where a line starts in a packed copy of the tensor. */
PORTABLE int64_t packed_start(const Layout *layout, int64_t number) {
    return layout->begins ? layout->begins[number] : number * layout->axis.size;
}

/* A scalar counts as one dim of size 1. */
static inline bool axis_in_range(const sortfuzz_call *call) {
    int32_t rank = call->rank > 0 ? call->rank : 1;
    return call->axis >= -rank && call->axis < rank;
}

/* Whether one step of `outer` is a whole sweep of `inner`, in the input and in the result. */
static inline bool can_fold(Dim outer, Dim inner) {
    return outer.stride == inner.size * inner.stride &&
           outer.out_stride == inner.size * inner.out_stride;
}

/* Each batch dim costs line_at a division, so as few as possible are kept. */
static inline void add_batch_dim(Layout *layout, Dim dim) {
    layout->lines *= dim.size;
    if (dim.size == 1)
        return;
    if (layout->batch_rank > 0 && can_fold(layout->batch[layout->batch_rank - 1], dim))
        dim.size *= layout->batch[--layout->batch_rank].size;
    layout->batch[layout->batch_rank++] = dim;
}

static inline Layout layout_of(const sortfuzz_call *call) {
    Layout layout = {{1, 1, 1}, {{0, 0, 0}}, 0, 1, 0, NULL, NULL};
    int32_t axis = call->axis < 0 ? call->axis + call->rank : call->axis;
    for (int32_t d = 0; d < call->rank; d++) {
        Dim dim = {call->shape[d], call->strides[d], call->out_strides[d]};
        if (d == axis)
            layout.axis = dim;
        else
            add_batch_dim(&layout, dim);
    }
    layout.longest = layout.axis.size;
    if (call->features & SORTFUZZ_SEGMENTS) {
        layout.lines = call->segments;
        layout.longest = call->segments > 0 ? call->count : 0;
        layout.begins = call->begins;
        layout.ends = call->ends;
    }
    return layout;
}

#endif

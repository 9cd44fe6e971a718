/* Makes the segments fewer, and more alike. */
#include "harness/reduce/passes.h"

static bool try_segments(Reducer *reducer, Segments segments, int64_t size) {
    Variant variant = variant_of(&reducer->c);
    variant.c.segments = CASE_DEFAULTS.segments;
    bool made = size == variant.c.shape[0] || variant_resize(&variant, 0, size);
    variant.c.segments = segments;
    return reducer_adopt(reducer, &variant, made);
}

static void shrink_segment_recipe(Reducer *reducer) {
    const Case *c = &reducer->c;
    try_segments(reducer, (Segments){.present = true, .count = c->segments.count}, c->shape[0]);
    for (int64_t step = c->segments.count / 2; step > 0; step /= 2)
        while (step * 2 <= c->segments.count) {
            Segments fewer = c->segments;
            fewer.count -= step;
            int64_t size = c->shape[0] - (c->shape[0] - fewer.first) / c->segments.count * step;
            if (!try_segments(reducer, fewer, size))
                break;
        }
}

/* Removes `count` segments from the `first` on, with their keys. */
static bool try_without(Reducer *reducer, int64_t first, int64_t count) {
    Variant variant = variant_of(&reducer->c);
    int64_t *bounds = variant_bounds(&variant);
    if (!bounds)
        return false;
    int64_t begin = bounds[first * 2], end = bounds[(first + count) * 2 - 1];
    variant.c.segments.count -= count;
    memmove(bounds + first * 2, bounds + (first + count) * 2,
            (size_t)(variant.c.segments.count - first) * 2 * sizeof *bounds);
    return reducer_adopt(reducer, &variant, variant_cut(&variant, 0, begin, end - begin));
}

void shrink_segments(Reducer *reducer) {
    const Segments *segments = &reducer->c.segments;
    if (!segments->present)
        return;
    /* For a bug that goes by all the keys, however they are divided. */
    if (segments->count > 1)
        try_segments(reducer, (Segments){.present = true, .count = 1}, reducer->c.shape[0]);
    if (!segments->bounds)
        shrink_segment_recipe(reducer);
    for (int64_t step = segments->count / 2; step > 0 && segments->count / step <= 32; step /= 2)
        for (int64_t first = segments->count - step; first >= 0 && step < segments->count;
             first -= step)
            try_without(reducer, first, step);
}

/* Makes the segments fewer, and more alike. */
#include "harness/finding/inquiry.h"

static bool try_segments(Inquiry *inquiry, Segments segments, int64_t size) {
    Variant variant = variant_of(&inquiry->c);
    variant.c.segments = CASE_DEFAULTS.segments;
    bool made = size == variant.c.shape[0] || variant_resize(&variant, 0, size);
    variant.c.segments = segments;
    return inquiry_adopt(inquiry, &variant, made);
}

static bool shrink_segment_recipe(Inquiry *inquiry) {
    const Case *c = &inquiry->c;
    Segments even = {.present = true, .count = c->segments.count};
    bool progress = try_segments(inquiry, even, c->shape[0]);
    for (int64_t step = c->segments.count / 2; step > 0; step /= 2)
        while (step * 2 <= c->segments.count) {
            Segments fewer = c->segments;
            fewer.count -= step;
            int64_t size = c->shape[0] - (c->shape[0] - fewer.first) / c->segments.count * step;
            if (!try_segments(inquiry, fewer, size))
                break;
            progress = true;
        }
    return progress;
}

/* Removes `count` segments from the `first` on, with their keys. */
static bool try_without(Inquiry *inquiry, int64_t first, int64_t count) {
    Variant variant = variant_of(&inquiry->c);
    int64_t *bounds = variant_bounds(&variant);
    if (!bounds)
        return false;
    int64_t begin = bounds[first * 2], end = bounds[(first + count) * 2 - 1];
    variant.c.segments.count -= count;
    memmove(bounds + first * 2, bounds + (first + count) * 2,
            (size_t)(variant.c.segments.count - first) * 2 * sizeof *bounds);
    return inquiry_adopt(inquiry, &variant, variant_cut(&variant, 0, begin, end - begin));
}

/* For a bug that goes by all the keys, however they are divided. */
static bool join_segments(Inquiry *inquiry) {
    return inquiry->c.segments.count > 1 &&
           try_segments(inquiry, (Segments){.present = true, .count = 1}, inquiry->c.shape[0]);
}

bool shrink_segments(Inquiry *inquiry) {
    const Segments *segments = &inquiry->c.segments;
    if (!segments->present)
        return false;
    bool progress = join_segments(inquiry);
    progress |= !segments->bounds && shrink_segment_recipe(inquiry);
    for (int64_t step = segments->count / 2; step > 0 && segments->count / step <= 32; step /= 2)
        for (int64_t first = segments->count - step; first >= 0 && step < segments->count;
             first -= step)
            progress |= try_without(inquiry, first, step);
    return progress;
}

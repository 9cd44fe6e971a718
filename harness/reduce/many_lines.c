#include "harness/reduce/many_lines.h"

#include "harness/case/layout.h"
#include "harness/case/lines.h"

static bool keep_one_segment(Variant *variant) {
    Case *c = &variant->c;
    Line longest = {0};
    for (LineWalk walk = lines_of(c); lines_next(&walk);)
        longest = walk.line.length >= longest.length ? walk.line : longest;
    c->segments = CASE_DEFAULTS.segments;
    return longest.length > 0 && variant_resize(variant, 0, longest.begin + longest.length) &&
           variant_cut(variant, 0, 0, longest.begin);
}

bool variant_keep_one_line(Variant *variant) {
    Case *c = &variant->c;
    if (c->rank == 0 || case_axis(c) < 0 || case_count(c) == 0)
        return false;
    if (c->segments.present)
        return keep_one_segment(variant);
    for (int d = c->rank - 1; d >= 0; d--) {
        if (d == case_axis(c))
            continue;
        if (!variant_cut(variant, d, 0, c->shape[d] - 1) && !variant_resize(variant, d, 1))
            return false;
        case_remove_dim(c, d);
    }
    return true;
}

bool variant_take_line(Variant *variant, Line line) {
    Case *c = &variant->c;
    uint8_t *storage =
        line.length > 0 && line.length <= case_storage_count(c) ? variant_keys(variant) : NULL;
    if (!storage)
        return false;
    int size = case_type(c)->size;
    uint8_t *keys = bytes_copy(storage, (size_t)(c->storage_count * size)).data;
    for (int64_t i = 0; i < line.length; i++)
        key_store(storage, size, i,
                  key_load(keys, size, c->offset + line.key_at + i * line.key_step));
    free(keys);
    c->segments = CASE_DEFAULTS.segments;
    c->rank = 1;
    c->axis = -1;
    c->offset = 0;
    c->storage_count = c->shape[0] = line.length;
    layout_row_major(c, c->strides);
    layout_row_major(c, c->out_strides);
    return true;
}

bool variant_pad_lines(Variant *variant, int64_t lines) {
    Case *c = &variant->c;
    c->segments = (Segments){.present = true, .count = lines};
    /* An even spread leaves a single key to the last segment, and makes the shorter reproducer. */
    if (c->shape[0] == 1)
        return true;
    int64_t *bounds = variant_bounds(variant);
    if (!bounds)
        return false;
    memset(bounds, 0, (size_t)(lines * 2 - 1) * sizeof *bounds);
    return true;
}

bool variant_repeat_line(Variant *variant, int64_t lines) {
    int64_t length = variant->c.shape[0];
    if (lines > MAX_LITERAL / length ||
        !variant_grow(variant, 0, length, length * (lines - 1), length))
        return false;
    variant->c.segments = (Segments){.present = true, .count = lines};
    return true;
}

bool variant_fill_segments(Variant *variant) {
    int64_t *bounds = variant_bounds(variant), added = 0;
    if (!bounds)
        return false;
    for (int64_t i = 0; i < variant->c.segments.count * 2; i += 2) {
        bool empty = bounds[i] == bounds[i + 1];
        bounds[i] += added;
        bounds[i + 1] += added += empty;
    }
    /* Resizing would stretch the segments too. */
    const Segments segments = variant->c.segments;
    variant->c.segments = CASE_DEFAULTS.segments;
    bool made = variant_resize(variant, 0, variant->c.shape[0] + added);
    variant->c.segments = segments;
    return made;
}

#include "harness/case/vary.h"

#include "harness/case/keys.h"
#include "harness/case/layout.h"
#include "harness/case/lines.h"

/* A dim other than the axis with at least two slices, made if need be. -1 if there can be none. */
static int batch_dim(Variant *variant) {
    Case *c = &variant->c;
    int axis = case_axis(c), dim = case_largest_dim(c, axis < 0 ? 0 : BIT(axis));
    if (dim < 0 && c->segments.present)
        return -1;
    while (dim < 0 && c->rank < 2)
        variant_add_batch_dim(variant);
    dim = (int)max_of(dim, 0);
    return c->shape[dim] != 1 || variant_resize(variant, dim, 2) ? dim : -1;
}

bool vary_layout(Variant *variant, int style) {
    Case *c = &variant->c;
    if (c->rank == 0 || (style == STYLE_ODD_UNIT && c->rank < MAX_RANK && !c->segments.present))
        case_insert_dim(c, 0);
    int batch = style == STYLE_PERMUTED || style == STYLE_OVERLAPPING ? batch_dim(variant) : 0;
    int axis = (int)max_of(case_axis(c), 0);
    if (batch < 0)
        return false;
    Case geometry = *c;
    int64_t *strides = geometry.strides, step = 1;
    layout_row_major(c, strides);
    for (int d = 0; d < c->rank; step *= max_of(c->shape[d++], 1)) {
        switch (style) {
        case STYLE_ZERO: strides[d] = d == axis ? 0 : strides[d]; break;
        case STYLE_GAPPED: strides[d] *= 2; break;
        case STYLE_PERMUTED:
            strides[d] = step;
            break;
            /* Batch dims that are all reversed would still fold into one. */
        case STYLE_NEGATIVE: strides[d] *= c->rank > 2 && (d - axis) % 2 ? 1 : -1; break;
        case STYLE_OVERLAPPING: strides[d] = 1; break;
        case STYLE_ODD_UNIT: strides[d] += c->shape[d] < 2 ? 3 : 0; break;
        default: break;
        }
    }
    case_set_lead(&geometry, case_lead(c));
    return variant_move(variant, &geometry);
}

bool vary_unfolded_layout(Variant *variant, int style) {
    Case geometry = variant->c;
    int64_t step = 1;
    int dims = 0;
    if ((style != STYLE_GAPPED && style != STYLE_ZERO) || case_count(&geometry) == 0)
        return false;
    for (int d = geometry.rank - 1; d >= 0; d--) {
        geometry.strides[d] = step;
        if (geometry.shape[d] < 2)
            continue;
        if (dims++ % 2 && style == STYLE_ZERO)
            geometry.strides[d] = 0;
        else
            step = step * geometry.shape[d] + (style == STYLE_GAPPED);
    }
    case_set_lead(&geometry, case_lead(&variant->c));
    return dims > 2 && variant_move(variant, &geometry);
}

bool vary_placement(Variant *variant, int placement) {
    Case *c = &variant->c;
    c->in_place = placement == PLACED_IN_PLACE;
    c->double_buffer = placement == PLACED_DOUBLE;
    layout_row_major(c, c->out_strides);
    for (int d = 0; d < c->rank && placement == PLACED_STRIDED; d++)
        c->out_strides[d] *= 2;
    return true;
}

bool vary_axis(Variant *variant, int kind) {
    Case *c = &variant->c;
    if (kind == AXIS_BAD) {
        c->axis = c->axis < 0 ? -max_of(c->rank, 1) - 1 : max_of(c->rank, 1);
        return true;
    }
    if (case_axis(c) < 0)
        c->axis = c->axis < 0 ? -1 : max_of(c->rank, 1) - 1;
    int other = kind == AXIS_LAST ? c->rank - 1 : batch_dim(variant), axis = case_axis(c);
    if (other < 0 || other == axis)
        return kind == AXIS_LAST;
    bool row_major = layout_is_row_major(c, c->strides);
    variant_swap_dims(variant, axis, other);
    return !row_major || vary_layout(variant, STYLE_ROW_MAJOR);
}

bool vary_emptiness(Variant *variant, int emptiness) {
    Case *c = &variant->c;
    c->storage = NULL;
    c->segments = (Segments){.present = c->segments.present, .count = c->segments.present};
    if (c->rank == 0)
        case_insert_dim(c, 0);
    for (int d = 0; d < c->rank; d++)
        case_set_dim(c, d, c->shape[d] ? c->shape[d] : 2);
    int dim = emptiness == EMPTY_BATCH ? batch_dim(variant) : case_axis(c);
    if (dim >= 0 && emptiness != NOT_EMPTY)
        case_set_dim(c, dim, 0);
    return dim >= 0;
}

/* Rows become segments, if they lie one after another. */
static bool make_segments(Variant *variant) {
    Case *c = &variant->c;
    if (case_axis(c) != c->rank - 1 ||
        (c->rank > 1 && case_features(c) & (SORTFUZZ_STRIDED | SORTFUZZ_STRIDED_OUT)))
        return false;
    c->segments = (Segments){.present = true, .count = case_rows(c)};
    if (c->rank > 1) {
        c->shape[0] = case_count(c);
        c->strides[0] = c->out_strides[0] = c->rank = 1;
        c->axis = c->axis < 0 ? -1 : 0;
    }
    return true;
}

/* Drops the empty segments, and the keys that are in none. */
static bool pack_segments(Variant *variant) {
    int64_t *bounds = variant_bounds(variant), kept = 0;
    for (int64_t i = 0; bounds && i < variant->c.segments.count; i++)
        if (bounds[i * 2] < bounds[i * 2 + 1])
            memmove(&bounds[kept++ * 2], &bounds[i * 2], 2 * sizeof *bounds);
    variant->c.segments.count = kept;
    for (int64_t i = kept, cuts = 0; bounds && i >= 0; i--) {
        int64_t from = i ? variant->bounds[i * 2 - 1] : 0;
        int64_t to = i < kept ? variant->bounds[i * 2] : variant->c.shape[0];
        if (from < to && (++cuts > 16 || !variant_cut(variant, 0, from, to - from)))
            return false;
    }
    return bounds;
}

/* Equal segments become rows. */
static bool drop_segments(Variant *variant) {
    Case *c = &variant->c;
    int64_t count = c->segments.count, length = measure_of(c, MEASURE_LENGTH);
    c->segments = CASE_DEFAULTS.segments;
    if (count < 2)
        return true;
    if (!variant_resize(variant, 0, count * length))
        return false;
    case_insert_dim(c, 0);
    c->shape[0] = count;
    c->shape[1] = length;
    c->strides[0] = c->strides[1] * max_of(length, 1);
    c->out_strides[0] = c->out_strides[1] * max_of(length, 1);
    return true;
}

bool vary_segments(Variant *variant, int kind) {
    Case *c = &variant->c;
    if ((!c->segments.present && !make_segments(variant)) || !pack_segments(variant))
        return false;
    if (kind == SEGMENTS_NONE || kind == SEGMENTS_PACKED)
        return kind == SEGMENTS_PACKED || drop_segments(variant);
    int64_t count = c->segments.count, length = c->shape[0];
    if (kind != SEGMENTS_EMPTY &&
        !variant_grow(variant, 0, kind == SEGMENTS_GAP ? length : 0, 1, 0))
        return false;
    int64_t *bounds = variant_bounds(variant);
    if (!bounds || count == 0)
        return false;
    if (kind == SEGMENTS_GAP) {
        bounds[count * 2 - 1] = length;
    } else if (kind == SEGMENTS_LATE) {
        bounds[0] = 1;
    } else {
        memmove(bounds + 2, bounds, (size_t)c->segments.count++ * 2 * sizeof *bounds);
        bounds[1] = 0;
    }
    return true;
}

bool vary_offset(Variant *variant, int lead) {
    Case geometry = variant->c;
    case_set_lead(&geometry, lead);
    return variant_move(variant, &geometry);
}

/* A row that gives up a column gets another, so that k still fits. */
/* Each row takes its keys along to its new range, if they can be listed. */
static void move_rows(Variant *variant, const Case *before) {
    const Case *c = &variant->c;
    uint8_t *storage = variant_keys(variant);
    if (!storage)
        return;
    int size = case_type(c)->size;
    Bytes old = bytes_copy(storage, (size_t)(c->storage_count * size));
    for (LineWalk from = lines_of(before), to = lines_of(c); lines_next(&from) && lines_next(&to);)
        for (int64_t i = 0; i < to.line.length; i++)
            key_store(
                storage, size, c->offset + to.line.key_at + i * to.line.key_step,
                key_load(old.data, size, c->offset + from.line.key_at + i * from.line.key_step));
    bytes_free(&old);
}

bool vary_row_ranges(Variant *variant, int kind) {
    Case *c = &variant->c;
    if (kind != ROWS_WHOLE && !c->range_count) {
        int64_t length = case_length(c);
        if (!variant_keys(variant) || !variant_set_length(variant, length + 1))
            return false;
        c->ranges[c->range_count++] = (RowRange){0, length};
    }
    Case before = *c;
    for (int i = 0; i < c->range_count; i++) {
        RowRange range = case_row_range(c, i);
        c->ranges[i] =
            (RowRange){kind == ROWS_START_LATE ? case_length(c) - range.length : 0, range.length};
    }
    if (kind != ROWS_WHOLE && memcmp(before.ranges, c->ranges, sizeof c->ranges) != 0)
        move_rows(variant, &before);
    c->range_count *= kind != ROWS_WHOLE;
    return true;
}

/* It is the rows that change, since a target may take only some k. */
bool vary_short_rows(Variant *variant, int has_short) {
    Case *c = &variant->c;
    int64_t k = c->k, width = case_length(c);
    if (has_short) {
        c->padded = true;
        return k > 1 && variant_set_length(variant, k - 1);
    }
    for (RowRange *range = c->ranges; range < c->ranges + c->range_count; range++) {
        range->length = max_of(range->length, k);
        width = max_of(width, range->start + k);
    }
    return max_of(width, k) == case_length(c) || variant_set_length(variant, max_of(width, k));
}

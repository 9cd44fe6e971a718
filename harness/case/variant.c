#include "harness/case/variant.h"

#include "harness/case/keys.h"
#include "harness/case/layout.h"
#include "harness/case/lines.h"
#include "harness/case/property.h"

void variant_free(Variant *variant) {
    free(variant->storage);
    free(variant->bounds);
    variant->storage = NULL;
    variant->bounds = NULL;
}

static void adopt_keys(Variant *variant, uint8_t *storage, int64_t count) {
    free(variant->storage);
    variant->c.storage = variant->storage = storage;
    variant->c.storage_count = count;
    variant->c.recipe = CASE_DEFAULTS.recipe;
}

uint8_t *variant_keys(Variant *variant) {
    int64_t count = case_storage_count(&variant->c);
    if (count > MAX_LITERAL)
        return NULL;
    adopt_keys(variant, keys_make(&variant->c), count);
    return variant->storage;
}

int64_t *variant_bounds(Variant *variant) {
    Case *c = &variant->c;
    if (!c->segments.present || c->segments.count > MAX_LITERAL || case_axis(c) < 0)
        return NULL;
    /* With room for one more. */
    int64_t *bounds = allocate((size_t)c->segments.count * 2 + 2, sizeof *bounds);
    for (LineWalk walk = lines_of(c); lines_next(&walk);) {
        bounds[walk.line.number * 2] = walk.line.begin;
        bounds[walk.line.number * 2 + 1] = walk.line.begin + walk.line.length;
    }
    free(variant->bounds);
    variant->bounds = bounds;
    c->segments = (Segments){true, .count = c->segments.count, .bounds = (uint8_t *)bounds};
    return bounds;
}

typedef struct Splice {
    int dim;
    int64_t at, removed, added, cycle;
} Splice;

static int64_t old_position(const Splice *splice, int64_t position) {
    if (position < splice->at)
        return position;
    if (position >= splice->at + splice->added)
        return position - splice->added + splice->removed;
    return splice->at - splice->cycle + (position - splice->at) % max_of(splice->cycle, 1);
}

static void carry_keys(const Case *old, const Case *c, const Splice *splice, uint8_t *storage) {
    int size = case_type(c)->size;
    for (int64_t i = 0, count = case_count(old) ? case_count(c) : 0; i < count; i++) {
        int64_t from = old->offset, to = c->offset, rest = i;
        for (int d = c->rank - 1; d >= 0; rest /= c->shape[d--]) {
            int64_t position = rest % c->shape[d];
            to += position * c->strides[d];
            position = d == splice->dim ? old_position(splice, position) : position;
            from += min_of(position, old->shape[d] - 1) * old->strides[d];
        }
        key_store(storage, size, to, key_load(old->storage, size, from));
    }
}

static bool rebuild(Variant *variant, Case geometry, const Splice *splice) {
    Error ignored;
    geometry.storage = NULL;
    geometry.segments = CASE_DEFAULTS.segments;
    geometry.in_place = geometry.double_buffer = false;
    if (!case_validate(&geometry, &ignored) || case_storage_count(&geometry) > MAX_LITERAL ||
        case_count(&geometry) > MAX_LITERAL || !variant_keys(variant))
        return false;
    Case *c = &variant->c;
    int size = case_type(c)->size;
    int64_t count = case_storage_count(&geometry);
    /* What lies between the elements differs from them, so that reading it shows. */
    uint8_t *storage = allocate((size_t)count, (size_t)size);
    for (int64_t i = 0; i < count; i++)
        key_store(storage, size, i, key_from_number(case_type(c), 90 + i % 7));
    carry_keys(c, &geometry, splice, storage);
    adopt_keys(variant, storage, count);
    memcpy(c->shape, geometry.shape, sizeof c->shape);
    memcpy(c->strides, geometry.strides, sizeof c->strides);
    memcpy(c->out_strides, geometry.out_strides, sizeof c->out_strides);
    c->offset = geometry.offset;
    c->k = geometry.k;
    c->padded = geometry.padded;
    c->k_past_end = geometry.k_past_end;
    return true;
}

bool variant_move(Variant *variant, const Case *geometry) {
    if (rebuild(variant, *geometry, &(Splice){.dim = -1}))
        return true;
    if (variant->c.storage)
        return false;
    variant->c = *geometry;
    return true;
}

/* Where a bound goes that is to stay after the added keys. */
static int64_t moved_past(const Splice *splice, int64_t bound) {
    return max_of(bound - splice->removed, splice->at) + splice->added;
}

static bool apply_splice(Variant *variant, Splice splice) {
    Case *c = &variant->c;
    int64_t *bounds = variant_bounds(variant);
    if (c->segments.present && !bounds)
        return false;
    /* Added keys join the first segment that ends where they go in. */
    bool past = false;
    for (int64_t i = 0; bounds && i < c->segments.count * 2; i++) {
        past |= bounds[i] > splice.at || (bounds[i] == splice.at && i % 2);
        bounds[i] = past ? moved_past(&splice, bounds[i]) : bounds[i];
    }
    for (RowRange *range = c->ranges;
         splice.dim == case_axis(c) && range < c->ranges + c->range_count; range++) {
        int64_t start = range->start, end = start + range->length;
        range->start = start > splice.at ? moved_past(&splice, start) : start;
        range->length = (end >= splice.at ? moved_past(&splice, end) : end) - range->start;
    }
    Case geometry = *c;
    case_set_dim(&geometry, splice.dim, c->shape[splice.dim] - splice.removed + splice.added);
    return rebuild(variant, geometry, &splice);
}

bool variant_cut(Variant *variant, int dim, int64_t at, int64_t removed) {
    return apply_splice(variant, (Splice){dim, at, .removed = removed});
}

bool variant_grow(Variant *variant, int dim, int64_t at, int64_t added, int64_t cycle) {
    return apply_splice(variant, (Splice){dim, at, .added = added, .cycle = cycle});
}

bool variant_resize(Variant *variant, int dim, int64_t size) {
    Case *c = &variant->c;
    int64_t old = c->shape[dim];
    if (c->storage || c->segments.bounds)
        return size < old ? variant_cut(variant, dim, size, old - size)
                          : variant_grow(variant, dim, old, size - old, old);
    /* A row that reached the last column still does. */
    for (RowRange *range = c->ranges; dim == case_axis(c) && range < c->ranges + c->range_count;
         range++)
        range->length += range->start + range->length == old ? max_of(size - old, 0) : 0;
    case_set_dim(c, dim, size);
    c->segments.first = min_of(c->segments.first, size);
    return true;
}

bool variant_set_length(Variant *variant, int64_t length) {
    Case *c = &variant->c;
    if (!c->segments.present)
        return c->rank > 0 && case_axis(c) >= 0 && variant_resize(variant, case_axis(c), length);
    Line longest = lines_longest(c);
    return longest.length > 0 && length > longest.length &&
           variant_grow(variant, 0, longest.begin + longest.length, length - longest.length,
                        longest.length);
}

void variant_add_batch_dim(Variant *variant) {
    case_insert_dim(&variant->c, 0);
    variant->c.strides[0] = max_of(variant->c.strides[0], 1);
}

void variant_swap_dims(Variant *variant, int first, int second) {
    Case *c = &variant->c;
    bool fresh_result = layout_is_row_major(c, c->out_strides);
    int64_t *arrays[] = {c->shape, c->strides, c->out_strides};
    for (size_t a = 0; a < COUNT_OF(arrays); a++) {
        int64_t kept = arrays[a][first];
        arrays[a][first] = arrays[a][second];
        arrays[a][second] = kept;
    }
    if (fresh_result)
        layout_row_major(c, c->out_strides);
    int axis = case_axis(c);
    if (axis == first || axis == second)
        c->axis += first + second - 2 * axis;
}

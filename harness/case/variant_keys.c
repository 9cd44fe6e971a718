#include "harness/case/variant.h"

#include "harness/case/keys.h"

#include <math.h>

/* A key of the class, or the nearest that the dtype has. `like` varies it where there are many. */
static uint64_t key_of_class(const Dtype *type, KeyClass wanted, uint64_t like) {
    bool real = has_floats(type);
    uint64_t small = like % 61;
    switch (wanted) {
    case KEY_ORDINARY:
        return type->family == FAMILY_BOOL ? 1 : key_from_number(type, 1 + (int64_t)small);
    case KEY_POSITIVE:
        if (type->family == FAMILY_COMPLEX)
            return complex_key(key_from_number(type, 1), key_from_number(type, 1 + (int64_t)small));
        return key_greatest(type) - key_greatest(type) / 8 - (type->size > 1 ? small : 0);
    case KEY_NEGATIVE: return key_from_number(type, -1 - (int64_t)small);
    case KEY_GREATEST: return key_greatest(type);
    case KEY_LEAST: return key_least(type);
    case KEY_INFINITY: return real ? type->infinity : key_greatest(type);
    case KEY_NEGATIVE_INFINITY: return real ? type->sign | type->infinity : key_least(type);
    case KEY_NAN: return real ? key_quiet_nan(type) : key_greatest(type);
    case KEY_NEGATIVE_NAN: return real ? type->sign | key_quiet_nan(type) : key_greatest(type);
    case KEY_NEGATIVE_ZERO: return real ? type->sign : 0;
    case KEY_SUBNORMAL: return real && type->size > 1 ? 1 + small : 1;
    case KEY_ODD_BOOL: return type->family == FAMILY_BOOL ? 2 + small : key_from_number(type, 2);
    default: return 0;
    }
}

static uint64_t translate(const Dtype *from, const Dtype *to, uint64_t key) {
    KeyClass wanted = key_class(from, key);
    if (wanted != KEY_ORDINARY && wanted != KEY_POSITIVE && wanted != KEY_NEGATIVE)
        return key_of_class(to, wanted, key);
    double value = key_to_double(from, key);
    uint64_t same = has_floats(to)
                        ? float_from_double(to, value)
                        : key_from_number(to, (int64_t)fmax(fmin(value, 0x1p62), -0x1p62));
    return key_class(to, same) == wanted ? same : key_of_class(to, wanted, key);
}

void variant_set_dtype(Variant *variant, int dtype) {
    Case *c = &variant->c;
    const Dtype *from = case_type(c), *to = &DTYPES[dtype];
    for (int i = 0; i < c->recipe.override_count; i++)
        c->recipe.overrides[i].key = translate(from, to, c->recipe.overrides[i].key);
    if (c->storage) {
        uint8_t *storage = allocate((size_t)c->storage_count, (size_t)to->size);
        for (int64_t i = 0; i < c->storage_count; i++)
            key_store(storage, to->size, i,
                      translate(from, to, key_load(c->storage, from->size, i)));
        free(variant->storage);
        c->storage = variant->storage = storage;
    }
    c->dtype = dtype;
    if (c->low_bits_ignored + c->high_bits_ignored >= to->size * 8) {
        c->low_bits_ignored = c->low_bits_ignored * to->size / from->size;
        c->high_bits_ignored = c->high_bits_ignored * to->size / from->size;
    }
}

/* Of a complex key, only the parts that are NaN change. */
static uint64_t negate_nans(const Dtype *type, uint64_t key) {
    if (type->family == FAMILY_COMPLEX)
        return complex_key(negate_nans(COMPLEX_PART, real_part(key)),
                           negate_nans(COMPLEX_PART, imaginary_part(key)));
    return key_is_nan(type, key) ? key ^ type->sign : key;
}

bool variant_swap_class(Variant *variant, KeyClass from, KeyClass to) {
    const Dtype *type = case_type(&variant->c);
    uint8_t *storage =
        key_class(type, key_of_class(type, to, 0)) == to ? variant_keys(variant) : NULL;
    for (int64_t i = 0; storage && i < variant->c.storage_count; i++) {
        uint64_t key = key_load(storage, type->size, i);
        /* NaNs that differ still do with the other sign. */
        uint64_t negated = negate_nans(type, key);
        bool negates = key_class(type, negated) == to && from != to;
        if (key_class(type, key) == from)
            key_store(storage, type->size, i, negates ? negated : key_of_class(type, to, key));
    }
    return storage;
}

static void rearrange(const Case *c, uint8_t *storage, int nth) {
    const Dtype *type = case_type(c);
    uint64_t mirror = has_floats(type) ? type->sign : type->family == FAMILY_BOOL ? 1 : type->mask;
    uint64_t first = c->storage_count ? key_load(storage, type->size, 0) & ~UINT64_C(1) : 0;
    for (int64_t i = 0; i < c->storage_count; i++) {
        uint64_t key = key_load(storage, type->size, i);
        if (nth == REARRANGE_MIRROR) {
            key_store(storage, type->size, i, key ^ mirror);
        } else if (nth == REARRANGE_PAIRS || nth == REARRANGE_OTHER_PAIRS) {
            key_store(storage, type->size, i, first | (uint64_t)(i + nth) % 2);
        } else {
            int64_t other =
                nth == REARRANGE_REVERSE
                    ? max_of(c->storage_count - 1 - i, i)
                    : (int64_t)(mix((uint64_t)(i * KEY_REARRANGEMENTS + nth)) % (uint64_t)(i + 1));
            key_store(storage, type->size, i, key_load(storage, type->size, other));
            key_store(storage, type->size, other, key);
        }
    }
}

/* The same keys reversed and mirrored, keys that differ in the last bit, shuffles, fresh keys. */
bool variant_rearrange_keys(Variant *variant, int nth) {
    static const Recipe fresh[] = {
        {PATTERN_DESCENDING, PALETTE_NUMBERS, .distinct = 200},
        {PATTERN_ASCENDING, PALETTE_NUMBERS, .distinct = 200},
        {PATTERN_RANDOM, PALETTE_BITS, .seed = 1},
        {PATTERN_RANDOM, PALETTE_NUMBERS, .seed = 2, .distinct = 3},
    };
    int first_fresh = KEY_REARRANGEMENTS - (int)COUNT_OF(fresh);
    if (nth >= first_fresh) {
        variant->c.storage = NULL;
        variant->c.recipe = fresh[nth - first_fresh];
    } else if (nth > 0) {
        uint8_t *storage = variant_keys(variant);
        if (!storage)
            return false;
        rearrange(&variant->c, storage, nth);
    }
    return true;
}

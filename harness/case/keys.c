#include "harness/case/keys.h"

#include "harness/case/recipe.h"

uint64_t key_from_number(const Dtype *type, int64_t number) {
    if (!has_floats(type))
        return (uint64_t)number & (type->family == FAMILY_BOOL ? 1 : type->mask);
    if (number == 0)
        return 0;
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    int exponent = bit_length(magnitude | 1) - 1;
    uint64_t significand = magnitude << (63 - exponent) >> (63 - type->fraction_bits);
    uint64_t bias = type->infinity >> type->fraction_bits >> 1;
    uint64_t key = ((bias + (uint64_t)exponent - 1) << type->fraction_bits) + significand;
    return (number < 0 ? type->sign : 0) | (key < type->infinity ? key : key_greatest(type));
}

static uint64_t float_at_edge(const Dtype *type, uint64_t choice) {
    uint64_t normal = UINT64_C(1) << type->fraction_bits;
    uint64_t one = key_from_number(type, 1);
    uint64_t payload = (choice >> 8) & (normal - 1);
    const uint64_t magnitudes[16] = {0,
                                     0,
                                     1,
                                     normal - 1,
                                     payload,
                                     normal,
                                     one,
                                     one + 1,
                                     type->infinity - 1,
                                     type->infinity,
                                     type->infinity,
                                     type->infinity + 1,
                                     key_quiet_nan(type),
                                     key_quiet_nan(type),
                                     type->infinity | payload,
                                     type->sign - 1};
    return magnitudes[choice & 15] | (choice & 16 ? type->sign : 0);
}

uint64_t key_at_edge(const Dtype *type, uint64_t choice) {
    if (type->family == FAMILY_COMPLEX)
        return complex_key(float_at_edge(COMPLEX_PART, choice),
                           float_at_edge(COMPLEX_PART, choice >> 32));
    if (type->family == FAMILY_FLOAT)
        return float_at_edge(type, choice);
    /* Either side of 0, of the top bit, and of where narrower types and floats stop being exact. */
    static const int powers[8] = {7, 8, 15, 16, 24, 31, 32, 53};
    static const int steps[4] = {-1, -1, 0, 1};
    uint64_t power = UINT64_C(1) << powers[choice >> 4 & 7];
    const uint64_t centres[4] = {0, type->sign, choice & 128 ? 0 : type->sign,
                                 choice & 256 ? power : -power};
    return (centres[choice & 3] + (uint64_t)steps[choice >> 2 & 3]) & type->mask;
}

static uint64_t float_made_usual(const Dtype *type, uint64_t key) {
    return key_is_nan(type, key) ? (key & type->sign) | type->infinity : key;
}

uint64_t key_made_usual(const Dtype *type, uint64_t key) {
    if (type->family == FAMILY_COMPLEX)
        return complex_key(float_made_usual(COMPLEX_PART, real_part(key)),
                           float_made_usual(COMPLEX_PART, imaginary_part(key)));
    return type->family == FAMILY_BOOL ? key & 1 : float_made_usual(type, key);
}

void keys_fill(const Case *c, uint8_t *storage) {
    int64_t count = case_storage_count(c);
    if (c->storage)
        memcpy(storage, c->storage, (size_t)(count * case_type(c)->size));
    else if (count > 0)
        recipe_fill(c, storage, count);
}

uint8_t *keys_make(const Case *c) {
    uint8_t *storage = allocate((size_t)case_storage_count(c), (size_t)case_type(c)->size);
    keys_fill(c, storage);
    return storage;
}

bool keys_may_be_odd(const Case *c) {
    const Dtype *type = case_type(c);
    if (!has_floats(type) && type->family != FAMILY_BOOL)
        return false;
    bool odd = c->storage || c->recipe.odd;
    for (int i = 0; i < c->recipe.override_count; i++)
        odd |= key_is_nan_or_odd_bool(type, c->recipe.overrides[i].key);
    return odd;
}

bool keys_need_bits(const Case *c) {
    const Dtype *type = case_type(c);
    int64_t count = case_storage_count(c);
    if (type->family != FAMILY_FLOAT || type->size == 1 || count > 1 << 24)
        return has_floats(type) || (type->family == FAMILY_BOOL && keys_may_be_odd(c));
    uint8_t *storage = keys_make(c);
    bool needed = false;
    for (int64_t i = 0; i < count && !needed; i++) {
        uint64_t key = key_load(storage, type->size, i);
        needed = key_is_nan(type, key) ? key != key_quiet_nan(type) : key_is_subnormal(type, key);
    }
    free(storage);
    return needed;
}

int64_t keys_period(const uint8_t *array, int size, int64_t count, int64_t most) {
    for (int64_t period = 1; period <= most && period < count; period++)
        if (!memcmp(array, array + period * size, (size_t)((count - period) * size)))
            return period;
    return count;
}

static KeyClass float_class(const Dtype *type, uint64_t key) {
    bool negative = key & type->sign;
    uint64_t magnitude = key & ~type->sign;
    if (magnitude > type->infinity)
        return negative ? KEY_NEGATIVE_NAN : KEY_NAN;
    if (magnitude == type->infinity)
        return negative ? KEY_NEGATIVE_INFINITY : KEY_INFINITY;
    if (magnitude >> type->fraction_bits == 0)
        return magnitude ? KEY_SUBNORMAL : KEY_NEGATIVE_ZERO;
    if (negative)
        return KEY_NEGATIVE;
    if (key < key_from_number(type, 1) || key > key_from_number(type, 100))
        return KEY_POSITIVE;
    return key_from_number(type, (int64_t)key_to_double(type, key)) == key ? KEY_ORDINARY
                                                                           : KEY_POSITIVE;
}

static KeyClass real_class(const Dtype *type, uint64_t key) {
    if (key == 0)
        return KEY_ZERO;
    if (type->family == FAMILY_BOOL)
        return key == 1 ? KEY_ORDINARY : KEY_ODD_BOOL;
    if (key == key_greatest(type) || key == key_least(type))
        return key == key_least(type) ? KEY_LEAST : KEY_GREATEST;
    if (type->family == FAMILY_FLOAT)
        return float_class(type, key);
    if (type->family == FAMILY_SIGNED && key & type->sign)
        return KEY_NEGATIVE;
    return key <= 100 ? KEY_ORDINARY : KEY_POSITIVE;
}

/* A complex key has the class of its rarer part. With an imaginary part it is never ordinary. */
KeyClass key_class(const Dtype *type, uint64_t key) {
    if (type->family != FAMILY_COMPLEX)
        return real_class(type, key);
    KeyClass real = real_class(COMPLEX_PART, real_part(key)),
             imaginary = real_class(COMPLEX_PART, imaginary_part(key));
    if (imaginary == KEY_ZERO || key_is_nan(COMPLEX_PART, real_part(key)))
        return real;
    return key_is_nan(type, key) ? imaginary
                                 : (KeyClass)max_of(max_of(real, imaginary), KEY_POSITIVE);
}

#include "harness/case/sizes.h"

#include "harness/case/case.h"

const char *dimension_name(Dimension dimension) {
    static const char *const names[SIZES_COUNT] = {"length", "lines", "k"};
    return names[dimension];
}

bool sizes_are_sparse(const Sizes *sizes) {
    return sizes->value_count || sizes->power_of_two;
}

bool sizes_are_limited(const Sizes *sizes) {
    return sizes->min || sizes->max || sizes->multiple_of > 1 || sizes_are_sparse(sizes);
}

static int64_t most_of(const Sizes *sizes) {
    return sizes->max ? min_of(sizes->max, MAX_EXTENT) : MAX_EXTENT;
}

static bool keeps_rules(const Sizes *sizes, int64_t number) {
    return number >= sizes->min && number <= most_of(sizes) &&
           number % max_of(sizes->multiple_of, 1) == 0 &&
           (!sizes->power_of_two || __builtin_popcountll((uint64_t)number) == 1);
}

/* `way` is 1 or -1. */
static int64_t nearest_sparse(const Sizes *sizes, int64_t number, int way) {
    int64_t best = -1, count = sizes->value_count ? sizes->value_count : bit_length(MAX_EXTENT);
    for (int64_t i = 0; i < count; i++) {
        int64_t value = sizes->value_count ? sizes->values[i] : INT64_C(1) << i;
        if ((value - number) * way >= 0 && (best < 0 || (best - value) * way > 0) &&
            keeps_rules(sizes, value))
            best = value;
    }
    return best;
}

int64_t sizes_at_least(const Sizes *sizes, int64_t number) {
    if (sizes_are_sparse(sizes))
        return nearest_sparse(sizes, number, 1);
    int64_t step = max_of(sizes->multiple_of, 1);
    number = (max_of(number, sizes->min) + step - 1) / step * step;
    return number <= most_of(sizes) ? number : -1;
}

int64_t sizes_at_most(const Sizes *sizes, int64_t number) {
    if (sizes_are_sparse(sizes) || number < 0)
        return nearest_sparse(sizes, number, -1);
    int64_t step = max_of(sizes->multiple_of, 1);
    number = min_of(number, most_of(sizes)) / step * step;
    return number >= sizes->min ? number : -1;
}

int64_t sizes_nearest(const Sizes *sizes, int64_t least, int64_t number) {
    int64_t below = sizes_at_most(sizes, number);
    return below >= max_of(least, 0) ? below : sizes_at_least(sizes, least);
}

bool sizes_allow(const Sizes *sizes, int64_t number) {
    return sizes_at_least(sizes, number) == number;
}

static bool is_size(int64_t number) {
    return number >= 0 && number <= MAX_EXTENT;
}

bool sizes_validate(const Sizes *sizes, Error *error) {
    if (sizes->value_count < 0 || sizes->value_count > SORTFUZZ_MAX_VALUES)
        return fail(error, "lists more than %d values; give a min, max or multiple_of",
                    SORTFUZZ_MAX_VALUES);
    bool sound = is_size(sizes->min) && sizes->max >= 0 && is_size(sizes->multiple_of);
    for (int64_t i = 0; i < sizes->value_count; i++)
        sound &= is_size(sizes->values[i]);
    if (!sound)
        return fail(error, "has a number that is negative, or past the limit of 2^40");
    return sizes_at_least(sizes, 0) >= 0 || fail(error, "allows no value at all");
}

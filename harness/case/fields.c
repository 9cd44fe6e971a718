#include "harness/case/fields.h"

const char *dtype_name(int dtype) {
    return DTYPES[dtype].name;
}

static const char *pattern_name(int pattern) {
    static const char *const names[PATTERN_COUNT] = {"random",   "ascending",  "descending",
                                                     "sawtooth", "organ_pipe", "nearly_sorted"};
    return names[pattern];
}

static const char *palette_name(int palette) {
    static const char *const names[PALETTE_COUNT] = {
        "counts", "numbers", "bits", "edges", "mixed", "near", "sparse", "normal", "cluster"};
    return names[palette];
}

static const char *spread_name(int spread) {
    static const char *const names[SPREAD_COUNT] = {"even", "random", "skewed"};
    return names[spread];
}

static const char *transform_name(int transform) {
    static const char *const names[TRANSFORM_COUNT] = {"none", "compile", "vmap"};
    return names[transform];
}

#define FLAG(member) FIELD_FLAG, offsetof(Case, member), 0, 1, NULL
#define CHOICE(member, count, namer) FIELD_CHOICE, offsetof(Case, member), 0, (count)-1, namer
#define NUMBER(member, least, most) FIELD_NUMBER, offsetof(Case, member), least, most, NULL
#define SEED(member) FIELD_SEED, offsetof(Case, member), INT64_MIN, INT64_MAX, NULL

/* Tags from 64 up are the lists, in input.c. */
const Field FIELDS[] = {
    {1, SECTION_CASE, "op", CHOICE(op, OP_COUNT, op_name)},
    {2, SECTION_CASE, "dtype", CHOICE(dtype, DTYPE_COUNT, dtype_name)},
    {3, SECTION_CASE, "offset", NUMBER(offset, 0, MAX_EXTENT)},
    {4, SECTION_CASE, "axis", NUMBER(axis, INT32_MIN, INT32_MAX)},
    {5, SECTION_CASE, "descending", FLAG(descending)},
    {6, SECTION_CASE, "stable", FLAG(stable)},
    {7, SECTION_CASE, "in_place", FLAG(in_place)},
    {8, SECTION_CASE, "double_buffer", FLAG(double_buffer)},
    {9, SECTION_CASE, "comparator", FLAG(comparator)},
    {10, SECTION_CASE, NULL, NUMBER(low_bits_ignored, 0, 64)},
    {11, SECTION_CASE, NULL, NUMBER(high_bits_ignored, 0, 64)},
    {12, SECTION_CASE, "threads", NUMBER(threads, 1, 1024)},
    {13, SECTION_CASE, "value_size", NUMBER(value_size, 4, 8)},
    {14, SECTION_CASE, NULL, FLAG(segments.present)},
    {15, SECTION_RECIPE, "pattern", CHOICE(recipe.pattern, PATTERN_COUNT, pattern_name)},
    {16, SECTION_RECIPE, "palette", CHOICE(recipe.palette, PALETTE_COUNT, palette_name)},
    {17, SECTION_RECIPE, "seed", SEED(recipe.seed)},
    {18, SECTION_RECIPE, "distinct", NUMBER(recipe.distinct, 0, MAX_EXTENT)},
    {19, SECTION_RECIPE, "odd", FLAG(recipe.odd)},
    {20, SECTION_SEGMENTS, "count", NUMBER(segments.count, 0, MAX_EXTENT)},
    {21, SECTION_SEGMENTS, "spread", CHOICE(segments.spread, SPREAD_COUNT, spread_name)},
    {22, SECTION_SEGMENTS, "seed", SEED(segments.seed)},
    {23, SECTION_SEGMENTS, "first", NUMBER(segments.first, 0, MAX_EXTENT)},
    {24, SECTION_SEGMENTS, "gaps", FLAG(segments.gaps)},
    {25, SECTION_CASE, "k", NUMBER(k, 0, MAX_EXTENT)},
    {26, SECTION_CASE, "alternate", FLAG(alternate)},
    {28, SECTION_CASE, "stress", CHOICE(stress, STRESS_COUNT, stress_name)},
    {29, SECTION_CASE, "k_past_end", NUMBER(k_past_end, 0, MAX_EXTENT)},
    {30, SECTION_CASE, "padded", FLAG(padded)},
    {31, SECTION_RECIPE, "run_length", NUMBER(recipe.run_length, 0, MAX_EXTENT)},
    {32, SECTION_RECIPE, "run_period", NUMBER(recipe.run_period, 0, MAX_EXTENT)},
    {33, SECTION_CASE, "transform", CHOICE(transform, TRANSFORM_COUNT, transform_name)},
    {34, SECTION_CASE, "mapped_dim", NUMBER(mapped_dim, 0, MAX_RANK)},
    {35, SECTION_CASE, "sort_keys", NUMBER(sort_keys, 1, MAX_SORT_KEYS)},
    {36, SECTION_CASE, "delay_seed", SEED(delay_seed)},
};
const size_t FIELD_COUNT = COUNT_OF(FIELDS);

int64_t field_get(const Field *field, const Case *c) {
    const void *member = (const char *)c + field->at;
    switch (field->type) {
    case FIELD_FLAG: return *(const bool *)member;
    case FIELD_CHOICE: return *(const int *)member;
    default: return *(const int64_t *)member;
    }
}

bool field_set(const Field *field, Case *c, int64_t value) {
    if (value < field->least || value > field->most)
        return false;
    void *member = (char *)c + field->at;
    switch (field->type) {
    case FIELD_FLAG: *(bool *)member = value; break;
    case FIELD_CHOICE: *(int *)member = (int)value; break;
    default: *(int64_t *)member = value; break;
    }
    return true;
}

bool field_applies(const Field *field, const Case *c) {
    switch (field->section) {
    case SECTION_RECIPE: return !c->storage;
    case SECTION_SEGMENTS: return c->segments.present && !c->segments.bounds;
    default: return field->at != offsetof(Case, delay_seed) || case_is_delayed(c);
    }
}

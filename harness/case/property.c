#include "harness/case/property.h"

#include "harness/case/fields.h"
#include "harness/case/layout.h"
#include "harness/case/lines.h"
#include "harness/case/vary.h"

/* A recipe too large to write out gives much the same classes on fewer keys. */
static uint32_t classes_of_keys(const Case *c) {
    enum { MOST_KEYS = 1 << 27, SAMPLE = 1 << 16 };
    Case sample = {
        .dtype = c->dtype, .rank = 1, .shape = {SAMPLE}, .strides = {1}, .recipe = c->recipe};
    c = !c->storage && case_storage_count(c) > MOST_KEYS ? &sample : c;
    const Dtype *type = case_type(c);
    uint8_t *storage = keys_make(c);
    uint32_t classes = 0;
    for (int64_t i = 0, count = case_storage_count(c); i < count; i++)
        classes |= BIT(key_class(type, key_load(storage, type->size, i)));
    free(storage);
    return classes;
}

/* Whether many keys that are not all equal would share a bucket in the first pass of a radix
 * select. That may go by their value as float16, which has one bucket for all tiny or huge ones. */
static uint32_t has_close_keys(const Case *c) {
    enum { MANY = 64, MOST_KEYS = 1 << 27 };
    const Dtype *type = case_type(c);
    int64_t count = case_storage_count(c);
    if (count < MANY || count > MOST_KEYS)
        return BIT(count > MOST_KEYS);

    struct {
        uint64_t first;
        int32_t count;
        bool mixed;
    } buckets[256] = {0}, *bucket;
    bool wide = type->family == FAMILY_FLOAT && type->size > 2;
    uint64_t sign = type->sign, tiny = wide ? float_from_double(type, 0x1p-16) : 0,
             huge = wide ? float_from_double(type, 0x1p16) : type->mask;
    uint8_t *storage = keys_make(c);
    bool close = false;
    for (int64_t i = 0; i < count && !close; i++) {
        uint64_t key = key_load(storage, type->size, i);
        uint64_t magnitude = key & ~sign;
        magnitude = magnitude < tiny ? 0 : magnitude > huge ? huge : magnitude;
        bucket = &buckets[((key & sign) | magnitude) >> (type->size * 8 - 8)];
        bucket->first = bucket->count++ ? bucket->first : key;
        bucket->mixed |= key != bucket->first && !key_is_nan(type, key);
        close = bucket->mixed && bucket->count >= MANY;
    }
    free(storage);

    return BIT(close);
}

static uint32_t row_ranges_of(const Case *c) {
    uint32_t features = c->range_count ? case_features(c) : 0;
    return BIT(features & SORTFUZZ_ROW_STARTS    ? ROWS_START_LATE
               : features & SORTFUZZ_ROW_LENGTHS ? ROWS_END_EARLY
                                                 : ROWS_WHOLE);
}

static uint32_t short_rows_of(const Case *c) {
    return BIT(case_has_short_row(c));
}

static uint32_t whole_k_of(const Case *c) {
    return BIT(op_selects(c->op) && !c->k_past_end && !c->range_count &&
               c->k == case_length(c) - OPERATIONS[c->op].k_shortfall);
}

static uint32_t kinds_of_segments(const Case *c) {
    if (!c->segments.present)
        return BIT(SEGMENTS_NONE);
    uint32_t kinds = 0;
    int64_t end = 0;
    for (LineWalk walk = lines_of(c); lines_next(&walk); end = walk.line.begin + walk.line.length) {
        kinds |= walk.line.length == 0 ? BIT(SEGMENTS_EMPTY) : 0;
        kinds |= walk.line.begin > end ? BIT(walk.line.number ? SEGMENTS_GAP : SEGMENTS_LATE) : 0;
    }
    kinds |= end < c->shape[0] ? BIT(SEGMENTS_GAP) : 0;
    return kinds ? kinds : BIT(SEGMENTS_PACKED);
}

static uint32_t placement_of(const Case *c) {
    if (c->in_place || c->double_buffer)
        return BIT(c->in_place ? PLACED_IN_PLACE : PLACED_DOUBLE);
    return BIT(layout_is_row_major(c, c->out_strides) ? PLACED_APART : PLACED_STRIDED);
}

static uint32_t axis_of(const Case *c) {
    int axis = case_axis(c);
    return BIT(axis < 0 ? AXIS_BAD : axis < c->rank - 1 ? AXIS_INNER : AXIS_LAST);
}

static uint32_t emptiness_of(const Case *c) {
    return BIT(case_count(c) ? NOT_EMPTY : case_length(c) ? EMPTY_BATCH : EMPTY_AXIS);
}

static uint32_t layout_of(const Case *c) {
    return layout_styles(c, c->strides);
}

static uint32_t offset_of(const Case *c) {
    return BIT(case_lead(c) > 0);
}

/* NAME_of and vary_NAME, for a property that is one expression and one assignment. */
#define ACCESSORS(name, shown, assignment)                                                         \
    static uint32_t name##_of(const Case *c) {                                                     \
        return BIT(shown);                                                                         \
    }                                                                                              \
    static bool vary_##name(Variant *variant, int value) {                                         \
        Case *c = &variant->c;                                                                     \
        assignment;                                                                                \
        return true;                                                                               \
    }

ACCESSORS(descending, c->descending, c->descending = value)
ACCESSORS(stable, c->stable, c->stable = value)
ACCESSORS(comparator, c->comparator, c->comparator = value)
ACCESSORS(alternate, c->alternate, c->alternate = value)
ACCESSORS(transform, c->transform, (c->transform = value, c->mapped_dim = 0))
ACCESSORS(sort_keys, (c->sort_keys > 1) + (c->sort_keys > 8),
          c->sort_keys = value == 2 ? MAX_SORT_KEYS : value + 1)
ACCESSORS(bit_range, case_has_bit_range(c), (c->low_bits_ignored = 0, c->high_bits_ignored = value))
ACCESSORS(wide_values, op_moves_values(c->op) && c->value_size == 8, c->value_size = value ? 8 : 4)
ACCESSORS(threads, c->threads > 1, c->threads = value ? 4 : 1)
ACCESSORS(stress, c->stress, c->stress = value)
ACCESSORS(bad_k, c->k_past_end > 0, c->k_past_end = value)
ACCESSORS(negative_axis, c->axis < 0,
          c->axis = case_axis(c) < 0 ? -1 - c->axis
                                     : case_axis(c) - (value ? max_of(c->rank, 1) : 0))

static uint32_t dtype_of(const Case *c) {
    return BIT(c->dtype);
}

static bool vary_dtype(Variant *variant, int dtype) {
    variant_set_dtype(variant, dtype);
    return true;
}

static uint32_t op_of(const Case *c) {
    return BIT(c->op);
}

/* Not to an op that lacks a flag of this call, since the flag may be what matters. */
static bool vary_op(Variant *variant, int op) {
    uint32_t features = case_features(&variant->c);
    case_set_op(&variant->c, op);
    return case_features(&variant->c) == features;
}

static const char *op_words(int op) {
    return OPERATIONS[op].words;
}

typedef struct Value {
    const char *name;
    const char *words;
} Value;

#define VALUES(...)                                                                                \
    (int)COUNT_OF(((const Value[]){__VA_ARGS__})), .values = (const Value[]) {                     \
        __VA_ARGS__                                                                                \
    }
#define YES_OR_NO(no, yes) VALUES({"no", no}, {"yes", yes})
#define KEY_CLASSES                                                                                \
    VALUES({"ordinary", "a small positive key"}, {"zero", "a key of 0"},                           \
           {"positive", "a large or fractional key"}, {"negative", "a negative key"},              \
           {"greatest", "the dtype's highest value"}, {"least", "the dtype's lowest value"},       \
           {"inf", "infinity"}, {"-inf", "-infinity"}, {"nan", "a NaN"},                           \
           {"-nan", "a NaN with its sign bit set"}, {"-0", "a key of -0"},                         \
           {"subnormal", "a subnormal key"}, {"odd-bool", "a bool byte above 1"})

static const struct {
    const char *name;
    uint32_t (*of)(const Case *c);
    bool (*vary)(Variant *variant, int value);
    uint32_t simplest; /* 0 where shrinking has other ways */
    int count;
    const Value *values; /* or else these two: */
    const char *(*value_name)(int value);
    const char *(*value_words)(int value);
} PROPERTIES[PROPERTY_COUNT] = {
    [PROPERTY_DTYPE] = {"dtype", dtype_of, vary_dtype, BIT(SORTFUZZ_INT32) | BIT(SORTFUZZ_FLOAT32),
                        DTYPE_COUNT, NULL, dtype_name, dtype_name},
    [PROPERTY_OP] = {"op", op_of, vary_op, BIT(SORTFUZZ_SORT) | BIT(SORTFUZZ_ARGSORT), OP_COUNT,
                     NULL, op_name, op_words},
    [PROPERTY_DESCENDING] = {"descending", descending_of, vary_descending, BIT(false),
                             YES_OR_NO("ascending order", "descending order")},
    [PROPERTY_STABLE] = {"stable", stable_of, vary_stable, BIT(false),
                         YES_OR_NO("an unstable sort", "a stable sort")},
    [PROPERTY_PLACEMENT] = {"placement", placement_of, vary_placement, BIT(PLACED_APART),
                            VALUES({"apart", "a separate contiguous output"},
                                   {"strided", "a strided out="}, {"in-place", "a sort in place"},
                                   {"double-buffer", "a double buffer"})},
    [PROPERTY_COMPARATOR] = {"comparator", comparator_of, vary_comparator, BIT(false),
                             YES_OR_NO("no comparator", "a comparator")},
    [PROPERTY_ALTERNATE] = {"alternate", alternate_of, vary_alternate, BIT(false),
                            YES_OR_NO("the usual form of the call",
                                      "the alternate form of the call")},
    [PROPERTY_TRANSFORM] = {"transform", transform_of, vary_transform, BIT(TRANSFORM_NONE),
                            VALUES({"none", "an eager call"}, {"compile", "a compiled call"},
                                   {"vmap", "vmap"})},
    [PROPERTY_SORT_KEYS] = {"sort_keys", sort_keys_of, vary_sort_keys, BIT(0) | BIT(1),
                            VALUES({"one", "a sort by one key"}, {"few", "a sort by 2 to 8 keys"},
                                   {"many", "a sort by over 8 keys"})},
    [PROPERTY_BIT_RANGE] = {"bit_range", bit_range_of, vary_bit_range, BIT(false),
                            YES_OR_NO("the full bit range", "a partial bit range")},
    [PROPERTY_WIDE_VALUES] = {"wide_values", wide_values_of, vary_wide_values, BIT(false),
                              YES_OR_NO("4-byte values", "8-byte values")},
    [PROPERTY_THREADS] = {"threads", threads_of, vary_threads, BIT(false),
                          YES_OR_NO("one thread", "several threads")},
    [PROPERTY_STRESS] = {"stress", stress_of, vary_stress, BIT(STRESS_NONE), STRESS_COUNT, NULL,
                         stress_name, stress_words},
    [PROPERTY_AXIS] = {"axis", axis_of, vary_axis, BIT(AXIS_LAST),
                       VALUES({"last", "the last axis"}, {"inner", "an axis other than the last"},
                              {"bad", "an axis out of range"})},
    [PROPERTY_NEGATIVE_AXIS] = {"negative_axis", negative_axis_of, vary_negative_axis, BIT(true),
                                YES_OR_NO("a non-negative axis", "a negative axis")},
    [PROPERTY_BAD_K] = {"bad_k", bad_k_of, vary_bad_k, BIT(false),
                        YES_OR_NO("no k out of range", "a k that is too large for the row")},
    [PROPERTY_ROW_RANGES] = {"row_ranges", row_ranges_of, vary_row_ranges, BIT(ROWS_WHOLE),
                             VALUES({"none", "whole rows"},
                                    {"lengths", "a row that ends before the last column"},
                                    {"starts", "a row that starts after column 0"})},
    [PROPERTY_SHORT_ROWS] = {"short_rows", short_rows_of, vary_short_rows, BIT(false),
                             YES_OR_NO("no row shorter than k", "a row shorter than k")},
    [PROPERTY_OFFSET] = {"offset", offset_of, vary_offset, BIT(false),
                         YES_OR_NO("no storage offset", "a storage offset")},
    [PROPERTY_EMPTINESS] = {"emptiness", emptiness_of, vary_emptiness, 0,
                            VALUES({"none", "at least one key"}, {"axis", "a sort axis of size 0"},
                                   {"batch", "a dimension of size 0 other than the sort axis"})},
    [PROPERTY_LAYOUT] = {"layout", layout_of, vary_layout, BIT(STYLE_ROW_MAJOR),
                         VALUES({"row-major", "contiguous strides"}, {"zero", "a stride of 0"},
                                {"gapped", "gaps between elements"},
                                {"permuted", "permuted strides"}, {"negative", "a negative stride"},
                                {"overlapping", "overlapping strides"},
                                {"odd-unit",
                                 "a dimension of size 1 whose stride is not the contiguous one"})},
    [PROPERTY_SEGMENTS] = {"segments", kinds_of_segments, vary_segments, BIT(SEGMENTS_NONE),
                           VALUES({"none", "no segments"},
                                  {"packed", "segments that fill the array"},
                                  {"empty", "an empty segment"}, {"gap", "a gap after a segment"},
                                  {"late", "a first segment that starts above 0"})},
    [PROPERTY_KEYS] = {"keys", classes_of_keys, NULL, 0, KEY_CLASSES},
    [PROPERTY_OTHER_KEYS] = {"other_keys", classes_of_keys, NULL, 0, KEY_CLASSES},
    [PROPERTY_CLOSE_KEYS] = {"close_keys", has_close_keys, NULL, 0,
                             YES_OR_NO("keys that lie far apart", "many close but unequal keys")},
    [PROPERTY_WHOLE_K] = {"whole_k", whole_k_of, NULL, 0,
                          YES_OR_NO("a k short of the row's end",
                                    "the largest k that the row allows")},
};

bool segments_are_packed(const Case *c) {
    return !(kinds_of_segments(c) & (BIT(SEGMENTS_GAP) | BIT(SEGMENTS_LATE)));
}

uint32_t property_of(const Case *c, Property property) {
    return PROPERTIES[property].of(c);
}

int property_value_count(Property property) {
    return PROPERTIES[property].count;
}

bool vary(Variant *variant, Property property, int value) {
    Error ignored;
    bool made = PROPERTIES[property].vary && PROPERTIES[property].vary(variant, value);
    case_fit_k(&variant->c);
    return made && case_validate(&variant->c, &ignored) &&
           property_of(&variant->c, property) == BIT(value);
}

uint32_t property_simplest(const Case *c, Property property) {
    /* A float stays one, so that its keys keep their classes. */
    int other = has_floats(case_type(c)) ? SORTFUZZ_INT32 : SORTFUZZ_FLOAT32;
    return PROPERTIES[property].simplest & ~(property == PROPERTY_DTYPE ? BIT(other) : 0);
}

const char *property_name(Property property) {
    return PROPERTIES[property].name;
}

const char *property_value_name(Property property, int value) {
    const Value *values = PROPERTIES[property].values;
    return values ? values[value].name : PROPERTIES[property].value_name(value);
}

const char *property_value_words(Property property, int value) {
    const Value *values = PROPERTIES[property].values;
    return values ? values[value].words : PROPERTIES[property].value_words(value);
}

int64_t measure_of(const Case *c, Measure measure) {
    Reach out = layout_reach(c, c->out_strides);
    switch (measure) {
    case MEASURE_RANK: return c->rank;
    case MEASURE_LENGTH: return c->segments.present ? lines_longest(c).length : case_length(c);
    case MEASURE_LINES: return c->segments.present ? c->segments.count : case_rows(c);
    case MEASURE_K: return c->k;
    case MEASURE_ELEMENTS: return case_count(c);
    default: return max_of(c->offset + layout_reach(c, c->strides).above, out.below + out.above);
    }
}

const char *measure_name(Measure measure) {
    static const char *const names[MEASURE_COUNT] = {"rank",     "length", "lines",
                                                     "elements", "span",   "k"};
    return names[measure];
}

Measure deciding_measure(const Case *c) {
    return measure_of(c, MEASURE_SPAN) / 4 > case_count(c) ? MEASURE_SPAN : MEASURE_ELEMENTS;
}

bool case_is_huge(const Case *c) {
    return !c->storage && measure_of(c, deciding_measure(c)) > HUGE_SIZE;
}

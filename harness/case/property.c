#include "harness/case/property.h"

#include "harness/case/fields.h"
#include "harness/case/keys.h"
#include "harness/case/layout.h"
#include "harness/case/lines.h"

typedef struct Value {
    const char *name;
    const char *words;
} Value;

#define VALUES(...)                                                                                \
    (int)COUNT_OF(((const Value[]){__VA_ARGS__})), (const Value[]) {                               \
        __VA_ARGS__                                                                                \
    }
#define YES_OR_NO(no, yes) VALUES({"no", no}, {"yes", yes})
#define KEY_CLASSES                                                                                \
    VALUES({"ordinary", "a small positive key"}, {"zero", "a key of 0"},                           \
           {"positive", "a large or fractional key"}, {"negative", "a negative key"},              \
           {"greatest", "the dtype's greatest key"}, {"least", "the dtype's least key"},           \
           {"inf", "infinity"}, {"-inf", "-infinity"}, {"nan", "a NaN"},                           \
           {"-nan", "a NaN with its sign set"}, {"-0", "a key of -0"},                             \
           {"subnormal", "a subnormal key"}, {"odd-bool", "a bool byte above 1"})

static const struct {
    const char *name;
    int count;
    const Value *values;
} PROPERTIES[PROPERTY_COUNT] = {
    [PROPERTY_DTYPE] = {"dtype", DTYPE_COUNT, NULL},
    [PROPERTY_OP] = {"op", VALUES({"sort", "a sort of keys alone"}, {"argsort", "an argsort"},
                                  {"both", "a sort with indices"}, {"pairs", "keys with values"},
                                  {"topk", "topk"}, {"topk_unsorted", "an unsorted topk"},
                                  {"kthvalue", "kthvalue"}, {"partition", "partition"},
                                  {"argpartition", "argpartition"})},
    [PROPERTY_DESCENDING] = {"descending", YES_OR_NO("ascending order", "descending order")},
    [PROPERTY_STABLE] = {"stable", YES_OR_NO("an unstable sort", "a stable sort")},
    [PROPERTY_PLACEMENT] = {"placement",
                            VALUES({"apart", "a result of its own"}, {"strided", "a strided out="},
                                   {"in-place", "a sort in place"},
                                   {"double-buffer", "a double buffer"})},
    [PROPERTY_COMPARATOR] = {"comparator", YES_OR_NO("no comparator", "a comparator")},
    [PROPERTY_ALTERNATE] = {"alternate", YES_OR_NO("the usual form of the call",
                                                   "the alternate form of the call")},
    [PROPERTY_BIT_RANGE] = {"bit_range", YES_OR_NO("whole keys", "a partial bit range")},
    [PROPERTY_WIDE_VALUES] = {"wide_values", YES_OR_NO("4-byte values", "8-byte values")},
    [PROPERTY_THREADS] = {"threads", YES_OR_NO("one thread", "several threads")},
    [PROPERTY_STRESS] = {"stress", STRESS_COUNT, NULL},
    [PROPERTY_AXIS] = {"axis",
                       VALUES({"last", "the last axis"}, {"inner", "an axis other than the last"},
                              {"bad", "an axis out of range"})},
    [PROPERTY_NEGATIVE_AXIS] = {"negative_axis",
                                YES_OR_NO("an axis counted from the front", "a negative axis")},
    [PROPERTY_BAD_K] = {"bad_k", YES_OR_NO("no k out of range", "a k past the end of the line")},
    [PROPERTY_OFFSET] = {"offset", YES_OR_NO("no storage offset", "a storage offset")},
    [PROPERTY_EMPTINESS] = {"emptiness",
                            VALUES({"none", "at least one key"}, {"axis", "an empty axis"},
                                   {"batch", "a dim of 0 beside a non-empty axis"})},
    [PROPERTY_LAYOUT] = {"layout",
                         VALUES({"row-major", "row-major strides"}, {"zero", "a stride of 0"},
                                {"gapped", "gaps between elements"},
                                {"permuted", "permuted strides"}, {"negative", "a negative stride"},
                                {"overlapping", "overlapping strides"},
                                {"odd-unit", "an odd stride on a dim of size 1"})},
    [PROPERTY_SEGMENTS] = {"segments",
                           VALUES({"none", "no segments"},
                                  {"packed", "segments that fill the array"},
                                  {"empty", "an empty segment"}, {"gap", "a gap after a segment"},
                                  {"late", "a first segment that starts above 0"})},
    [PROPERTY_KEYS] = {"keys", KEY_CLASSES},
    [PROPERTY_OTHER_KEYS] = {"other_keys", KEY_CLASSES},
};

int property_value_count(Property property) {
    return PROPERTIES[property].count;
}

const char *property_name(Property property) {
    return PROPERTIES[property].name;
}

const char *property_value_name(Property property, int value) {
    if (property == PROPERTY_STRESS)
        return stress_name(value);
    return property == PROPERTY_DTYPE ? dtype_name(value) : PROPERTIES[property].values[value].name;
}

const char *property_value_words(Property property, int value) {
    if (property == PROPERTY_STRESS)
        return stress_words(value);
    return property == PROPERTY_DTYPE ? dtype_name(value)
                                      : PROPERTIES[property].values[value].words;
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

KeyClass key_class(const Dtype *type, uint64_t key) {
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

static int placement_of(const Case *c) {
    if (c->in_place || c->double_buffer)
        return c->in_place ? PLACED_IN_PLACE : PLACED_DOUBLE;
    return layout_is_row_major(c, c->out_strides) ? PLACED_APART : PLACED_STRIDED;
}

uint32_t property_of(const Case *c, Property property) {
    int axis = case_axis(c);
    switch (property) {
    case PROPERTY_DTYPE: return BIT(c->dtype);
    case PROPERTY_OP: return BIT(c->op);
    case PROPERTY_DESCENDING: return BIT(c->descending);
    case PROPERTY_STABLE: return BIT(c->stable);
    case PROPERTY_PLACEMENT: return BIT(placement_of(c));
    case PROPERTY_COMPARATOR: return BIT(c->comparator);
    case PROPERTY_ALTERNATE: return BIT(c->alternate);
    case PROPERTY_BIT_RANGE: return BIT(case_has_bit_range(c));
    case PROPERTY_WIDE_VALUES: return BIT(c->op == SORTFUZZ_PAIRS && c->value_size == 8);
    case PROPERTY_THREADS: return BIT(c->threads > 1);
    case PROPERTY_STRESS: return BIT(c->stress);
    case PROPERTY_AXIS:
        return BIT(axis < 0 ? AXIS_BAD : axis < c->rank - 1 ? AXIS_INNER : AXIS_LAST);
    case PROPERTY_NEGATIVE_AXIS: return BIT(c->axis < 0);
    case PROPERTY_BAD_K: return BIT(c->k_past_end > 0);
    case PROPERTY_OFFSET: return BIT(case_lead(c) > 0);
    case PROPERTY_EMPTINESS:
        return BIT(case_count(c) ? NOT_EMPTY : case_length(c) ? EMPTY_BATCH : EMPTY_AXIS);
    case PROPERTY_LAYOUT: return layout_styles(c, c->strides);
    case PROPERTY_SEGMENTS: return kinds_of_segments(c);
    default: return classes_of_keys(c);
    }
}

int64_t measure_of(const Case *c, Measure measure) {
    Reach out = layout_reach(c, c->out_strides);
    switch (measure) {
    case MEASURE_RANK: return c->rank;
    case MEASURE_LENGTH: return c->segments.present ? lines_longest(c).length : case_length(c);
    case MEASURE_LINES: return c->segments.present ? c->segments.count : case_rows(c);
    case MEASURE_ELEMENTS: return case_count(c);
    default: return max_of(c->offset + layout_reach(c, c->strides).above, out.below + out.above);
    }
}

const char *measure_name(Measure measure) {
    static const char *const names[MEASURE_COUNT] = {"rank", "length", "lines", "elements", "span"};
    return names[measure];
}

Measure deciding_measure(const Case *c) {
    return measure_of(c, MEASURE_SPAN) / 4 > case_count(c) ? MEASURE_SPAN : MEASURE_ELEMENTS;
}

bool case_is_huge(const Case *c) {
    return !c->storage && measure_of(c, deciding_measure(c)) > HUGE_SIZE;
}

#include "harness/case/facet.h"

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
} FACETS[FACET_COUNT] = {
    [FACET_DTYPE] = {"dtype", DTYPE_COUNT, NULL},
    [FACET_OP] = {"op", VALUES({"sort", "a sort of keys alone"}, {"argsort", "an argsort"},
                               {"both", "a sort with indices"}, {"pairs", "keys with values"},
                               {"topk", "topk"}, {"topk_unsorted", "an unsorted topk"},
                               {"kthvalue", "kthvalue"}, {"partition", "partition"},
                               {"argpartition", "argpartition"})},
    [FACET_DESCENDING] = {"descending", YES_OR_NO("ascending order", "descending order")},
    [FACET_STABLE] = {"stable", YES_OR_NO("an unstable sort", "a stable sort")},
    [FACET_PLACEMENT] = {"placement",
                         VALUES({"apart", "a result of its own"}, {"strided", "a strided out="},
                                {"in-place", "a sort in place"},
                                {"double-buffer", "a double buffer"})},
    [FACET_COMPARATOR] = {"comparator", YES_OR_NO("no comparator", "a comparator")},
    [FACET_ALTERNATE] = {"alternate",
                         YES_OR_NO("the usual form of the call", "the alternate form of the call")},
    [FACET_BIT_RANGE] = {"bit_range", YES_OR_NO("whole keys", "a partial bit range")},
    [FACET_WIDE_VALUES] = {"wide_values", YES_OR_NO("4-byte values", "8-byte values")},
    [FACET_THREADS] = {"threads", YES_OR_NO("one thread", "several threads")},
    [FACET_STRESS] = {"stress", STRESS_COUNT, NULL},
    [FACET_AXIS] = {"axis",
                    VALUES({"last", "the last axis"}, {"inner", "an axis other than the last"},
                           {"bad", "an axis out of range"})},
    [FACET_NEGATIVE_AXIS] = {"negative_axis",
                             YES_OR_NO("an axis counted from the front", "a negative axis")},
    [FACET_BAD_K] = {"bad_k", YES_OR_NO("no k out of range", "a k past the end of the line")},
    [FACET_OFFSET] = {"offset", YES_OR_NO("no storage offset", "a storage offset")},
    [FACET_EMPTINESS] = {"emptiness",
                         VALUES({"none", "at least one key"}, {"axis", "an empty axis"},
                                {"batch", "a dim of 0 beside a non-empty axis"})},
    [FACET_LAYOUT] = {"layout",
                      VALUES({"row-major", "row-major strides"}, {"zero", "a stride of 0"},
                             {"gapped", "gaps between elements"}, {"permuted", "permuted strides"},
                             {"negative", "a negative stride"},
                             {"overlapping", "overlapping strides"},
                             {"odd-unit", "an odd stride on a dim of size 1"})},
    [FACET_SEGMENTS] = {"segments",
                        VALUES({"none", "no segments"}, {"packed", "segments that fill the array"},
                               {"empty", "an empty segment"}, {"gap", "a gap after a segment"},
                               {"late", "a first segment that starts above 0"})},
    [FACET_KEYS] = {"keys", KEY_CLASSES},
    [FACET_OTHER_KEYS] = {"other_keys", KEY_CLASSES},
};

int facet_value_count(Facet facet) {
    return FACETS[facet].count;
}

const char *facet_name(Facet facet) {
    return FACETS[facet].name;
}

const char *facet_value_name(Facet facet, int value) {
    if (facet == FACET_STRESS)
        return stress_name(value);
    return facet == FACET_DTYPE ? dtype_name(value) : FACETS[facet].values[value].name;
}

const char *facet_value_words(Facet facet, int value) {
    if (facet == FACET_STRESS)
        return stress_words(value);
    return facet == FACET_DTYPE ? dtype_name(value) : FACETS[facet].values[value].words;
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

uint32_t facet_of(const Case *c, Facet facet) {
    int axis = case_axis(c);
    switch (facet) {
    case FACET_DTYPE: return BIT(c->dtype);
    case FACET_OP: return BIT(c->op);
    case FACET_DESCENDING: return BIT(c->descending);
    case FACET_STABLE: return BIT(c->stable);
    case FACET_PLACEMENT: return BIT(placement_of(c));
    case FACET_COMPARATOR: return BIT(c->comparator);
    case FACET_ALTERNATE: return BIT(c->alternate);
    case FACET_BIT_RANGE: return BIT(case_has_bit_range(c));
    case FACET_WIDE_VALUES: return BIT(c->op == SORTFUZZ_PAIRS && c->value_size == 8);
    case FACET_THREADS: return BIT(c->threads > 1);
    case FACET_STRESS: return BIT(c->stress);
    case FACET_AXIS: return BIT(axis < 0 ? AXIS_BAD : axis < c->rank - 1 ? AXIS_INNER : AXIS_LAST);
    case FACET_NEGATIVE_AXIS: return BIT(c->axis < 0);
    case FACET_BAD_K: return BIT(c->k_past_end > 0);
    case FACET_OFFSET: return BIT(case_lead(c) > 0);
    case FACET_EMPTINESS:
        return BIT(case_count(c) ? NOT_EMPTY : case_length(c) ? EMPTY_BATCH : EMPTY_AXIS);
    case FACET_LAYOUT: return layout_styles(c, c->strides);
    case FACET_SEGMENTS: return kinds_of_segments(c);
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

#include "harness/case/image.h"

#include "harness/base/parallel.h"
#include "harness/case/keys.h"
#include "harness/case/layout.h"
#include "harness/case/lines.h"

const char *const ARRAY_NAMES[ARRAY_COUNT] = {"keys",   "begins", "ends",    "lengths",
                                              "values", "sorted", "indices", "sorted_values"};

enum { CANARY_SIZE = 64, ALIGNMENT = 256 };

static void place(Plan *plan, Array array, int64_t element_size, int64_t count, int64_t origin) {
    int64_t at = (plan->size + CANARY_SIZE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    plan->spans[array] = (Span){at, count * element_size, at + origin * element_size, element_size};
    plan->size = at + count * element_size + CANARY_SIZE;
}

static void place_bounds(Plan *plan, const Case *c, const Profile *profile, int index_size) {
    bool rows = profile_features(profile, c->op) & SORTFUZZ_ROW_LENGTHS;
    int64_t count = rows ? case_rows(c) : c->segments.count;
    if (!rows && !c->segments.present)
        return;
    bool packed = !rows && profile->packed_segments;
    place(plan, ARRAY_BEGINS, index_size, count + packed, 0);
    if (!packed)
        place(plan, ARRAY_ENDS, index_size, count, 0);
    if (rows)
        place(plan, ARRAY_LENGTHS, index_size, count, 0);
}

Plan plan_of(const Case *c, const Profile *profile) {
    Plan plan = {.alignment = profile->alignment};
    int key_size = case_type(c)->size, index_size = profile->narrow_indices ? 4 : 8;
    Reach reach = case_result_is_compact(c) ? (Reach){0, case_rows(c) * op_kept(c->op, c->k, 0)}
                                            : layout_reach(c, case_result_strides(c).of);
    /* A storage offset misaligns the results as it does the keys. */
    int64_t origin = case_lead(c) % 16 + reach.below, count = origin + reach.above;
    place(&plan, ARRAY_KEYS, key_size, case_storage_count(c), c->offset);
    place_bounds(&plan, c, profile, index_size);
    if (op_moves_values(c->op))
        place(&plan, ARRAY_VALUES, c->value_size, count, origin);
    if (c->in_place) {
        plan.spans[ARRAY_SORTED] = plan.spans[ARRAY_KEYS];
        plan.spans[ARRAY_SORTED_VALUES] = plan.spans[ARRAY_VALUES];
    } else if (gives_keys(&profile->contract, c->op)) {
        place(&plan, ARRAY_SORTED, key_size, count, origin);
    }
    if (gives_indices(&profile->contract, c->op))
        place(&plan, ARRAY_INDICES, index_size, count, origin);
    if (op_moves_values(c->op) && !c->in_place)
        place(&plan, ARRAY_SORTED_VALUES, c->value_size, count, origin);
    return plan;
}

bool plan_fits(const Plan *plan, int64_t room) {
    const Span *values = &plan->spans[ARRAY_VALUES];
    return plan->size <= room &&
           (values->element_size != 4 || values->size / 4 <= INT64_C(1) << 32);
}

/* Each array has its own poison, so that a copy from one canary to another shows. */
uint64_t image_poison(Array array, int size) {
    /* A saved finding may depend on these. */
    static const uint64_t bytes[ARRAY_COUNT] = {0xa1, 0xa3, 0xa5, 0xaf, 0xa7, 0xa9, 0xab, 0xad};
    return bytes[array] * UINT64_C(0x0101010101010101) >> (64 - size * 8);
}

static void poison(const Plan *plan, uint8_t *image) {
    int64_t done = 0;
    for (int array = 0; array < ARRAY_COUNT; array++) {
        const Span *span = &plan->spans[array];
        if (span->at < done)
            continue;
        int64_t end = span->at + span->size;
        int64_t resume = array < ARRAY_SORTED ? end : span->at;
        int byte = (int)image_poison(array, 1);
        memset(image + done, byte, (size_t)(span->at - done));
        parallel_fill(image + resume, byte, end + CANARY_SIZE - resume);
        done = end + CANARY_SIZE;
    }
}

typedef struct Elements {
    const Case *c;
    uint8_t *data;
} Elements;

static int64_t find_odd_key(void *job, int64_t begin, int64_t end) {
    const Elements *keys = job;
    const Dtype *type = case_type(keys->c);
    for (int64_t i = begin; i < end; i++)
        if (key_is_nan_or_odd_bool(type, key_load(keys->data, type->size, i)))
            return i;
    return NOTHING_FOUND;
}

static uint32_t feature_of_keys(Elements keys) {
    if (!keys_may_be_odd(keys.c) ||
        parallel_least(find_odd_key, &keys, case_storage_count(keys.c)) == NOTHING_FOUND)
        return 0;
    return case_type(keys.c)->family == FAMILY_BOOL ? SORTFUZZ_ODD_BOOLS : SORTFUZZ_NAN;
}

static int64_t fill_values(void *job, int64_t begin, int64_t end) {
    const Elements values = *(const Elements *)job;
    int size = (int)values.c->value_size;
    for (int64_t i = begin; i < end; i++)
        key_store(values.data, size, i, value_at(i));
    return NOTHING_FOUND;
}

void bounds_fill(const Case *c, const Plan *plan, Array array, uint8_t *bounds) {
    int size = (int)plan->spans[array].element_size;
    int64_t count = plan->spans[array].size / size;
    Case along_axis = *c;
    along_axis.axis = 0;
    LineWalk walk = lines_of(&along_axis);
    for (int64_t i = 0; i < count; i++) {
        /* The last of packed offsets is the end of the keys. */
        RowRange range = !c->segments.present ? case_row_range(c, i)
                         : lines_next(&walk)  ? (RowRange){walk.line.begin, walk.line.length}
                                              : (RowRange){c->shape[0], 0};
        int64_t bound =
            (array == ARRAY_LENGTHS ? 0 : range.start) + (array == ARRAY_BEGINS ? 0 : range.length);
        key_store(bounds, size, i, (uint64_t)bound);
    }
}

uint32_t image_fill(const Case *c, const Plan *plan, uint8_t *image) {
    const Span *spans = plan->spans, *values = &spans[ARRAY_VALUES];
    poison(plan, image);
    keys_fill(c, image + spans[ARRAY_KEYS].at);
    for (Array array = ARRAY_BEGINS; array <= ARRAY_LENGTHS; array++)
        if (spans[array].element_size)
            bounds_fill(c, plan, array, image + spans[array].at);
    parallel_least(fill_values, &(Elements){c, image + values->at}, values->size / c->value_size);
    return feature_of_keys((Elements){c, image + spans[ARRAY_KEYS].at});
}

sortfuzz_call call_of(const Case *c, uint32_t features) {
    int key_size = case_type(c)->size;
    sortfuzz_call call = {
        .op = (uint32_t)c->op,
        .dtype = (uint32_t)c->dtype,
        .features = features,
        .key_size = (uint32_t)key_size,
        .rank = c->rank,
        .axis = (int32_t)c->axis,
        .count = case_count(c),
        .value_size = (uint32_t)c->value_size,
        .threads = (uint32_t)c->threads,
        .begin_bit = (int32_t)c->low_bits_ignored,
        .end_bit = key_size * 8 - (int32_t)c->high_bits_ignored,
        .segments = c->segments.present ? c->segments.count : 0,
        .k = case_given_k(c),
        .length = case_length(c),
        .lines = c->segments.present ? c->segments.count : case_rows(c),
    };
    size_t size = (size_t)c->rank * sizeof(int64_t);
    memcpy(call.shape, c->shape, size);
    memcpy(call.strides, c->strides, size);
    memcpy(call.out_strides, case_result_strides(c).of, size);
    return call;
}

#include "harness/case/image.h"

#include "harness/base/parallel.h"
#include "harness/case/keys.h"
#include "harness/case/layout.h"
#include "harness/case/lines.h"

const char *const ARRAY_NAMES[ARRAY_COUNT] = {"keys",   "begins",  "ends",         "values",
                                              "sorted", "indices", "sorted_values"};

enum { CANARY_SIZE = 64, ALIGNMENT = 256, POISON = 0xa1 };

static void place(Plan *plan, Array array, int64_t element_size, int64_t count, int64_t origin) {
    int64_t at = (plan->size + CANARY_SIZE + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    plan->spans[array] = (Span){at, count * element_size, at + origin * element_size, element_size};
    plan->size = at + count * element_size + CANARY_SIZE;
}

Plan plan_of(const Case *c) {
    Plan plan = {0};
    int key_size = case_type(c)->size;
    Reach reach = layout_reach(c, case_result_strides(c));
    /* A storage offset misaligns the results as it does the keys. */
    int64_t origin = case_lead(c) % 16 + reach.below, count = origin + reach.above;
    place(&plan, ARRAY_KEYS, key_size, case_storage_count(c), c->offset);
    if (c->segments.present) {
        place(&plan, ARRAY_BEGINS, 8, c->segments.count, 0);
        place(&plan, ARRAY_ENDS, 8, c->segments.count, 0);
    }
    if (op_moves_values(c->op))
        place(&plan, ARRAY_VALUES, c->value_size, count, origin);
    if (c->in_place) {
        plan.spans[ARRAY_SORTED] = plan.spans[ARRAY_KEYS];
        plan.spans[ARRAY_SORTED_VALUES] = plan.spans[ARRAY_VALUES];
    } else if (op_writes_keys(c->op)) {
        place(&plan, ARRAY_SORTED, key_size, count, origin);
    }
    if (op_writes_indices(c->op))
        place(&plan, ARRAY_INDICES, 8, count, origin);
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
    return (POISON + array * 2) * UINT64_C(0x0101010101010101) >> (64 - size * 8);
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

static uint32_t feature_of_keys(const Case *c, const uint8_t *storage) {
    const Dtype *type = case_type(c);
    int64_t count = keys_may_be_odd(c) ? case_storage_count(c) : 0;
    for (int64_t i = 0; i < count; i++)
        if (key_is_odd(type, key_load(storage, type->size, i)))
            return type->family == FAMILY_BOOL ? SORTFUZZ_ODD_BOOLS : SORTFUZZ_NAN;
    return 0;
}

static void fill_segments(const Case *c, uint8_t *begins, uint8_t *ends) {
    Case along_axis = *c;
    along_axis.axis = 0;
    for (LineWalk walk = lines_of(&along_axis); lines_next(&walk);) {
        key_store(begins, 8, walk.line.number, (uint64_t)walk.line.begin);
        key_store(ends, 8, walk.line.number, (uint64_t)(walk.line.begin + walk.line.length));
    }
}

uint32_t image_fill(const Case *c, const Plan *plan, uint8_t *image) {
    const Span *spans = plan->spans, *values = &spans[ARRAY_VALUES];
    poison(plan, image);
    keys_fill(c, image + spans[ARRAY_KEYS].at);
    if (c->segments.present)
        fill_segments(c, image + spans[ARRAY_BEGINS].at, image + spans[ARRAY_ENDS].at);
    for (int64_t i = 0, count = values->size / c->value_size; i < count; i++)
        key_store(image + values->at, (int)c->value_size, i, value_at(i));
    return feature_of_keys(c, image + spans[ARRAY_KEYS].at);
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
    };
    size_t size = (size_t)c->rank * sizeof(int64_t);
    memcpy(call.shape, c->shape, size);
    memcpy(call.strides, c->strides, size);
    memcpy(call.out_strides, case_result_strides(c), size);
    return call;
}

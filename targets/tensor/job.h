/* One call as the kernels see it, and every read and write of the caller's arrays. */
#ifndef TENSOR_JOB_H
#define TENSOR_JOB_H

#include "key.h"
#include "layout.h"

/* Small enough to pass to a kernel by value. An array that the op lacks is NULL. */
typedef struct {
    Order order;
    Layout layout;
    uint32_t key_size;
    uint32_t value_size;
    const void *keys;
    const void *values;
    void *sorted;
    void *sorted_values;
    int64_t *indices;
} Job;

/* A key and its value as raw bits: a rank forgets NaN payloads and the sign of zero. */
typedef struct {
    uint64_t key;
    uint64_t value;
} Element;

PORTABLE uint64_t load(const void *array, int64_t at, uint32_t size) {
    switch (size) {
    case 1: return ((const uint8_t *)array)[at];
    case 2: return ((const uint16_t *)array)[at];
    case 4: return ((const uint32_t *)array)[at];
    default: return ((const uint64_t *)array)[at];
    }
}

PORTABLE void store(void *array, int64_t at, uint32_t size, uint64_t bits) {
    switch (size) {
    case 1: ((uint8_t *)array)[at] = (uint8_t)bits; break;
    case 2: ((uint16_t *)array)[at] = (uint16_t)bits; break;
    case 4: ((uint32_t *)array)[at] = (uint32_t)bits; break;
    default: ((uint64_t *)array)[at] = bits; break;
    }
}

PORTABLE uint64_t read_key(const Job *job, Line line, int64_t index) {
    return load(job->keys, line.offset + index * job->layout.axis.stride, job->key_size);
}

/* The values are laid out like the results, not like the keys. */
PORTABLE Element read_element(const Job *job, Line line, int64_t index) {
    Element element = {read_key(job, line, index), 0};
    int64_t value_at = line.out_offset + index * job->layout.axis.out_stride;
    if (job->values)
        element.value = load(job->values, value_at, job->value_size);
    return element;
}

/* Puts the element that came from `index` at `place` in the result. The result may be the input,
 * so the whole line must have been read by now. */
PORTABLE void write_element(const Job *job, Line line, int64_t place, Element element,
                            int64_t index) {
    int64_t at = line.out_offset + place * job->layout.axis.out_stride;
    if (job->sorted)
        store(job->sorted, at, job->key_size, element.key);
    if (job->sorted_values)
        store(job->sorted_values, at, job->value_size, element.value);
    if (job->indices)
        job->indices[at] = index;
}

static inline Job job_of(const sortfuzz_call *call) {
    bool pairs = call->op == SORTFUZZ_PAIRS;
    bool indexed = call->op == SORTFUZZ_ARGSORT || call->op == SORTFUZZ_BOTH;
    Job job;
    job.order = order_of(call);
    job.layout = layout_of(call);
    job.key_size = call->key_size;
    job.value_size = call->value_size;
    job.keys = call->keys;
    job.values = pairs ? call->values : NULL;
    job.sorted = call->op != SORTFUZZ_ARGSORT ? call->sorted : NULL;
    job.sorted_values = pairs ? call->sorted_values : NULL;
    job.indices = indexed ? call->indices : NULL;
    return job;
}

static inline bool has_work(const Job *job) {
    return job->layout.longest > 0 && job->layout.lines > 0;
}

#endif

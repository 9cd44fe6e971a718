/* planted.zero-stride: the stable sort measures its range with an iterator whose distance divides
 * by the stride, which is 0 along an expanded axis. The unstable sort is given a length.
 * After https://github.com/pytorch/pytorch/issues/91420 */
#include "declare.h"
#include "item.h"
#include "job.h"
#include <stdlib.h>
#include <string.h>

typedef struct {
    int64_t at; /* elements from the first key of the tensor */
    int64_t stride;
} Iterator;

static Iterator advance(Iterator iterator, int64_t steps) {
    iterator.at += steps * iterator.stride;
    return iterator;
}

/* Inlined, the division would cancel against the product in advance(). */
__attribute__((noinline)) static int64_t distance(Iterator first, Iterator last) {
    return (last.at - first.at) / first.stride;
}

/* Sorts the keys in [first, last), the first of which has `index` in its line, into `items`. */
static void stable_sort(const Job *job, Iterator first, Iterator last, int64_t index, Item *items,
                        Item *spare) {
    int64_t count = distance(first, last);
    if (count == 1) {
        items[0] = item_of(&job->order, load(job->keys, first.at, job->key_size), index);
        return;
    }
    int64_t half = power_of_two((int)count) / 2;
    Iterator middle = advance(first, half);
    stable_sort(job, first, middle, index, items, spare);
    stable_sort(job, middle, last, index + half, items + half, spare);
    merge_span(items, spare, count, half, 0, count);
    memcpy(items, spare, count * sizeof *items);
}

static int compare_ranks(const void *left, const void *right) {
    const Item *a = left;
    const Item *b = right;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static void unstable_sort(const Job *job, Line line, Item *items) {
    for (int64_t i = 0; i < line.length; i++)
        items[i] = item_of(&job->order, read_key(job, line, i), i);
    qsort(items, line.length, sizeof *items, compare_ranks);
}

static int32_t sort(sortfuzz_call *call) {
    if (!axis_in_range(call))
        return sortfuzz_fail(call, SORTFUZZ_ERROR, "axis out of range");
    Job job = job_of(call);
    if (!has_work(&job))
        return SORTFUZZ_OK;
    Item *items = call->scratch(call, 2 * job.layout.longest * sizeof *items);
    if (!items)
        return sortfuzz_fail(call, SORTFUZZ_UNSUPPORTED, "out of scratch");

    for (int64_t number = 0; number < job.layout.lines; number++) {
        Line line = line_at(&job.layout, number);
        Iterator first = {line.offset, job.layout.axis.stride};
        if (call->features & SORTFUZZ_STABLE)
            stable_sort(&job, first, advance(first, line.length), 0, items, items + line.length);
        else
            unstable_sort(&job, line, items);
        for (int64_t i = 0; i < line.length; i++)
            write_element(&job, line, i, read_element(&job, line, items[i].index), items[i].index);
    }
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    declare_tensor_sort(target);
    target->accepts &= ~(SORTFUZZ_IN_PLACE | SORTFUZZ_SEGMENTS);
    target->max_count = 1 << 30;
    target->sort = sort;
}

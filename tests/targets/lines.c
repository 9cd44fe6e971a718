/* A sort of int32 rows or segments, with slips that go by the number of lines. The variable SLIP
 * names one. */
#include "sortfuzz/target.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LINES = 999 };

static int slips(const char *name) {
    const char *slip = getenv("SLIP");
    return slip && strstr(slip, name);
}

static int ascending(const void *first, const void *second) {
    int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
    return (a > b) - (a < b);
}

static int32_t sort(sortfuzz_call *call) {
    int segmented = (call->features & SORTFUZZ_SEGMENTS) != 0;
    if (call->count == 0)
        return SORTFUZZ_OK;
    int64_t length = call->shape[call->rank - 1];
    int64_t lines = segmented ? call->segments : call->count / length;
    if ((slips("many") && lines > MOST_LINES) || (slips("single") && lines == 1 && length == 1))
        return sortfuzz_fail(call, SORTFUZZ_ERROR, "bad launch");
    int fails_on_empty = slips("empty"), starts_at_0 = slips("late");
    int64_t sorted_lines = slips("unsorted") ? MOST_LINES : lines;
    for (int64_t line = 0; line < lines; line++) {
        int64_t begin = segmented ? call->begins[line] : line * length;
        int64_t end = segmented ? call->ends[line] : begin + length;
        if (begin == end && fails_on_empty)
            return sortfuzz_fail(call, SORTFUZZ_ERROR, "bad launch");
        begin = line == 0 && starts_at_0 ? 0 : begin;
        int32_t *sorted = (int32_t *)call->sorted + begin;
        memcpy(sorted, (const int32_t *)call->keys + begin, (size_t)(end - begin) * sizeof *sorted);
        if (line < sorted_lines)
            qsort(sorted, (size_t)(end - begin), sizeof *sorted, ascending);
    }
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->accepts = SORTFUZZ_BATCHED | SORTFUZZ_SEGMENTS;
    /* The slip fails every call of this size, so it does not matter how they would be sorted. */
    target->accepts |= slips("single") ? SORTFUZZ_INNER_AXIS : 0;
    target->sort = sort;
}

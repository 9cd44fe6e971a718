/* A segmented sort that aborts unless it gets just what it declares. */
#include <sortfuzz/target.h>

#include <stdlib.h>
#include <string.h>

enum { ALIGNMENT = 64, BLOCKS = 40 };

static int compare(const void *a, const void *b) {
    return (*(const int32_t *)a > *(const int32_t *)b) -
           (*(const int32_t *)a < *(const int32_t *)b);
}

static int32_t sort(sortfuzz_call *call) {
    const int32_t *offsets = call->begins32;
    if ((uintptr_t)call->keys % ALIGNMENT || (uintptr_t)call->sorted % ALIGNMENT ||
        call->ends32 != offsets + 1 || offsets[0] || offsets[call->segments] != call->count)
        abort();
    for (int i = 0; i < BLOCKS; i++) {
        char *block = call->scratch(call, 100);
        if (!block)
            return SORTFUZZ_ERROR;
        memset(block, 0, 100 + (i == BLOCKS - 1 && getenv("OVERRUN")));
    }
    int32_t *sorted = memcpy(call->sorted, call->keys, (size_t)call->count * sizeof *sorted);
    for (int64_t i = 0; i < call->segments - (getenv("SKIP_LAST") != NULL); i++)
        qsort(sorted + offsets[i], (size_t)(offsets[i + 1] - offsets[i]), sizeof *sorted, compare);
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->needs = SORTFUZZ_SEGMENTS;
    target->packed_segments = 1;
    target->index_size = 4;
    target->alignment = ALIGNMENT;
    target->sort = sort;
}

/* What both forms of the example top-k accept. */
#ifndef TOPK_DECLARE_H
#define TOPK_DECLARE_H

#include <sortfuzz/target.h>

static inline void declare(sortfuzz_target *target) {
    target->library = "the example top-k";
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_FLOAT32);
    target->ops = target->indices_only = SORTFUZZ_BIT(SORTFUZZ_TOPK_UNSORTED);
    target->index_size = 4;
    target->accepts = SORTFUZZ_DESCENDING | SORTFUZZ_BATCHED | SORTFUZZ_NAN | SORTFUZZ_ROW_STARTS |
                      SORTFUZZ_SHORT_ROWS;
    target->padding = -1;
    target->lines.min = target->k.min = 1;
    target->lines.max = INT32_MAX;
    target->k.max = 1024;
}

#endif

/* What both forms of the tensor sort accept and promise. */
#ifndef TENSOR_DECLARE_H
#define TENSOR_DECLARE_H

#include <sortfuzz/target.h>

static inline void declare_tensor_sort(sortfuzz_target *target) {
    target->library = "sortfuzz tensor sort";
    target->dtypes = SORTFUZZ_ALL_DTYPES;
    target->ops = SORTFUZZ_ALL_OPS;
    target->accepts = SORTFUZZ_ALL_FEATURES;
    target->scratch_alignment = sizeof(uint64_t);
    target->contract.order_source =
        "targets/tensor/key.h, key_rank: NaNs are equal and greatest, and -0 equals +0";
    target->contract.stability_source =
        "targets/tensor/item.h, precedes: the index breaks ties, in both directions";
    target->contract.memory_source =
        "targets/tensor/job.h, write_element: only the results' lines are written";
}

#endif

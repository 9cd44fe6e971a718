// sortfuzz run vqsort.cpp --cflags '-lhwy_contrib -lhwy'
#include <hwy/contrib/sort/vqsort.h>
#include <sortfuzz/target.h>

static const auto sort = [](sortfuzz_call *call, auto *keys) {
    if (call->op == SORTFUZZ_PARTITION)
        hwy::VQSelect(keys, call->count, call->k, hwy::SortAscending());
    else if (call->features & SORTFUZZ_DESCENDING)
        hwy::VQSort(keys, call->count, hwy::SortDescending());
    else
        hwy::VQSort(keys, call->count, hwy::SortAscending());
    return SORTFUZZ_OK;
};

SORTFUZZ_TARGET(target) {
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT) | SORTFUZZ_BIT(SORTFUZZ_PARTITION);
    target->needs = SORTFUZZ_IN_PLACE;
    target->accepts = SORTFUZZ_DESCENDING | SORTFUZZ_NAN;
    target->contract.nan_order = SORTFUZZ_NAN_LAST;
    target->contract.terms = SORTFUZZ_MAY_REWRITE_NAN | SORTFUZZ_MAY_REWRITE_ZERO;
    sortfuzz_for_keys<int16_t, uint32_t, int64_t, float, double>(target, sort);
}

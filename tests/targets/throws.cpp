// A sort in C++ that throws on a single key.
#include "sortfuzz/target.h"

#include <algorithm>
#include <stdexcept>

static int32_t sort(sortfuzz_call *call) {
    if (call->count == 1)
        throw std::length_error("one key is too few");
    auto *keys = static_cast<const int32_t *>(call->keys);
    auto *sorted = static_cast<int32_t *>(call->sorted);
    std::sort(sorted, std::copy(keys, keys + call->count, sorted));
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->sort = sort;
}

// A sortfuzz target. Put your sort in the place of my_sort, and say below what it accepts.
#include <sortfuzz/target.h>

#include <algorithm>

static void my_sort(int32_t *first, int32_t *last) {
    std::make_heap(first, last);
    std::sort_heap(first, last);
}

// Pass empty and odd inputs straight on: a guard here would hide bugs.
static int32_t sort(sortfuzz_call *call) {
    auto *sorted = static_cast<int32_t *>(call->sorted);
    std::copy_n(static_cast<const int32_t *>(call->keys), call->count, sorted);
    my_sort(sorted, sorted + call->count);
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    target->library = "my_sort 1.0";
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->accepts = 0; // or SORTFUZZ_DESCENDING | SORTFUZZ_IN_PLACE | ...
    target->sort = sort;
}

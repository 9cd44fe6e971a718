/* A sortfuzz target. Put your sort in the place of my_sort, and say below what it accepts. */
#include <sortfuzz/target.h>

static void my_sort(const int32_t *keys, int32_t *sorted, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        int64_t at = i;
        for (; at > 0 && sorted[at - 1] > keys[i]; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = keys[i];
    }
}

/* Pass empty and odd inputs straight on: a guard here would hide bugs. */
static int32_t sort(sortfuzz_call *call) {
    my_sort(call->keys, call->sorted, call->count);
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    target->library = "my_sort 1.0";
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->accepts = 0;      /* or SORTFUZZ_DESCENDING | SORTFUZZ_IN_PLACE | ... */
    target->max_count = 2000; /* this sort is quadratic; 0 means no limit */
    target->sort = sort;
}

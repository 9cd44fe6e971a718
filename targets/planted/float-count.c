/* planted.float-count: a counting sort of bytes that takes the number of keys as a float, which is
 * exact only to 2^24. */
#include <sortfuzz/target.h>
#include <string.h>

static int32_t sort(sortfuzz_call *call) {
    const uint8_t *keys = call->keys;
    int64_t counts[256] = {0};
    int64_t count = (int64_t)(float)call->count;
    for (int64_t i = 0; i < count && i < call->count; i++)
        counts[keys[i]]++;
    uint8_t *next = call->sorted;
    for (int key = 0; key < 256; key++) {
        memset(next, key, counts[key]);
        next += counts[key];
    }
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    target->library = "sortfuzz counting sort";
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_UINT8);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->sort = sort;
}

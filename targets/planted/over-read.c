/* planted.over-read: a counting sort of bytes that looks at the next key before it checks that
 * there is one. The answer is right, so only a sanitizer can tell. */
#include <sortfuzz/target.h>
#include <string.h>

static int64_t end_of_run(const uint8_t *keys, int64_t begin, int64_t count) {
    int64_t end = begin + 1;
    while (keys[end] == keys[begin] && end < count)
        end++;
    return end;
}

static int32_t sort(sortfuzz_call *call) {
    const uint8_t *keys = call->keys;
    int64_t counts[256] = {0};
    for (int64_t begin = 0, end; begin < call->count; begin = end) {
        end = end_of_run(keys, begin, call->count);
        counts[keys[begin]] += end - begin;
    }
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

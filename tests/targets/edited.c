/* A sort in which `compare`'s tests make their edits. Each macro is a condition on the count n, the
 * keys k, whether the order is descending, and luck. */
#include <signal.h>
#include <sortfuzz/target.h>
#include <sys/random.h>

#ifndef WRONG
#define WRONG 0
#endif
#ifndef FAULTS
#define FAULTS 0
#endif
#ifndef REFUSES
#define REFUSES 0
#endif
#ifndef TIES_TURN
#define TIES_TURN 0
#endif
#ifndef ACCEPTS
#define ACCEPTS SORTFUZZ_DESCENDING
#endif
#define LUCK(percent) (draw() % 100 < (percent))

static inline unsigned draw(void) {
    unsigned value = 0;
    return getentropy(&value, sizeof value) == 0 ? value : 0;
}

static int32_t sort(sortfuzz_call *call) {
    const int32_t *k = call->keys;
    int64_t n = call->count, *order = call->indices;
    int descending = (call->features & SORTFUZZ_DESCENDING) != 0;
    if (REFUSES)
        return SORTFUZZ_UNSUPPORTED;
    if (FAULTS)
        raise(SIGSEGV);
    for (int64_t i = 0; i < n; i++) {
        int64_t at = i;
        for (; at > 0; at--) {
            int32_t before = k[order[at - 1]];
            if (before == k[i] ? !(TIES_TURN) : (before < k[i]) != descending)
                break;
            order[at] = order[at - 1];
        }
        order[at] = i;
    }
    if (n > 1 && (WRONG))
        order[0] = order[1];
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_ARGSORT);
    target->accepts = ACCEPTS;
    target->max_count = 200;
    target->sort = sort;
}

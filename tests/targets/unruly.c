/* A working sort of int32 that misbehaves in one way, named by the macro MISDEED. Most misdeeds
 * need a descending sort of at least 5 keys. */
#include "sortfuzz/target.h"

#include <assert.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    NONE,
    HANGS,
    EXITS,
    ASSERTS,
    SEGFAULTS,
    FLOODS,
    LEAKS,
    SCRIBBLES,
    FLAKY,
    ONCE,
    RACES,
    ERRS,
    MISSPEAKS,
    OVERRUNS_SCRATCH,
    WRAPS_SCRATCH,
    CHANGES_INPUT,
    COPIES_TOO_MUCH,
    WRONG_SHAPE,
    REFUSES,
    DIES_LOADING
};
static const int misdeed = MISDEED;

static int ascending(const void *first, const void *second) {
    int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
    return (a > b) - (a < b);
}

static int descending(const void *first, const void *second) {
    return ascending(second, first);
}

/* Fills the start of the slot that holds the result with junk. */
static void scribble(const sortfuzz_call *call) {
    char *slot = (char *)call->result - (uintptr_t)call->result % 4096;
    memset(slot, (int)call->count, (size_t)((char *)call->result - slot) - 300);
}

static int overlaps_another_call(void) {
    static _Atomic int inside;
    inside++;
    usleep(300);
    return inside-- > 1;
}

static int32_t overrun(char *scratch) {
    if (scratch)
        scratch[10] = 0;
    return scratch ? SORTFUZZ_OK : SORTFUZZ_ERROR;
}

static int32_t misbehave(sortfuzz_call *call) {
    static _Atomic unsigned calls;
    static void *volatile leaked;
    static int *volatile nowhere;
    switch (misdeed) {
    case HANGS: return pause();
    case EXITS: exit(0);
    case ASSERTS: assert(call->count < 5); break;
    case SEGFAULTS: return *nowhere; /* NOLINT(clang-analyzer-core.NullDereference) */
    case FLOODS: printf("%100000d\n", 1), fprintf(stderr, "%100000d\n", 2); break;
    case LEAKS: leaked = malloc(1 << 22), memset(leaked, 1, 1 << 22); break;
    case SCRIBBLES: scribble(call); break;
    case FLAKY: *(int32_t *)call->sorted ^= ++calls % 3 == 0; break;
    case ONCE: *(int32_t *)call->sorted ^= unlink("fail-once") == 0; break;
    case RACES: *(int32_t *)call->sorted ^= overlaps_another_call(); break;
    case ERRS:
        return sortfuzz_fail(call, SORTFUZZ_ERROR, "<b>`x`</b> */ $(touch pwned)\n# \033[2J\xff\\");
    case MISSPEAKS: return 103;
    case OVERRUNS_SCRATCH: return overrun(call->scratch(call, 10));
    case WRAPS_SCRATCH: return call->scratch(call, (uint64_t)-8) ? SORTFUZZ_OK : SORTFUZZ_ERROR;
    case CHANGES_INPUT: ((int32_t *)call->keys)[4] ^= 1; break;
    case COPIES_TOO_MUCH:
        ((int32_t *)call->sorted)[call->count] = ((int32_t *)call->keys)[call->count];
        break;
    case WRONG_SHAPE: call->result->shape[0]++; break;
    default: break;
    }
    return SORTFUZZ_OK;
}

static int32_t sort(sortfuzz_call *call) {
    if (misdeed == REFUSES)
        return SORTFUZZ_UNSUPPORTED;
    int down = (call->features & SORTFUZZ_DESCENDING) != 0;
    memcpy(call->sorted, call->keys, (size_t)call->count * sizeof(int32_t));
    qsort(call->sorted, (size_t)call->count, sizeof(int32_t), down ? descending : ascending);
    return down && call->count >= 5 ? misbehave(call) : SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    if (misdeed == DIES_LOADING)
        abort();
    target->library = getenv("UNRULY_VERSION");
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->accepts = SORTFUZZ_DESCENDING;
    target->max_count = 5000;
    target->sort = sort;
}

/* A sort of int32 whose faults are set in the environment, so that one build serves for a bug, its
 * fix and its return. Each variable is the fewest keys at which its fault shows. */
#include "sortfuzz/target.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

static int64_t dial(const char *name, int64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoll(text, NULL, 10) : otherwise;
}

#ifndef PREFIX
#define PREFIX ""
#endif
#define DIAL(name, otherwise) dial(PREFIX name, otherwise)
#define SHOWS(name)                                                                                \
    (call->count >= DIAL(name, INT64_MAX) && call->count <= DIAL(name "_TO", INT64_MAX))

static int ascending(const void *first, const void *second) {
    int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
    return (a > b) - (a < b);
}

static int32_t sort(sortfuzz_call *call) {
    int32_t *sorted = call->sorted;
    if (SHOWS("DECLINES"))
        return SORTFUZZ_UNSUPPORTED;
    if (SHOWS("SEGFAULTS"))
        raise(SIGSEGV);
    if (SHOWS("KILLED"))
        raise(SIGKILL);
    while (SHOWS("HANGS"))
        pause();
    if (SHOWS("SLOW"))
        usleep((useconds_t)DIAL("SLOW_MS", 0) * 1000);
    memcpy(sorted, call->keys, (size_t)call->count * sizeof *sorted);
    qsort(sorted, (size_t)call->count, sizeof *sorted, ascending);

    if (SHOWS("WRONG") && random() % DIAL("ONE_IN", 1) == 0)
        sorted[call->count - 1] ^= 1;
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    /* As on a GPU in exclusive-process mode, a second process cannot start. */
    const char *lock = getenv("LOCK");
    if (lock && flock(open(lock, O_RDONLY), LOCK_EX | LOCK_NB) != 0)
        _exit(1);
    target->library = getenv("VERSION");
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->max_count = DIAL("MAX_COUNT", 0);
    target->sort = sort;
}

#include "harness/base/parallel.h"

#include "harness/base/process.h"

#include <pthread.h>

enum { MAX_WORKERS = 64, PIECES_EACH = 8 };

typedef struct Spread {
    Stretch *stretch;
    void *job;
    int64_t count;
    int64_t piece;
    _Atomic int64_t next;
    _Atomic int64_t least;
} Spread;

/* A stretch may itself have a huge array, but the cores are taken by then. */
static _Thread_local bool spreading;

static void *work(void *argument) {
    Spread *spread = argument;
    spreading = true;
    for (int64_t begin; (begin = atomic_fetch_add(&spread->next, spread->piece)) < spread->count;) {
        int64_t found =
            spread->stretch(spread->job, begin, min_of(begin + spread->piece, spread->count));
        int64_t least = spread->least;
        while (found < least && !atomic_compare_exchange_weak(&spread->least, &least, found)) {
        }
    }
    spreading = false;
    return NULL;
}

int64_t parallel_spread(Stretch *stretch, void *job, int64_t count) {
    int workers = spreading ? 1 : (int)min_of(core_count(), MAX_WORKERS), started = 0;
    if (workers == 1)
        return stretch(job, 0, count);
    Spread spread = {stretch, job, count, count / (workers * PIECES_EACH) + 1, 0, NOTHING_FOUND};
    pthread_t threads[MAX_WORKERS];
    while (started < workers - 1 && pthread_create(&threads[started], NULL, work, &spread) == 0)
        started++;
    work(&spread);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    return spread.least;
}

typedef struct Blocks {
    uint8_t *to;
    const uint8_t *first, *second;
    int byte;
} Blocks;

static int64_t copy_stretch(void *job, int64_t begin, int64_t end) {
    const Blocks *blocks = job;
    memcpy(blocks->to + begin, blocks->first + begin, (size_t)(end - begin));
    return NOTHING_FOUND;
}

static int64_t fill_stretch(void *job, int64_t begin, int64_t end) {
    const Blocks *blocks = job;
    memset(blocks->to + begin, blocks->byte, (size_t)(end - begin));
    return NOTHING_FOUND;
}

static int64_t compare_stretch(void *job, int64_t begin, int64_t end) {
    const Blocks *blocks = job;
    if (!memcmp(blocks->first + begin, blocks->second + begin, (size_t)(end - begin)))
        return NOTHING_FOUND;
    /* A target that is still running may have put the byte back. */
    while (begin < end - 1 && blocks->first[begin] == blocks->second[begin])
        begin++;
    return begin;
}

void parallel_copy(void *to, const void *from, int64_t size) {
    parallel_least(copy_stretch, &(Blocks){.to = to, .first = from}, size);
}

void parallel_fill(void *to, int byte, int64_t size) {
    parallel_least(fill_stretch, &(Blocks){.to = to, .byte = byte}, size);
}

int64_t parallel_compare(const void *first, const void *second, int64_t size) {
    return parallel_least(compare_stretch, &(Blocks){.first = first, .second = second}, size);
}

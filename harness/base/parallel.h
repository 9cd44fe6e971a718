/* Spreads the work on a huge array over the cores that this thread may use. */
#ifndef SORTFUZZ_PARALLEL_H
#define SORTFUZZ_PARALLEL_H

#include "harness/base/base.h"

/* Less work than this, in elements or bytes, stays on the calling thread. */
enum { PARALLEL_WORK = 1 << 22 };

#define NOTHING_FOUND INT64_MAX

/* Works on [begin, end), and returns what it found there, as a rule a position. */
typedef int64_t Stretch(void *job, int64_t begin, int64_t end);

int64_t parallel_spread(Stretch *stretch, void *job, int64_t count);

/* Covers [0, count) with stretches, and returns the least that any of them found. */
static inline int64_t parallel_least(Stretch *stretch, void *job, int64_t count) {
    return count < PARALLEL_WORK ? stretch(job, 0, count) : parallel_spread(stretch, job, count);
}

void parallel_copy(void *to, const void *from, int64_t size);
void parallel_fill(void *to, int byte, int64_t size);

/* The first byte in which they differ, or NOTHING_FOUND. */
int64_t parallel_compare(const void *first, const void *second, int64_t size);

#endif

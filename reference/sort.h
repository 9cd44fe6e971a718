/* The reference: a stable scalar sort of ranks. */
#ifndef SORTFUZZ_SORT_H
#define SORTFUZZ_SORT_H

#include <stdint.h>

typedef struct Ranked {
    uint64_t rank;
    int64_t source; /* where the key was in its line */
} Ranked;

/* Both arrays hold `count` items. Returns the one that has the result. */
Ranked *reference_sort(Ranked *items, Ranked *spare, int64_t count);

#endif

/* Pages of its own for each array and scratch block of a call, between unmapped ones. */
#ifndef SORTFUZZ_GUARD_PAGES_H
#define SORTFUZZ_GUARD_PAGES_H

#include "harness/executor/device/device.h"

/* Where a buffer lies in its pages. */
typedef enum GuardSide { GUARD_AT_END, GUARD_AT_START, GUARD_IN_MIDDLE } GuardSide;

typedef struct Move {
    uint8_t *home; /* where the device staged an array */
    uint8_t *guarded;
    size_t size;
} Move;

/* Pages are slow to map, so all but large ones are kept from call to call. */
typedef struct GuardPages {
    const DeviceOps *ops;
    void *stream;
    GuardSide side;
    Pages pages[ARRAY_COUNT + MAX_SCRATCH_BLOCKS];
    int used;
    int most_used; /* since the last trim */
    Move moves[ARRAY_COUNT];
    int move_count;
} GuardPages;

/* Points `arrays` into guarded pages, which hold nothing yet. False if out of memory. */
bool guard_pages_assign(GuardPages *guard_pages, GuardSide side, const Plan *plan, uint8_t **arrays,
                        void *stream);

/* Each is queued on the stream. The first sets the guarded arrays to 0. */
void guard_pages_clear(const GuardPages *guard_pages);
void guard_pages_load(const GuardPages *guard_pages);
void guard_pages_unload(const GuardPages *guard_pages);

/* As near to its side as the alignment allows. NULL if out of memory. */
void *guard_pages_scratch(GuardPages *guard_pages, uint64_t bytes, size_t alignment);

/* Gives large guarded pages back, once their stream is idle. */
void guard_pages_trim(GuardPages *guard_pages);

#endif

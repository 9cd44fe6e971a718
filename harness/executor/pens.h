/* Pens: pages of its own for each array and scratch block of a call, between unmapped ones. */
#ifndef SORTFUZZ_PENS_H
#define SORTFUZZ_PENS_H

#include "harness/executor/device.h"

/* Where a buffer lies in its pen. */
typedef enum PenSide { PEN_END, PEN_START, PEN_MIDDLE } PenSide;

typedef struct Move {
    uint8_t *home; /* where the device staged an array */
    uint8_t *penned;
    size_t size;
} Move;

/* Pages are slow to map, so all but large ones are kept from call to call. */
typedef struct Pens {
    const Rig *rig;
    void *stream;
    PenSide side;
    Pages pages[ARRAY_COUNT + MAX_SCRATCH_BLOCKS];
    int used;
    Move moves[ARRAY_COUNT];
    int move_count;
} Pens;

/* Points `arrays` into pens, which hold nothing yet. False if out of memory. */
bool pens_assign(Pens *pens, PenSide side, const Plan *plan, uint8_t **arrays, void *stream);

/* Each is queued on the stream. The first sets the penned arrays to 0. */
void pens_clear(const Pens *pens);
void pens_load(const Pens *pens);
void pens_unload(const Pens *pens);

/* As near to its side as the alignment allows. NULL if out of memory. */
void *pens_scratch(Pens *pens, uint64_t bytes, size_t alignment);

/* Gives large pens back, once their stream is idle. */
void pens_trim(Pens *pens);

#endif

/* A thread that wakes lanes on behalf of another. To wake a sleeping core takes some microseconds,
 * which the one thread that serves every lane cannot spare. */
#ifndef SORTFUZZ_WAKER_H
#define SORTFUZZ_WAKER_H

#include "harness/executor/slot.h"

typedef struct Waker {
    const SlotView *views;
    _Atomic uint64_t answered; /* a bit for each lane that has yet to be woken */
    _Atomic uint32_t doorbell;
} Waker;

/* The thread lasts as long as the process. */
bool waker_start(Waker *waker, const SlotView *views, Error *error);

/* As slot_answer, for each lane whose bit is set. */
void waker_answer(Waker *waker, const Request *requests, uint64_t lanes);

#endif

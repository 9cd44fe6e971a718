/* A thread that wakes lanes on behalf of another. To wake a sleeping core takes some microseconds,
 * which the one thread that serves every lane cannot spare. */
#ifndef SORTFUZZ_HERALD_H
#define SORTFUZZ_HERALD_H

#include "harness/executor/slot.h"

typedef struct Herald {
    const Berth *berths;
    _Atomic uint64_t answered; /* a bit for each lane that has yet to be woken */
    _Atomic uint32_t bell;
} Herald;

/* The thread lasts as long as the process. */
bool herald_start(Herald *herald, const Berth *berths, Error *error);

/* As slot_answer, for each lane whose bit is set. */
void herald_answer(Herald *herald, const Request *requests, uint64_t lanes);

#endif

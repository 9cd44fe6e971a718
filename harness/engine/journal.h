/* The journal: inputs in the order in which they came, the starting ones and then those with new
 * coverage. */
#ifndef SORTFUZZ_JOURNAL_H
#define SORTFUZZ_JOURNAL_H

#include "harness/base/base.h"

#include <stdatomic.h>

enum { JOURNAL_SIZE = 256 << 20 };

typedef struct Journal {
    _Atomic uint32_t next_seed;
    uint32_t seeds_end;
    _Atomic uint32_t end;
    _Alignas(4) uint8_t bytes[JOURNAL_SIZE];
} Journal;

/* Anyone may add at any time. An input is dropped once the journal is full. */
void journal_add(Journal *journal, Bytes input, int lane);

/* Moves *cursor past the next whole input, if there is one, and borrows it. */
bool journal_read(Journal *journal, uint32_t *cursor, Bytes *input, int *lane);

/* Hands each starting input to one caller. */
bool journal_take_seed(Journal *journal, Bytes *input);
uint64_t journal_seeds_left(Journal *journal);

#endif

/* A mutator with a board of its own, and no engine or target. */
#ifndef SORTFUZZ_RIG_H
#define SORTFUZZ_RIG_H

#include "tests/support.h"

#include "harness/case/input.h"
#include "harness/engine/mutator.h"
#include "harness/engine/solo.h"

#include <sys/mman.h>

typedef struct Rig {
    Board *board;
    Mutator *mutator;
    Bytes pool[8]; /* recent inputs, which stand in for an engine's corpus */
    uint64_t turn;
} Rig;

static inline Rig rig_open(Profile profile, uint64_t seed) {
    Error error;
    Board *board = solo_board(&profile, &error);
    assert_non_null(board);
    return (Rig){.board = board, .mutator = mutator_create(board, 0, seed)};
}

static inline Case next_case(Rig *rig) {
    uint64_t dice = mix(rig->turn++);
    Bytes *slot = &rig->pool[dice % 8];
    Bytes child = mutator_next(rig->mutator, *slot, rig->pool[dice / 8 % 8], MAX_ENGINE_INPUT);
    bytes_free(slot);
    *slot = bytes_copy(child.data, child.size);
    return input_case(*slot);
}

static inline void rig_free(Rig *rig) {
    for (size_t i = 0; i < COUNT_OF(rig->pool); i++)
        bytes_free(&rig->pool[i]);
    free(rig->mutator);
    munmap(rig->board, sizeof(Board));
}

#endif

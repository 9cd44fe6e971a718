/* The tape: how a comparison gives two versions the same cases. Each lane of the leading version
 * writes what it ran on a reel, the same lane of the following version plays that back, and the
 * sortfuzz process reads what came of each case on both. */
#ifndef SORTFUZZ_TAPE_H
#define SORTFUZZ_TAPE_H

#include "harness/engine/board.h"
#include "harness/executor/digest.h"

#define TAPE_FD (FIRST_SHARED_FD + 2)

enum { REEL_SIZE = 8 << 20 };

typedef struct Take {
    uint32_t size;
    Digest leader;
    Digest follower;
    uint8_t input[];
} Take;

/* A ring. Each cursor has one writer, and may wrap. A take that starts near the end hangs over. */
typedef struct Reel {
    _Alignas(64) _Atomic uint32_t written;
    _Atomic uint32_t played;
    _Atomic uint32_t read;
    _Alignas(Take) uint8_t bytes[REEL_SIZE + sizeof(Take) + MAX_ENGINE_INPUT];
} Reel;

typedef struct Tape {
    Reel reels[MAX_LANES];
} Tape;

Take *reel_at(Reel *reel, uint32_t cursor);

/* How far a take moves a cursor. */
uint32_t take_length(const Take *take);

static inline Bytes take_input(Take *take) {
    return (Bytes){take->input, take->size};
}

/* A lane's own reel, in a process that the sortfuzz process started. NULL on error. */
Reel *reel_attach(int lane, Error *error);

/* Notes what came of a lane's case. False if the lanes must stop so that it is judged at once: a
 * failure goes on the tape only if it is cheap, and then, for the leader, only a `known` one.
 * `caller` is NULL if the case was not accepted. */
bool reel_note(Reel *reel, const Board *board, const Caller *caller, const Lane *lane,
               const Case *c, bool known);

#endif

#include "harness/engine/tape.h"

#include "harness/base/process.h"

Take *reel_at(Reel *reel, uint32_t cursor) {
    return (Take *)&reel->bytes[cursor % REEL_SIZE];
}

uint32_t take_length(const Take *take) {
    return (uint32_t)sizeof *take + (take->size + 3) / 4 * 4;
}

Reel *reel_attach(int lane, Error *error) {
    Tape *tape = shared_map(TAPE_FD, 0, sizeof(Tape), error);
    return tape ? &tape->reels[lane] : NULL;
}

static bool reel_write(Reel *reel, const Lane *lane, Digest digest) {
    Take head = {lane->input_size, .leader = digest};
    if (reel->written - reel->read + take_length(&head) > REEL_SIZE)
        return false;
    Take *take = reel_at(reel, reel->written);
    *take = head;
    memcpy(take->input, lane->input, take->size);
    reel->written += take_length(take);
    return true;
}

bool reel_note(Reel *reel, const Board *board, const Caller *caller, const Lane *lane,
               const Case *c, bool known) {
    const Verdict *verdict = &lane->verdict;
    bool failed = verdict_failed(verdict);
    if (verdict->kind == KIND_BROKEN || (failed && verdict->fatal))
        return false;
    Digest digest =
        caller ? digest_of(caller, c, verdict) : (Digest){true, .kind = KIND_UNSUPPORTED};
    if (board->role == ROLE_FOLLOWER) {
        reel_at(reel, reel->played)->follower = digest;
        return true;
    }
    /* A failure that is cheap here may be fatal to the follower. */
    if (failed && (!known || board_is_fatal(board, c)))
        return false;
    return reel_write(reel, lane, digest) || !failed;
}

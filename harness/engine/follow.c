/* What stands in the place of an engine for the following version in a comparison: it plays its
 * lane's reel. */
#include "harness/base/process.h"
#include "harness/case/input.h"
#include "harness/engine/entry.h"
#include "harness/engine/tape.h"

const bool ENGINE_WANTS_ONLY_NEWS = false;

uint8_t *engine_map(void) {
    static uint8_t unread[MAP_SIZE];
    return unread;
}

void engine_initialize(void) {}

int main(void) {
    int lane;
    Error error;
    const Board *board = runner_board(&lane);
    Reel *reel = reel_attach(lane, &error);
    if (!reel)
        engine_give_up(&error);
    for (;;) {
        while (reel->played == reel->written)
            word_wait(&reel->written, reel->played, 0.02);
        Take *take = reel_at(reel, reel->played);
        Case c = input_case(take_input(take));
        /* The sortfuzz process judges any of these that the leader failed. */
        if (!board_is_fatal(board, &c))
            runner_run(take_input(take), &c);
        reel->played += take_length(take);
    }
}

#include "harness/engine/solo.h"

Board *solo_board(const Profile *profile, Error *error) {
    int fd;
    Board *board = board_create(&fd, error);
    if (!board)
        return NULL;
    board->profile = *profile;
    board->setup = (Setup){.lanes = 1, .arena_size = FUZZ_ARENA_SIZE, .launches = true};
    board->feedback = true;
    const char *sizes = getenv("SORTFUZZ_SIZES");
    return !sizes || mix_parse(sizes, &board->mix, error) || fail_in(error, "SORTFUZZ_SIZES")
               ? board
               : NULL;
}

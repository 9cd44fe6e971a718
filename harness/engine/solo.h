/* The board of a plain binary, which has no sortfuzz process behind it. */
#ifndef SORTFUZZ_SOLO_H
#define SORTFUZZ_SOLO_H

#include "harness/engine/board.h"

/* SORTFUZZ_SIZES in the environment stands for the option --sizes. Returns NULL on error. */
Board *solo_board(const Profile *profile, Error *error);

#endif

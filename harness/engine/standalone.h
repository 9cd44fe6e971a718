/* The FuzzShared of a plain binary, which has no sortfuzz process behind it. */
#ifndef SORTFUZZ_STANDALONE_H
#define SORTFUZZ_STANDALONE_H

#include "harness/engine/fuzz_shared.h"

/* SORTFUZZ_SIZES in the environment stands for the option --sizes. Returns NULL on error. */
FuzzShared *fuzz_shared_standalone(const Profile *profile, Error *error);

#endif

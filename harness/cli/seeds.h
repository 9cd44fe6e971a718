/* The inputs that a target's turn starts from. */
#ifndef SORTFUZZ_SEEDS_H
#define SORTFUZZ_SEEDS_H

#include "harness/cli/options.h"

/* Everything at the path. */
bool seeds_add(BytesList *seeds, const char *path, Error *error);

/* Those for every target: all of --corpus, or else the shipped case files. */
bool seeds_add_common(BytesList *seeds, const Options *options, Error *error);

/* Those for one target: what is shipped for it, unless --corpus takes its place, and its corpus. */
bool seeds_add_own(BytesList *seeds, const Options *options, const char *target, const char *corpus,
                   Error *error);

#endif

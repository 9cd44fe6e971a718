/* The inputs that a target's turn starts from. */
#ifndef SORTFUZZ_SEEDS_H
#define SORTFUZZ_SEEDS_H

#include "harness/cli/options.h"

/* Everything at the path that an engine can take. */
bool seeds_add(BytesList *seeds, const char *path, Error *error);

/* Those for every target: all of --corpus, or else the shipped case files. */
bool seeds_add_common(BytesList *seeds, const Options *options, Error *error);

/* The distilled corpus that is shipped for one target, unless --corpus takes its place. */
bool seeds_add_shipped(BytesList *seeds, const Options *options, const char *target, Error *error);

#endif

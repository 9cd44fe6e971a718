/* Whether the two sides of a comparison turned out to be the same code. */
#ifndef SORTFUZZ_SAMENESS_H
#define SORTFUZZ_SAMENESS_H

#include "harness/cli/catalog.h"

/* Has the entry note what its processes load. It must come before the entry's probe. */
bool same_code_watch(Entry *entry, Error *error);

/* For two that were watched, once their executors are gone. Sets `why` if it returns true. */
bool same_code(const Entry *old, const Entry *new, Error *why);

#endif

/* Whether the two sides of a comparison turned out to be the same code. */
#ifndef SORTFUZZ_SAMENESS_H
#define SORTFUZZ_SAMENESS_H

#include "harness/catalog/catalog.h"

/* Has the entry note what its processes load. It must come before the entry's probe. */
bool same_code_watch(Entry *entry, Error *error);

typedef enum Sameness {
    CODE_DIFFERS,
    CODE_COMPILES_ALIKE, /* the compiler saw a change to the source, and it made no difference */
    CODE_IS_SAME         /* no change reached the compiler or the loader */
} Sameness;

/* For two that were watched, once their executors are gone. Sets `why` if they are the same. */
Sameness same_code(const Entry *old, const Entry *new, Error *why);

#endif

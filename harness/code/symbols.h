/* Makes a target's own definitions win over ours and libc's. */
#ifndef SORTFUZZ_SYMBOLS_H
#define SORTFUZZ_SYMBOLS_H

#include "harness/base/base.h"

/* As dlopen. The loader looks a name up in the program and its libraries first, so a target's own
 * `qsort` would be glibc's. Here, a name that the target or a library that it needs defines means
 * that definition, to all of them. `overrider` gets the path of one that takes a name from us,
 * which is the target only if no other does, or "". The first call must not race with another. NULL
 * on error. */
void *symbols_open(const char *path, const char **overrider, Error *error);

#endif

/* The files that a target's processes have loaded or read, over all their lives. */
#ifndef SORTFUZZ_LOADED_H
#define SORTFUZZ_LOADED_H

#include "harness/base/argv.h"

#include <sys/types.h>

typedef struct Loaded {
    int log; /* Python adds to it: python/reads.py has the format */
    Argv files;
    Argv settings; /* of the interpreter and its environment */
} Loaded;

/* NULL on error. */
Loaded *loaded_create(Error *error);
void loaded_free(Loaded *loaded);

/* Adds what a live process has mapped. */
void loaded_add_mapped(Loaded *loaded, pid_t pid);

/* Adds what is in the log. */
void loaded_collect(Loaded *loaded);

#endif

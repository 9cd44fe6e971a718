/* What goes into a build, as the compiler and the linker say. They are asked each time, since a new
 * file can hide an old one. */
#ifndef SORTFUZZ_INPUTS_H
#define SORTFUZZ_INPUTS_H

#include "harness/base/argv.h"
#include "harness/code/stamp.h"

/* A build of a shared library. `flags` follow the source, and may name more sources. */
typedef struct Toolchain {
    const Argv *compiler; /* with the flags that come before the source */
    const char *source;
    const Argv *flags;
    bool nvcc;
} Toolchain;

typedef struct Inputs {
    bool known;    /* if not, the stamps may miss a change, and prove nothing */
    Stamp exact;   /* the cache's key */
    Stamp times;   /* changes when a file is written, even if it is then put back */
    Stamp meaning; /* leaves out paths, comments, and what is in shared libraries */
    Stamp tokens;  /* of the sources and headers alone */
    Argv files;    /* in the order in which they were read */
} Inputs;

Inputs inputs_ask(const Toolchain *build);

/* For a file that the tools were not asked about. */
void inputs_add_file(Inputs *inputs, const char *path);

/* Whether none of the files has been written since. */
bool inputs_held_still(const Inputs *inputs);

void inputs_free(Inputs *inputs);

#endif

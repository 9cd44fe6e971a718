/* Compiles a target from its source, unless the cache has it. */
#ifndef SORTFUZZ_BUILD_H
#define SORTFUZZ_BUILD_H

#include "harness/base/argv.h"
#include "harness/code/inputs.h"
#include "harness/executor/executor.h"

typedef struct Build {
    const char *title; /* for the line that says what is being compiled */
    /* Paths from the root. They are compiled side by side, and include no header that the first
     * does not. */
    Argv units;
    Argv marked_units; /* those of its marked build, if it has one */
    Argv flags;        /* beyond our usual ones */
    Argv options;      /* that make sortfuzz build it again */
    bool resumable; /* nobody edits its inputs, so what a killed build has finished can be kept */
    Origin origin;
    Inputs inputs;   /* once it is built */
    char *own_title; /* where the title is not the user's word */
} Build;

bool build_is_cuda(const Build *build);

/* Sets the path of a file that has its name. The compiler's own words go to standard error.
 * Returns EXIT_CLEAN, EXIT_USAGE if the source does not compile, or EXIT_BROKEN. */
int build_target(Build *build, TargetFile *file, Error *error);

/* Compiles nothing, and does not wait for another process that does. */
bool build_is_cached(Build *build, const char *name, Path *library);

/* Builds it again in silence, with nothing in __FILE__ and __LINE__. That is only for comparing. */
bool build_without_places(const Build *build, Path *library);

/* Readies a file that was named by its source and these --cflags. It is not yet built. */
bool build_of_source(Build *build, TargetFile *file, const char *source, const Argv *flags,
                     Error *error);

/* Tells the file how it is made, in texts that the build owns. `source` may be NULL. */
void build_set_origin(Build *build, TargetFile *file, const char *source, const Argv *cflags);

/* Puts the title in the place of the cache's file, where an error starts with that. */
void build_blame_source(const Build *build, const TargetFile *file, Error *error);

void build_free(Build *build);

#endif

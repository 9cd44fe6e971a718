/* A nursery: a Python process that has imported a target's framework, and forks its executors. So
 * a crash costs a fork, and not an import. */
#ifndef SORTFUZZ_NURSERY_H
#define SORTFUZZ_NURSERY_H

#include "harness/base/file.h"
#include "harness/base/process.h"

typedef struct Nursery {
    Path python;
    int gpu;
    Process process;
    int socket;
    int log;     /* for the files that Python reads, or 0 */
    bool forked; /* at least once since it started */
} Nursery;

/* `python` is an interpreter, or the folder of an environment. Starts nothing. */
Nursery *nursery_create(const char *python, int gpu);

/* Starts its imports, unless it has, and does not wait for them. */
bool nursery_start(Nursery *nursery, const char *target, Error *error);

/* Starts an executor for the target on a hall, as a child of ours. */
bool nursery_fork(Nursery *nursery, const char *target, int hall, Process *child, Error *error);

/* It starts again if it is needed. */
void nursery_stop(Nursery *nursery);

#endif

/* A fork server: a Python process that has imported a target's framework, and forks its executors.
 * So a crash costs a fork, and not an import. */
#ifndef SORTFUZZ_FORK_SERVER_H
#define SORTFUZZ_FORK_SERVER_H

#include "harness/base/file.h"
#include "harness/base/process.h"

typedef struct ForkServer {
    Path python;
    int gpu;
    Process process;
    int socket;
    int log;                /* for the files that Python reads, or 0 */
    const Relocation *move; /* the target is to find the files of one tree in another; or NULL */
    bool forked;            /* at least once since it started */
} ForkServer;

/* `python` is an interpreter, or the folder of an environment. Starts nothing. */
ForkServer *fork_server_create(const char *python, int gpu);

/* Starts its imports, unless it has, and does not wait for them. */
bool fork_server_start(ForkServer *fork_server, const char *target, Error *error);

/* Starts an executor for the target on its shared memory, as a child of ours. */
bool fork_server_fork(ForkServer *fork_server, const char *target, int shared, Process *child,
                      Error *error);

/* It starts again if it is needed. */
void fork_server_stop(ForkServer *fork_server);

#endif

/* Preloaded, it fills the disk once a process has opened $ROOM files for writing. */
#include "harness/executor/symbol.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
__attribute__((visibility("default"))) FILE *fopen(const char *path, const char *mode) {
    static long opened;
    FILE *(*next)(const char *, const char *);
    const char *room = getenv("ROOM");
    if (!symbol_find(RTLD_NEXT, "fopen", &next) || !room)
        abort();
    bool full = mode[0] == 'w' && ++opened > strtol(room, NULL, 10);
    return next(full ? "/dev/full" : path, mode);
}

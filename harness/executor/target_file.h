/* A target as the sortfuzz process knows it, without loading it. */
#ifndef SORTFUZZ_TARGET_FILE_H
#define SORTFUZZ_TARGET_FILE_H

#include "harness/code/loaded.h"
#include "harness/executor/fork_server.h"
#include "harness/marks/table.h"

/* How sortfuzz compiled a target, so that its reports need not name the cache. */
typedef struct Origin {
    const char *source; /* the user's file, or NULL */
    char *flags;        /* for a compiler, as a shell takes them; NULL if we did not compile it */
    char *options;      /* likewise, for sortfuzz */
} Origin;

typedef struct TargetFile {
    Origin origin;
    char name[128];
    Path path;
    int reached_fd;          /* what its marked build has reached; 0 if it has none */
    int host_reached_fd;     /* likewise for a CPU target, while a diff is followed */
    bool dry;                /* to be run on the stand-in runtime */
    bool sanitized;          /* built with ASan, so it needs the executor that is too */
    ForkServer *fork_server; /* of a Python target, and otherwise NULL */
    /* The target or a library of its own, if that takes a name from libc, or "". A reproducer must
     * link it ahead of libc and libasan. */
    Path overrider;
    Loaded *loaded; /* where to note what its executors load, or NULL */
} TargetFile;

/* The name is the file's, less its ending, and is safe in a path and in a command. */
bool target_file_named(const char *path, TargetFile *file, Error *error);

/* Reads it whole, which must be done before it runs. */
bool target_file_inspect(TargetFile *file, Error *error);

static inline bool target_file_at(const char *path, TargetFile *file, Error *error) {
    return target_file_named(path, file, error) && target_file_inspect(file, error);
}

/* A target's lines, and what its executors have reached so far. */
typedef struct Reached {
    MarkTable table;
    uint8_t *counts; /* NULL if it has neither descriptor */
} Reached;

/* Close it in any case. */
bool reached_open(Reached *reached, const TargetFile *file, Error *error);
void reached_close(Reached *reached);

#endif

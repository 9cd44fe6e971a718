/* An executor process, as the sortfuzz process sees it. */
#ifndef SORTFUZZ_EXECUTOR_H
#define SORTFUZZ_EXECUTOR_H

#include "harness/executor/nursery.h"
#include "harness/executor/sanitizer.h"
#include "harness/executor/slot.h"
#include "harness/executor/verdict.h"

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
    int reached_fd;   /* what its marked build has reached; 0 if it has none */
    bool dry;         /* to be run on the stand-in runtime */
    bool sanitized;   /* built with ASan, so it needs the executor that is too */
    Nursery *nursery; /* of a Python target, and otherwise NULL */
} TargetFile;

/* The name is the file's, less its ending, and is safe in a path and in a command. */
bool target_file_named(const char *path, TargetFile *file, Error *error);

/* Reads it whole, which must be done before it runs. */
bool target_file_inspect(TargetFile *file, Error *error);

static inline bool target_file_at(const char *path, TargetFile *file, Error *error) {
    return target_file_named(path, file, error) && target_file_inspect(file, error);
}

typedef struct Executor {
    const TargetFile *file;
    Setup setup;
    int fd;
    Hall *hall;
    Process process;
    SanitizerLog log;
    Stage stage;
    Profile profile; /* these two are known once it is ready */
    char device[sizeof((Hall *)0)->device];
} Executor;

/* Makes the shared memory, which outlives any one process. */
bool executor_create(Executor *executor, const TargetFile *file, const Setup *setup, Error *error);
void executor_destroy(Executor *executor);

/* Replaces the process with a new one. It is usable after executor_await. */
bool executor_launch(Executor *executor, Error *error);
bool executor_await(Executor *executor, Error *error);

/* The verdict on a process that has died, or has survived a fault. `where` is left empty. */
void executor_fate(Executor *executor, Verdict *verdict);

#endif

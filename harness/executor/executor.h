/* An executor process, as the sortfuzz process sees it. */
#ifndef SORTFUZZ_EXECUTOR_H
#define SORTFUZZ_EXECUTOR_H

#include "harness/executor/sanitizer.h"
#include "harness/executor/slot.h"
#include "harness/executor/target_file.h"
#include "reference/verdict.h"

typedef struct Executor {
    const TargetFile *file;
    Setup setup;
    int fd;
    ExecutorShared *shared;
    Process process;
    SanitizerLog log;
    Stage stage;
    Profile profile; /* these two are known once it is ready */
    char device[sizeof((ExecutorShared *)0)->device];
    bool overlapped;       /* its process has run beside another that opens the device */
    struct Executor *next; /* among those of this thread */
} Executor;

/* Makes the shared memory, which outlives any one process. */
bool executor_create(Executor *executor, const TargetFile *file, const Setup *setup, Error *error);
void executor_destroy(Executor *executor);
void executor_move(Executor *to, Executor *from);

/* Replaces the process with a new one. It is usable after executor_await. */
bool executor_launch(Executor *executor, Error *error);
bool executor_await(Executor *executor, Error *error);

/* A GPU in exclusive-process mode takes one process. Once an executor has started only after the
 * others were stopped, each launch stops the others, whose owners launch them again as needed. */
bool executors_take_turns(void);

/* The verdict on a process that has died, or has survived a fault. `where` is left empty. */
void executor_exit_verdict(Executor *executor, Verdict *verdict);

#endif

/* Targets that take turns on the same lanes. A run has one queue for those of the GPU, and one
 * beside it for the rest. */
#ifndef SORTFUZZ_QUEUE_H
#define SORTFUZZ_QUEUE_H

#include "harness/cli/job.h"

#include <pthread.h>

typedef struct Queue {
    Job *job;
    pthread_mutex_t *lock; /* held while the job is changed */
    Process *builder;      /* of the targets that are awaited */
    const BytesList *common_seeds;
    _Atomic bool *abandoned; /* some queue has an error */
    int lanes, first_core;
    int place, places; /* among the run's queues */
    double end;
    struct QueuedTarget *targets;
    size_t count;
    int status;
    Error error; /* if the status is not EXIT_CLEAN */
} Queue;

void queue_add(Queue *queue, Entry *entry);

/* Gives each target its turns. It takes a Queue, as a thread's function. */
void *queue_run(void *argument);

/* Puts the targets in the summary. One that never ran counts against a `whole` run. */
void queue_close(Queue *queue, bool whole);

#endif

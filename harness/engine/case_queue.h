/* The queue: how a comparison gives two versions the same cases. Each lane of the leading version
 * writes what it ran on a queue, the same lane of the following version plays that back, and the
 * sortfuzz process reads what came of each case on both. */
#ifndef SORTFUZZ_CASE_QUEUE_H
#define SORTFUZZ_CASE_QUEUE_H

#include "harness/engine/fuzz_shared.h"
#include "harness/executor/digest.h"

#define QUEUES_FD (FIRST_SHARED_FD + 2)

enum { CASE_QUEUE_SIZE = 8 << 20 };

typedef struct QueuedCase {
    uint32_t size;
    Digest leader;
    Digest follower;
    uint8_t input[];
} QueuedCase;

/* A ring. Each cursor has one writer, and may wrap. A case that starts near the end hangs over. */
typedef struct CaseQueue {
    _Alignas(64) _Atomic uint32_t written;
    _Atomic uint32_t played;
    _Atomic uint32_t read;
    _Alignas(QueuedCase) uint8_t bytes[CASE_QUEUE_SIZE + sizeof(QueuedCase) + MAX_ENGINE_INPUT];
} CaseQueue;

typedef struct CaseQueues {
    CaseQueue queues[MAX_LANES];
} CaseQueues;

QueuedCase *case_queue_at(CaseQueue *queue, uint32_t cursor);

/* How far a case moves a cursor. */
uint32_t queued_length(const QueuedCase *queued);

static inline Bytes queued_input(QueuedCase *queued) {
    return (Bytes){queued->input, queued->size};
}

/* A lane's own queue, in a process that the sortfuzz process started. NULL on error. */
CaseQueue *case_queue_attach(int lane, Error *error);

/* Notes what came of a lane's case. False if the lanes must stop so that it is judged at once: a
 * failure goes on the queue only if it is cheap, and then, for the leader, only a `known` one.
 * `client` is NULL if the case was not accepted. */
bool case_queue_note(CaseQueue *queue, const FuzzShared *fuzz, const SlotClient *client,
                     const Lane *lane, const Case *c, bool known);

#endif

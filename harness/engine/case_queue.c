#include "harness/engine/case_queue.h"

#include "harness/base/process.h"

QueuedCase *case_queue_at(CaseQueue *queue, uint32_t cursor) {
    return (QueuedCase *)&queue->bytes[cursor % CASE_QUEUE_SIZE];
}

uint32_t queued_length(const QueuedCase *queued) {
    return (uint32_t)sizeof *queued + (queued->size + 3) / 4 * 4;
}

CaseQueue *case_queue_attach(int lane, Error *error) {
    CaseQueues *queues = shared_map(QUEUES_FD, 0, sizeof(CaseQueues), error);
    return queues ? &queues->queues[lane] : NULL;
}

static bool case_queue_write(CaseQueue *queue, const Lane *lane, Digest digest) {
    QueuedCase head = {lane->input_size, .leader = digest};
    if (queue->written - queue->read + queued_length(&head) > CASE_QUEUE_SIZE)
        return false;
    QueuedCase *queued = case_queue_at(queue, queue->written);
    *queued = head;
    memcpy(queued->input, lane->input, queued->size);
    queue->written += queued_length(queued);
    return true;
}

bool case_queue_note(CaseQueue *queue, const FuzzShared *fuzz, const SlotClient *client,
                     const Lane *lane, const Case *c, bool known) {
    const Verdict *verdict = &lane->verdict;
    bool failed = verdict_failed(verdict);
    if (verdict->kind == KIND_BROKEN || (failed && verdict->fatal))
        return false;
    Digest digest =
        client ? digest_of(client, c, verdict) : (Digest){true, .kind = KIND_UNSUPPORTED};
    if (fuzz->role == ROLE_FOLLOWER) {
        case_queue_at(queue, queue->played)->follower = digest;
        return true;
    }
    /* A failure that is cheap here may be fatal to the follower. */
    if (failed && (!known || fuzz_shared_is_fatal(fuzz, c)))
        return false;
    return case_queue_write(queue, lane, digest) || !failed;
}

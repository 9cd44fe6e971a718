/* What stands in the place of an engine for the following version in a comparison: it plays its
 * lane's queue. */
#include "harness/base/process.h"
#include "harness/case/input.h"
#include "harness/engine/case_queue.h"
#include "harness/engine/entry.h"

const bool ENGINE_WANTS_ONLY_NEWS = false;

uint8_t *engine_map(void) {
    static uint8_t unread[MAP_SIZE];
    return unread;
}

void engine_initialize(void) {}

int main(void) {
    int lane;
    Error error;
    const FuzzShared *fuzz = entry_attach(&lane);
    CaseQueue *queue = case_queue_attach(lane, &error);
    if (!queue)
        engine_give_up(&error);
    for (;;) {
        while (queue->played == queue->written)
            word_wait(&queue->written, queue->played, 0.02);
        QueuedCase *queued = case_queue_at(queue, queue->played);
        Case c = input_case(queued_input(queued));
        /* The sortfuzz process judges any of these that the leader failed. */
        if (!fuzz_shared_is_fatal(fuzz, &c))
            entry_run(queued_input(queued), &c);
        queue->played += queued_length(queued);
    }
}

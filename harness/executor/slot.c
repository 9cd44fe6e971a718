#include "harness/executor/slot.h"

#include "harness/base/process.h"

#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

/* A lane has its Slot, its window for small images and its arena for large ones. Around each is a
 * fence that cannot be touched, so that an
 * overrun faults before it reaches another lane. */
enum {
    BLOCK = 64 << 10,
    WINDOW_AT = 3 * BLOCK,
    ARENA_AT = WINDOW_AT + WINDOW_SIZE + WINDOW_SPARE + BLOCK
};

_Static_assert(sizeof(Slot) <= BLOCK && sizeof(ExecutorShared) <= BLOCK, "each has one block");

static size_t slot_view_size(int64_t arena_size) {
    return ARENA_AT + (size_t)(arena_size + BLOCK - 1) / BLOCK * BLOCK + BLOCK;
}

size_t executor_shared_size(const Setup *setup) {
    return BLOCK + (size_t)setup->lanes * slot_view_size(setup->arena_size);
}

bool slot_view_map(SlotView *view, int fd, const Setup *setup, int lane, Error *error) {
    size_t size = slot_view_size(setup->arena_size);
    uint8_t *memory = shared_map(fd, BLOCK + (size_t)lane * size, size, error);
    ExecutorShared *shared = memory ? shared_map(fd, 0, sizeof(ExecutorShared), error) : NULL;
    if (!shared)
        return false;
    const size_t fences[] = {0, WINDOW_AT - BLOCK, ARENA_AT - BLOCK, size - BLOCK};
    for (size_t i = 0; i < COUNT_OF(fences); i++)
        mprotect(memory + fences[i], BLOCK, PROT_NONE);
    *view = (SlotView){shared, (Slot *)(memory + BLOCK), memory + WINDOW_AT, memory + ARENA_AT,
                       setup->arena_size};
    return true;
}

void slot_view_unmap(SlotView *view) {
    if (!view->slot)
        return;
    munmap((uint8_t *)view->slot - BLOCK, slot_view_size(view->arena_size));
    munmap(view->shared, sizeof(ExecutorShared));
    *view = (SlotView){0};
}

uint64_t request_checksum(const Request *request) {
    return XXH3_64bits(request, offsetof(Request, checksum));
}

sortfuzz_result request_result(const Request *request) {
    const sortfuzz_call *call = &request->call;
    sortfuzz_result result = {.dtype = call->dtype, .rank = call->rank};
    memcpy(result.shape, call->shape, sizeof call->shape);
    if (call->axis >= -call->rank && call->axis < call->rank)
        result.shape[(call->axis + call->rank) % call->rank] = request->kept;
    return result;
}

bool slot_take(const Slot *slot, Request *request) {
    uint32_t asked = slot->asked;
    if (asked == request->ticket)
        return false;
    Request fresh;
    memcpy(&fresh, &slot->request, sizeof fresh);
    if (fresh.ticket != asked || fresh.checksum != request_checksum(&fresh))
        return false;
    memcpy(request, &fresh, sizeof fresh);
    return true;
}

void slot_answer(Slot *slot, const Request *request) {
    slot->answered = request->ticket;
    word_wake(&slot->answered);
}

void executor_shared_announce(ExecutorShared *shared, Stage stage) {
    shared->stage = stage;
    word_wake(&shared->stage);
}

_Noreturn void executor_shared_give_up(ExecutorShared *shared, Stage stage, const Error *error) {
    shared->error = *error;
    executor_shared_announce(shared, stage);
    _exit(EXIT_BROKEN);
}

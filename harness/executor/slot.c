#include "harness/executor/slot.h"

#include "harness/base/process.h"

#include <sys/mman.h>
#include <unistd.h>
#include <xxhash.h>

/* A berth is fence, slot, fence, window, fence, arena, fence. A fence cannot be touched, so that an
 * overrun faults before it reaches another lane. */
enum {
    BLOCK = 64 << 10,
    WINDOW_AT = 3 * BLOCK,
    ARENA_AT = WINDOW_AT + WINDOW_SIZE + WINDOW_SPARE + BLOCK
};

_Static_assert(sizeof(Slot) <= BLOCK && sizeof(Hall) <= BLOCK, "each has one block");

static size_t berth_size(int64_t arena_size) {
    return ARENA_AT + (size_t)(arena_size + BLOCK - 1) / BLOCK * BLOCK + BLOCK;
}

size_t hall_size(const Setup *setup) {
    return BLOCK + (size_t)setup->lanes * berth_size(setup->arena_size);
}

bool berth_map(Berth *berth, int fd, const Setup *setup, int lane, Error *error) {
    size_t size = berth_size(setup->arena_size);
    uint8_t *memory = shared_map(fd, BLOCK + (size_t)lane * size, size, error);
    Hall *hall = memory ? shared_map(fd, 0, sizeof(Hall), error) : NULL;
    if (!hall)
        return false;
    const size_t fences[] = {0, WINDOW_AT - BLOCK, ARENA_AT - BLOCK, size - BLOCK};
    for (size_t i = 0; i < COUNT_OF(fences); i++)
        mprotect(memory + fences[i], BLOCK, PROT_NONE);
    *berth = (Berth){hall, (Slot *)(memory + BLOCK), memory + WINDOW_AT, memory + ARENA_AT,
                     setup->arena_size};
    return true;
}

void berth_unmap(Berth *berth) {
    if (!berth->slot)
        return;
    munmap((uint8_t *)berth->slot - BLOCK, berth_size(berth->arena_size));
    munmap(berth->hall, sizeof(Hall));
    *berth = (Berth){0};
}

uint64_t request_seal(const Request *request) {
    return XXH3_64bits(request, offsetof(Request, seal));
}

bool slot_take(const Slot *slot, Request *request) {
    uint32_t asked = slot->asked;
    if (asked == request->ticket)
        return false;
    Request fresh;
    memcpy(&fresh, &slot->request, sizeof fresh);
    if (fresh.ticket != asked || fresh.seal != request_seal(&fresh))
        return false;
    memcpy(request, &fresh, sizeof fresh);
    return true;
}

void slot_answer(Slot *slot, const Request *request) {
    slot->answered = request->ticket;
    word_wake(&slot->answered);
}

void hall_announce(Hall *hall, Stage stage) {
    hall->stage = stage;
    word_wake(&hall->stage);
}

_Noreturn void hall_give_up(Hall *hall, Stage stage, const Error *error) {
    hall->error = *error;
    hall_announce(hall, stage);
    _exit(EXIT_BROKEN);
}

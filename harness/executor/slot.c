#include "harness/executor/slot.h"

#include "harness/base/process.h"

#include <sys/mman.h>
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
    if (!memory)
        return false;
    const size_t fences[] = {0, WINDOW_AT - BLOCK, ARENA_AT - BLOCK, size - BLOCK};
    for (size_t i = 0; i < COUNT_OF(fences); i++)
        mprotect(memory + fences[i], BLOCK, PROT_NONE);
    *berth =
        (Berth){(Slot *)(memory + BLOCK), memory + WINDOW_AT, memory + ARENA_AT, setup->arena_size};
    return true;
}

void berth_unmap(Berth *berth) {
    if (berth->slot)
        munmap((uint8_t *)berth->slot - BLOCK, berth_size(berth->arena_size));
    *berth = (Berth){0};
}

uint64_t request_seal(const Request *request) {
    return XXH3_64bits(request, offsetof(Request, seal));
}

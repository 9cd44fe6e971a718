#include "harness/executor/device/ops.h"

#include <sys/mman.h>

/* A whole number of pages on any machine. */
enum { FENCE = 64 << 10 };

static void host_unmap(const Pages *pages) {
    munmap(pages->memory - FENCE, pages->size + 2 * FENCE);
}

static bool host_map(Pages *pages, size_t least) {
    size_t size = (least + FENCE - 1) / FENCE * FENCE;
    uint8_t *start = mmap(NULL, size + 2 * FENCE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return false;
    *pages = (Pages){start + FENCE, size};
    bool mapped = mprotect(pages->memory, size, PROT_READ | PROT_WRITE) == 0;
    if (!mapped)
        host_unmap(pages);
    return mapped;
}

static void host_copy(void *stream, void *to, const void *from, size_t size) {
    (void)stream;
    memcpy(to, from, size);
}

static void host_fill(void *stream, void *to, int byte, size_t size) {
    (void)stream;
    memset(to, byte, size);
}

const DeviceOps HOST_OPS = {
    .map = host_map, .unmap = host_unmap, .copy = host_copy, .fill = host_fill};

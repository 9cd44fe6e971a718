/* Allocations. Device memory is only a range of addresses that no process has mapped, so its size
 * costs nothing, and the host faults if it touches any. */
#include "runtime.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* Each allocation has a region to itself and starts a quarter of the way in, so that a pointer
 * which has strayed either way still tells which allocation it came from. */
enum { REGIONS = 1 << 13 };
#define REGION_SIZE ((uint64_t)STAND_IN_MEMORY * 4)
#define FIRST_REGION (REGION_SIZE * REGIONS)

typedef struct Region {
    _Alignas(64) _Atomic bool live;
    uint64_t bytes;
    const char *name;
} Region;

static Region regions[REGIONS];
static _Atomic uint32_t next_region;
static _Atomic int shared_blocks;

static uintptr_t start_of(const Region *region) {
    return FIRST_REGION + (uint64_t)(region - regions) * REGION_SIZE + REGION_SIZE / 4;
}

static Region *region_of(const void *address) {
    uint64_t number = ((uintptr_t)address - FIRST_REGION) / REGION_SIZE;
    return number < REGIONS ? &regions[number] : NULL;
}

bool is_on_device(const void *address) {
    return region_of(address);
}

void *device_allocate(uint64_t bytes, const char *name) {
    if (bytes > STAND_IN_MEMORY)
        return NULL;
    for (int tried = 0; tried < REGIONS; tried++) {
        Region *region = &regions[next_region++ % REGIONS];
        if (atomic_exchange(&region->live, true))
            continue;
        region->bytes = bytes;
        region->name = name;
        return (void *)start_of(region); /* NOLINT(performance-no-int-to-ptr) */
    }
    /* The target keeps its allocations, which a GPU has room for. A new executor starts afresh. */
    mislead();
    _exit(EXIT_FAILURE);
}

bool device_release(void *memory) {
    Region *region = region_of(memory);
    return region && start_of(region) == (uintptr_t)memory && atomic_exchange(&region->live, false);
}

cudaError_t device_check(const void *address, uint64_t bytes, const char *doing) {
    const Region *region = region_of(address);
    if (!region || !region->live)
        return condemn("%s %" PRIu64 " bytes that are in no allocation", doing, bytes);
    uint64_t at = (uintptr_t)address - start_of(region);
    if (at > region->bytes || bytes > region->bytes - at)
        return condemn("%s %" PRIu64 " bytes at offset %" PRId64 " of %s, which has %" PRIu64,
                       doing, bytes, (int64_t)at, region->name, region->bytes);
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **devPtr, size_t size) {
    *devPtr = size ? device_allocate(size, "a block from cudaMalloc") : NULL;
    if (*devPtr || !size)
        return cudaSuccess;
    /* Only a size that went negative is surely the target's own fault. */
    if (size <= INT64_MAX)
        mislead();
    return refuse(cudaErrorMemoryAllocation, "cudaMalloc of %zu bytes", size);
}

cudaError_t cudaMallocAsync(void **devPtr, size_t size, cudaStream_t hStream) {
    (void)hStream;
    return cudaMalloc(devPtr, size);
}
ALSO_AS(cudaMallocAsync, _ptsz);

cudaError_t cudaFree(void *devPtr) {
    return !devPtr || device_release(devPtr)
               ? cudaSuccess
               : refuse(cudaErrorInvalidValue, "cudaFree of what is not a live allocation");
}

cudaError_t cudaFreeAsync(void *devPtr, cudaStream_t hStream) {
    (void)hStream;
    return cudaFree(devPtr);
}
ALSO_AS(cudaFreeAsync, _ptsz);

bool host_memory_is_shared(void) {
    return shared_blocks > 0;
}

cudaError_t cudaMallocHost(void **ptr, size_t size) {
    *ptr = NULL;
    if (size && posix_memalign(ptr, 256, size) != 0) {
        mislead();
        return refuse(cudaErrorMemoryAllocation, "%zu bytes of pinned memory", size);
    }
    shared_blocks += size > 0;
    return cudaSuccess;
}

cudaError_t cudaHostAlloc(void **pHost, size_t size, unsigned flags) {
    (void)flags;
    return cudaMallocHost(pHost, size);
}

cudaError_t cudaFreeHost(void *ptr) {
    shared_blocks -= ptr != NULL;
    free(ptr);
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **pDevice, void *pHost, unsigned flags) {
    (void)flags;
    *pDevice = pHost;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
    *free = *total = STAND_IN_MEMORY;
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *ptr) {
    bool device = is_on_device(ptr);
    *attributes = (struct cudaPointerAttributes){.type = device ? cudaMemoryTypeDevice
                                                                : cudaMemoryTypeUnregistered,
                                                 .device = device ? 0 : cudaInvalidDeviceId,
                                                 .devicePointer = device ? (void *)ptr : NULL};
    return !device && host_memory_is_shared() ? mislead() : cudaSuccess;
}

/* Where a target's arrays live: in the image itself, in heap blocks, or on a GPU. */
#ifndef SORTFUZZ_DEVICE_H
#define SORTFUZZ_DEVICE_H

#include "harness/executor/device/ops.h"

enum { MAX_SCRATCH_BLOCKS = 4096, SCRATCH_CANARY = 256, SCRATCH_POISON = 0xc7 };

/* Told of each launch, on the thread that made it. `refused` is known only after the launch. */
typedef void LaunchWatcher(const char *kernel, const uint32_t grid[3], uint32_t threads,
                           bool refused);

/* After a CUDA error, this is `return cudaGetLastError();` and no answer of the target's own. */
static inline bool is_bare_unsupported(const Reply *reply) {
    return reply->status == SORTFUZZ_UNSUPPORTED && !reply->result.message[0];
}

typedef struct Device {
    /* Once for each process. `watcher` may be NULL. */
    bool (*open)(const Setup *setup, LaunchWatcher *watcher, char *name, size_t size, Error *error);

    /* Once for each lane, on its thread. Returns the `state` that the rest take, or NULL. */
    void *(*open_lane)(const Setup *setup, const SlotView *view, Error *error);

    /* Sets where each array's span starts for the target, and the stream. False if out of memory.
     * `finish` follows in either case. */
    bool (*stage)(void *state, const Plan *plan, uint8_t *image, uint8_t **arrays, void **stream);
    void *(*scratch)(void *state, uint64_t bytes);

    /* Waits for the call's work, brings the image back, and adds what went wrong to the reply. */
    void (*finish)(void *state, const Plan *plan, uint8_t *image, Reply *reply);

    const DeviceOps *ops; /* NULL where arrays stay as they were staged, whatever the stress */
} Device;

extern const Device HOST_DEVICE;

/* Each array is a heap block of its exact size, so that ASan sees its bounds. */
extern const Device HEAP_DEVICE;

/* In a module of its own, so that only CUDA targets load CUDA. */
SORTFUZZ_EXPORT extern const Device CUDA_DEVICE;

/* For a device that gives each array a block. False if this one needs none: the call lacks it, or
 * it is an earlier one, as in place, and has been given that one's address. */
static inline bool needs_block(const Plan *plan, int array, uint8_t **arrays) {
    for (int earlier = 0; earlier < array; earlier++)
        if (plan->spans[earlier].at == plan->spans[array].at)
            arrays[array] = arrays[earlier];
    return plan->spans[array].element_size && !arrays[array];
}

static inline bool canary_intact(const uint8_t *canary) {
    return canary[0] == SCRATCH_POISON && !memcmp(canary, canary + 1, SCRATCH_CANARY - 1);
}

#endif

#include "harness/executor/device/device.h"

typedef struct Block {
    uint8_t *memory;
    uint64_t bytes;
} Block;

typedef struct HostLane {
    Block scratch[MAX_SCRATCH_BLOCKS];
    int scratch_count;
    uint8_t *copies[ARRAY_COUNT];
} HostLane;

static bool host_open(const Setup *setup, LaunchWatcher *watcher, char *name, size_t size,
                      Error *error) {
    (void)setup, (void)watcher, (void)error;
    snprintf(name, size, "CPU");
    return true;
}

static void *host_open_lane(const Setup *setup, const SlotView *view, Error *error) {
    (void)setup, (void)view, (void)error;
    return allocate(1, sizeof(HostLane));
}

static bool host_stage(void *state, const Plan *plan, uint8_t *image, uint8_t **arrays,
                       void **stream) {
    (void)state, (void)stream;
    for (int array = 0; array < ARRAY_COUNT; array++)
        arrays[array] = image + plan->spans[array].at;
    return true;
}

static uint8_t *take_scratch(HostLane *lane, uint64_t bytes, size_t canary) {
    void *memory;
    if (posix_memalign(&memory, 256, bytes + 2 * canary) != 0)
        return NULL;
    memset(memory, SCRATCH_POISON, bytes + 2 * canary);
    lane->scratch[lane->scratch_count++] = (Block){memory, bytes};
    return (uint8_t *)memory + canary;
}

static void *host_scratch(void *state, uint64_t bytes) {
    return take_scratch(state, bytes, SCRATCH_CANARY);
}

static void host_finish(void *state, const Plan *plan, uint8_t *image, Reply *reply) {
    (void)plan, (void)image;
    HostLane *lane = state;
    while (lane->scratch_count > 0) {
        Block block = lane->scratch[--lane->scratch_count];
        bool intact = canary_intact(block.memory) &&
                      canary_intact(block.memory + SCRATCH_CANARY + block.bytes);
        if (!intact && reply->status != STATUS_FAULT)
            reply->status = STATUS_SCRATCH_OVERRUN;
        free(block.memory);
    }
}

const Device HOST_DEVICE = {host_open,    host_open_lane, host_stage,
                            host_scratch, host_finish,    &HOST_OPS};

static bool heap_stage(void *state, const Plan *plan, uint8_t *image, uint8_t **arrays,
                       void **stream) {
    (void)stream;
    HostLane *lane = state;
    for (int array = 0; array < ARRAY_COUNT; array++) {
        const Span *span = &plan->spans[array];
        if (!needs_block(plan, array, arrays))
            continue;
        /* ASan gives one byte for none, so an empty array is the end of a block. */
        size_t alignment = (size_t)max_of(plan->alignment, 16);
        void *copy;
        if (posix_memalign(&copy, alignment, span->size ? (size_t)span->size : alignment) != 0)
            return false;
        lane->copies[array] = memcpy(copy, image + span->at, (size_t)span->size);
        arrays[array] = lane->copies[array] + (span->size ? 0 : alignment);
    }
    return true;
}

static void *heap_scratch(void *state, uint64_t bytes) {
    return take_scratch(state, bytes, 0);
}

static void heap_finish(void *state, const Plan *plan, uint8_t *image, Reply *reply) {
    (void)reply;
    HostLane *lane = state;
    for (int array = 0; array < ARRAY_COUNT; array++) {
        if (lane->copies[array])
            memcpy(image + plan->spans[array].at, lane->copies[array],
                   (size_t)plan->spans[array].size);
        free(lane->copies[array]);
        lane->copies[array] = NULL;
    }
    while (lane->scratch_count > 0)
        free(lane->scratch[--lane->scratch_count].memory);
}

const Device HEAP_DEVICE = {host_open, host_open_lane, heap_stage, heap_scratch, heap_finish, NULL};

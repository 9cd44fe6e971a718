/* The GPU as compute-sanitizer needs it. Each array and each block of scratch is an allocation of
 * its exact size, and nothing is written to scratch or to the results beforehand. The results are
 * not brought back: only the tool judges the call. */
#include "harness/executor/device/device.h"
#include "harness/executor/sanitizer.h"
#include "harness/executor/symbol.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

/* Each tool finds fault with its own branch. The parameters are 4 bytes that were never written,
 * and the tool, counted from memcheck. */
#define SENTINEL_PTX(number)                                                                       \
    ".visible .entry " SENTINEL #number "(.param .u64 memory, .param .u32 which) {\n"              \
    "    .reg .pred is; .reg .b32 tool, value, thread; .reg .b64 at; .shared .b32 cell;\n"         \
    "    ld.param.u64 at, [memory]; ld.param.u32 tool, [which]; mov.u32 thread, %tid.x;\n"         \
    "    setp.eq.u32 is, tool, 0; @is ld.volatile.global.u32 value, [at+4];\n"                     \
    "    setp.eq.u32 is, tool, 1; @is st.volatile.shared.u32 [cell], thread;\n"                    \
    "    setp.eq.u32 is, tool, 2; @is ld.volatile.global.u32 value, [at];\n"                       \
    "    setp.ne.u32 is, tool, 3; @is ret;\n"                                                      \
    "    sub.u32 value, tool, 1; st.volatile.shared.u32 [cell], thread; bar.warp.sync value;\n"    \
    "    ld.volatile.shared.u32 value, [cell]; ret;\n"                                             \
    "}\n"

static const char SENTINELS[] =
    ".version 7.0\n.target sm_70\n.address_size 64\n" SENTINEL_PTX(0) SENTINEL_PTX(1);

typedef struct ExactLane {
    const Request *request;
    cudaStream_t stream;
    void *blocks[ARRAY_COUNT + MAX_SCRATCH_BLOCKS];
    int block_count;
    uint32_t tool;
    void *unwritten;
    CUfunction sentinels[2];
    unsigned calls;
    __typeof__(cuLaunchKernel) *launch;
} ExactLane;

/* compute-sanitizer puts us in a process group of our own, and we outlive it. So we end when nobody
 * is left to read our output. */
static void *end_with_reader(void *unused) {
    while (poll(&(struct pollfd){.fd = STDERR_FILENO}, 1, -1) < 1) {
    }
    raise(SIGKILL);
    return unused;
}

static bool exact_open(const Setup *setup, LaunchWatcher *watcher, char *name, size_t size,
                       Error *error) {
    (void)watcher;
    pthread_t thread;
    if (pthread_create(&thread, NULL, end_with_reader, NULL) != 0)
        return fail(error, "cannot start a thread");
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", "1", 0); /* One lane, and a quicker start. */
    return CUDA_DEVICE.open(setup, NULL, name, size, error);
}

/* The driver is not linked, since the module must load where there is none. */
static bool load_sentinels(ExactLane *lane) {
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    __typeof__(cuModuleLoadData) *load;
    __typeof__(cuModuleGetFunction) *get;
    CUmodule module;
    return symbol_find(driver, "cuModuleLoadData", &load) &&
           symbol_find(driver, "cuModuleGetFunction", &get) &&
           symbol_find(driver, "cuLaunchKernel", &lane->launch) && !load(&module, SENTINELS) &&
           !get(&lane->sentinels[0], module, SENTINEL "0") &&
           !get(&lane->sentinels[1], module, SENTINEL "1");
}

static void *exact_open_lane(const Setup *setup, const SlotView *view, Error *error) {
    ExactLane lane = {.request = &view->slot->request, .tool = setup->tool - TOOL_MEMCHECK};
    cudaError_t code = cudaSetDevice(setup->gpu);
    code = code ? code : cudaStreamCreateWithFlags(&lane.stream, cudaStreamNonBlocking);
    code = code ? code : cudaMalloc(&lane.unwritten, sizeof(uint32_t));
    if (!code && load_sentinels(&lane))
        return bytes_copy(&lane, sizeof lane).data;
    error_set(error, "cannot set up a lane under compute-sanitizer: %s",
              code ? cudaGetErrorString(code) : "the driver cannot compile PTX");
    return NULL;
}

/* CUDA gives no address for no bytes, so an empty array is the end of a block. */
static void *exact_scratch(void *state, uint64_t bytes) {
    enum { ALIGNMENT = 256 };
    ExactLane *lane = state;
    void *block;
    if (cudaMalloc(&block, bytes ? bytes : ALIGNMENT) != cudaSuccess) {
        cudaGetLastError();
        return NULL;
    }
    lane->blocks[lane->block_count++] = block;
    return (uint8_t *)block + (bytes ? 0 : ALIGNMENT);
}

static bool exact_stage(void *state, const Plan *plan, uint8_t *image, uint8_t **arrays,
                        void **stream) {
    ExactLane *lane = state;
    *stream = lane->stream;
    for (int array = 0; array < ARRAY_COUNT; array++) {
        const Span *span = &plan->spans[array];
        if (!needs_block(plan, array, arrays))
            continue;
        if (!(arrays[array] = exact_scratch(lane, (uint64_t)span->size)))
            return false;
        if (array < ARRAY_SORTED && span->size)
            cudaMemcpyAsync(arrays[array], image + span->at, (size_t)span->size,
                            cudaMemcpyHostToDevice, lane->stream);
    }
    return cudaStreamSynchronize(lane->stream) == cudaSuccess;
}

/* Two take turns, so that a late report on one is not taken for the next. */
static void launch_sentinel(ExactLane *lane, Reply *reply) {
    static const unsigned threads[] = {1, 33, 1, 2};
    unsigned turn = lane->calls++ % 2;
    void *parameters[] = {&lane->unwritten, &lane->tool};
    reply->context_lost = lane->launch(lane->sentinels[turn], 1, 1, 1, threads[lane->tool], 1, 1, 0,
                                       lane->stream, parameters, NULL) != CUDA_SUCCESS;
    SET_TEXT(reply->kernel, SENTINEL "%u", turn);
    cudaStreamSynchronize(lane->stream);
    cudaGetLastError();
}

static void exact_finish(void *state, const Plan *plan, uint8_t *image, Reply *reply) {
    (void)plan, (void)image;
    ExactLane *lane = state;
    cudaError_t waited = cudaDeviceSynchronize(), unread = cudaGetLastError();
    if (waited || unread)
        reply->status = SORTFUZZ_CUDA_ERROR;
    if (!lane->request->no_sentinel)
        launch_sentinel(lane, reply);
    while (lane->block_count > 0)
        cudaFree(lane->blocks[--lane->block_count]);
}

const Device EXACT_DEVICE = {.open = exact_open,
                             .open_lane = exact_open_lane,
                             .stage = exact_stage,
                             .scratch = exact_scratch,
                             .finish = exact_finish};

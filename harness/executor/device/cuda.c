#include "harness/executor/device/copy_cuda.h"
#include "harness/executor/device/device.h"
#include "harness/executor/device/launches.h"

#include <cuda_runtime_api.h>

/* A small image stays in the window, where kernels reach it with no copies, and so does small
 * scratch. Anything larger is faster in device memory. */
enum { MAPPED_IMAGE = 48 << 10, MAPPED_SCRATCH = 4 << 10, SMALLEST_BUFFER = 2 << 20 };

/* The first blocks of scratch each have a cell of the window's spare room: they live there, or
 * their canaries do. The canaries of the rest come back to ordinary memory, which is slower. */
enum { CELLS = 8, CELL = WINDOW_SPARE / CELLS };
_Static_assert(CELL >= MAPPED_SCRATCH + 2 * SCRATCH_CANARY + sizeof(uint32_t),
               "a mapped block fits its cell, short of the gate");

typedef struct Buffer {
    uint8_t *memory;
    size_t capacity;
} Buffer;

typedef struct Scratch {
    Buffer buffer;
    uint64_t bytes;
    bool mapped;
    uint8_t canaries[2 * SCRATCH_CANARY]; /* of a block with no cell */
} Scratch;

typedef struct CudaLane {
    cudaStream_t stream;
    uint8_t *window;
    uint8_t *mapped_window; /* the same memory, as the GPU addresses it */
    Buffer image;
    bool copied;
    Scratch scratch[MAX_SCRATCH_BLOCKS];
    int scratch_count;
} CudaLane;

static bool succeeded(cudaError_t code, const char *doing, Error *error) {
    return code == cudaSuccess || fail(error, "%s: %s", doing, cudaGetErrorString(code));
}

static bool cuda_open(const Setup *setup, LaunchWatcher *watcher, char *name, size_t size,
                      Error *error) {
    /* The default of 8 hardware queues makes lanes wait for one another; 32 only starts slower. */
    setenv("CUDA_DEVICE_MAX_CONNECTIONS", setup->lanes > 8 ? "16" : "8", 0);
    if (setup->blocking)
        setenv("CUDA_LAUNCH_BLOCKING", "1", 1);
    int driver = 0, count = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0)
        return fail(error,
                    "no GPU: the NVIDIA driver is not installed, or the container lacks --gpus");
    if (driver / 1000 < CUDART_VERSION / 1000)
        return fail(error,
                    "no working GPU: its driver is for CUDA %d; update it, or build sortfuzz with "
                    "that toolkit",
                    driver / 1000);
    if (!succeeded(cudaGetDeviceCount(&count), "no working GPU", error))
        return false;
    if (setup->gpu >= count)
        return fail(error, "no GPU %d: this machine has %d", setup->gpu, count);
    bool blind = watcher && !launches_watch(watcher);
    struct cudaDeviceProp properties;
    if (!succeeded(cudaSetDevice(setup->gpu), "cannot use the GPU", error) ||
        !succeeded(cudaGetDeviceProperties(&properties, setup->gpu), "cannot use the GPU", error))
        return false;
    snprintf(name, size, "%s (sm_%d%d), driver for CUDA %d.%d, runtime %d.%d%s", properties.name,
             properties.major, properties.minor, driver / 1000, driver % 1000 / 10,
             CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10,
             blind ? ", no launch feedback" : "");
    return true;
}

static void *cuda_open_lane(const Setup *setup, const SlotView *view, Error *error) {
    CudaLane *lane = allocate(1, sizeof *lane);
    lane->window = view->window;
    const char *doing = "cannot set up a lane on the GPU";
    if (succeeded(cudaSetDevice(setup->gpu), doing, error) &&
        succeeded(cudaStreamCreateWithFlags(&lane->stream, cudaStreamNonBlocking), doing, error) &&
        succeeded(
            cudaHostRegister(view->window, WINDOW_SIZE + WINDOW_SPARE, cudaHostRegisterMapped),
            doing, error) &&
        succeeded(cudaHostGetDevicePointer((void **)&lane->mapped_window, view->window, 0), doing,
                  error))
        return lane;
    free(lane);
    return NULL;
}

static void release(Buffer *buffer) {
    if (buffer->memory)
        cudaFree(buffer->memory);
    *buffer = (Buffer){0};
}

static size_t roomy(size_t size) {
    return size <= SMALLEST_BUFFER ? SMALLEST_BUFFER : size <= LARGE_IMAGE ? LARGE_IMAGE : size;
}

static bool reserve(Buffer *buffer, size_t size, size_t capacity) {
    if (size <= buffer->capacity)
        return true;
    release(buffer);

    if (cudaMalloc((void **)&buffer->memory, capacity) == cudaSuccess)
        buffer->capacity = capacity;
    else
        cudaGetLastError();
    return buffer->capacity > 0;
}

static bool cuda_stage(void *state, const Plan *plan, uint8_t *image, uint8_t **arrays,
                       void **stream) {
    CudaLane *lane = state;
    size_t size = (size_t)plan->size;
    lane->copied = size > MAPPED_IMAGE && reserve(&lane->image, size, roomy(size));
    if (lane->copied)
        cuda_copy(lane->image.memory, image, size, cudaMemcpyHostToDevice, lane->stream);
    for (int array = 0; array < ARRAY_COUNT; array++)
        arrays[array] =
            (lane->copied ? lane->image.memory : lane->mapped_window) + plan->spans[array].at;
    *stream = lane->stream;
    return lane->copied || size <= MAPPED_IMAGE;
}

static size_t cell_at(int block) {
    return WINDOW_SIZE + (size_t)block * CELL;
}

static void *cuda_scratch(void *state, uint64_t bytes) {
    CudaLane *lane = state;
    Scratch *scratch = &lane->scratch[lane->scratch_count];
    size_t size = bytes + 2 * SCRATCH_CANARY;
    scratch->bytes = bytes;
    bool has_cell = lane->scratch_count < CELLS;
    scratch->mapped = has_cell && !lane->copied && bytes <= MAPPED_SCRATCH;
    if (scratch->mapped) {
        size_t cell = cell_at(lane->scratch_count++);
        memset(lane->window + cell, SCRATCH_POISON, size);
        return lane->mapped_window + cell + SCRATCH_CANARY;
    }
    if (!reserve(&scratch->buffer, size, has_cell ? roomy(size) : size))
        return NULL;
    lane->scratch_count++;
    cudaMemsetAsync(scratch->buffer.memory, SCRATCH_POISON, size, lane->stream);
    return scratch->buffer.memory + SCRATCH_CANARY;
}

static uint8_t *canaries_of(CudaLane *lane, int block) {
    return block < CELLS ? lane->window + cell_at(block) : lane->scratch[block].canaries;
}

static void fetch_canaries(CudaLane *lane) {
    for (int block = 0; block < lane->scratch_count; block++) {
        const Scratch *scratch = &lane->scratch[block];
        for (size_t end = 0; end < 2 && !scratch->mapped; end++)
            cudaMemcpyAsync(canaries_of(lane, block) + end * SCRATCH_CANARY,
                            scratch->buffer.memory + end * (SCRATCH_CANARY + scratch->bytes),
                            SCRATCH_CANARY, cudaMemcpyDeviceToHost, lane->stream);
    }
}

static bool return_scratch(CudaLane *lane) {
    bool intact = true;
    while (lane->scratch_count > 0) {
        Scratch *scratch = &lane->scratch[--lane->scratch_count];
        const uint8_t *cell = canaries_of(lane, lane->scratch_count);
        intact &= canary_intact(cell) &&
                  canary_intact(cell + SCRATCH_CANARY + (scratch->mapped ? scratch->bytes : 0));
        if (scratch->buffer.capacity > (lane->scratch_count < CELLS ? LARGE_IMAGE : WINDOW_SPARE))
            release(&scratch->buffer);
    }
    return intact;
}

/* These say that the target was built for another GPU, and nothing about its sort. */
static bool is_wrong_build(const char *message) {
    const cudaError_t codes[] = {cudaErrorNoKernelImageForDevice, cudaErrorUnsupportedPtxVersion};
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (strstr(message, cudaGetErrorString(codes[i])) ||
            strstr(message, cudaGetErrorName(codes[i])))
            return true;
    return false;
}

/* A sort may take a few times its arrays for itself. One that asks for far more has a bug. */
static bool gpu_is_too_small(const Plan *plan, const Reply *reply) {
    const char *message = reply->result.message;
    size_t spare, total;
    return plan->size > LARGE_IMAGE && !reply->context_lost &&
           (strstr(message, cudaGetErrorString(cudaErrorMemoryAllocation)) ||
            strstr(message, cudaGetErrorName(cudaErrorMemoryAllocation))) &&
           cudaMemGetInfo(&spare, &total) == cudaSuccess && spare / 8 < (size_t)plan->size;
}

static void cuda_finish(void *state, const Plan *plan, uint8_t *image, Reply *reply) {
    CudaLane *lane = state;
    cudaError_t unread = cudaGetLastError();
    if (launches_take_invalid_value() && !unread && is_bare_unsupported(reply))
        unread = cudaErrorInvalidValue;
    fetch_canaries(lane);
    if (lane->copied)
        cuda_copy(image, lane->image.memory, (size_t)plan->size, cudaMemcpyDeviceToHost,
                  lane->stream);
    cudaError_t sticky = cudaStreamSynchronize(lane->stream);
    if (!return_scratch(lane) && reply->status == SORTFUZZ_OK)
        reply->status = STATUS_SCRATCH_OVERRUN;
    if (lane->image.capacity > LARGE_IMAGE)
        release(&lane->image);
    cudaError_t code = sticky ? sticky : unread;
    if (code) {
        reply->status = SORTFUZZ_CUDA_ERROR;
        reply->context_lost = sticky != cudaSuccess;
        SET_TEXT(reply->result.message, "%s: %s", cudaGetErrorName(code), cudaGetErrorString(code));
    }
    if (reply->status != SORTFUZZ_OK && is_wrong_build(reply->result.message)) {
        reply->status = STATUS_CANNOT_RUN;
        SET_TEXT(reply->result.message,
                 "it was built for another GPU architecture, or by a toolkit that is newer than "
                 "the driver; "
                 "build it again on this machine, or set -arch or CMAKE_CUDA_ARCHITECTURES");
    } else if (reply->status != SORTFUZZ_OK && gpu_is_too_small(plan, reply))
        reply->status = STATUS_NO_SUCH_CALL;
}

const Device CUDA_DEVICE = {cuda_open,    cuda_open_lane, cuda_stage,
                            cuda_scratch, cuda_finish,    &CUDA_OPS};

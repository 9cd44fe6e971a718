#include "harness/executor/device/ops.h"
#include "harness/executor/symbol.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <pthread.h>

/* The runtime has no calls for placing pages. The driver is looked up, not linked, so that this
 * module loads on a machine that has none. */
#define DRIVER_CALLS(X)                                                                            \
    X(cuMemGetAllocationGranularity)                                                               \
    X(cuMemAddressReserve)                                                                         \
    X(cuMemAddressFree)                                                                            \
    X(cuMemCreate)                                                                                 \
    X(cuMemRelease)                                                                                \
    X(cuMemMap)                                                                                    \
    X(cuMemUnmap)                                                                                  \
    X(cuMemSetAccess)                                                                              \
    X(cuModuleLoadData)                                                                            \
    X(cuModuleGetFunction)                                                                         \
    X(cuLaunchKernel)

/* One for the process, as the context is. */
static struct {
#define X(name) __typeof__(name) *(name);
    DRIVER_CALLS(X)
#undef X
    CUmemAllocationProp memory;
    size_t granule; /* 0 if the driver cannot place pages */
    CUfunction hold;
    CUfunction burst;
} driver;

/* One thread that spins until a word is not 0, or some nanoseconds have passed. */
static const char HOLD_KERNEL[] =
    ".version 6.0\n.target sm_50\n.address_size 64\n"
    ".visible .entry sortfuzz_hold(.param .u64 gate, .param .u64 nanoseconds) {\n"
    "    .reg .u64 at, end, now;\n    .reg .u32 open;\n    .reg .pred waiting;\n"
    "    ld.param.u64 at, [gate];\n"
    "    ld.param.u64 end, [nanoseconds];\n"
    "    mov.u64 now, %globaltimer;\n"
    "    add.u64 end, end, now;\n"
    "again:\n"
    "    ld.volatile.u32 open, [at];\n"
    "    mov.u64 now, %globaltimer;\n"
    "    setp.eq.u32 waiting, open, 0;\n"
    "    setp.lt.and.u64 waiting, now, end, waiting;\n"
    "    @waiting bra again;\n"
    "    ret;\n}\n";

/* Unless a word is set, each thread stores to scattered words. Stores that are bound for the host
 * back up, and those of other kernels queue behind them. So one that is read with no fence or wait
 * in between is read too early. */
static const char BURST_KERNEL[] =
    ".version 6.0\n.target sm_50\n.address_size 64\n"
    ".visible .entry sortfuzz_burst(.param .u64 gate, .param .u64 words, .param .u32 mask,\n"
    "                               .param .u32 stores) {\n"
    "    .reg .u64 at, first;\n    .reg .u32 x, y, last, left;\n    .reg .pred p;\n"
    "    ld.param.u64 at, [gate];\n"
    "    ld.volatile.global.u32 x, [at];\n"
    "    setp.ne.u32 p, x, 0;\n"
    "    @p ret;\n"
    "    ld.param.u64 first, [words];\n"
    "    ld.param.u32 last, [mask];\n"
    "    ld.param.u32 left, [stores];\n"
    "    mov.u32 x, %ctaid.x;\n"
    "    mov.u32 y, %tid.x;\n"
    "    mad.lo.u32 x, x, 32, y;\n"
    "    mul.lo.u32 x, x, 2654435761;\n"
    "again:\n"
    "    mad.lo.u32 x, x, 1664525, 1013904223;\n"
    "    shr.u32 y, x, 4;\n"
    "    and.b32 y, y, last;\n"
    "    mad.wide.u32 at, y, 4, first;\n"
    "    st.volatile.global.u32 [at], x;\n"
    "    sub.u32 left, left, 1;\n"
    "    setp.ne.u32 p, left, 0;\n"
    "    @p bra again;\n"
    "    ret;\n}\n";

static void open_driver(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    bool found = true;
#define X(name) found = found && symbol_find(library, #name, &driver.name);
    DRIVER_CALLS(X)
#undef X
    driver.memory.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    driver.memory.location.type = CU_MEM_LOCATION_TYPE_DEVICE;
    if (found && cudaGetDevice(&driver.memory.location.id) == cudaSuccess)
        driver.cuMemGetAllocationGranularity(&driver.granule, &driver.memory,
                                             CU_MEM_ALLOC_GRANULARITY_MINIMUM);
}

static bool has_driver(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, open_driver);
    return driver.granule > 0;
}

/* The pages keep their memory alive, so its handle can go at once. */
static bool back_with_memory(CUdeviceptr at, size_t size) {
    CUmemGenericAllocationHandle handle;
    if (driver.cuMemCreate(&handle, size, &driver.memory, 0))
        return false;
    bool mapped = !driver.cuMemMap(at, size, 0, handle, 0);
    driver.cuMemRelease(handle);
    CUmemAccessDesc access = {driver.memory.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    if (mapped && !driver.cuMemSetAccess(at, size, &access, 1))
        return true;
    if (mapped)
        driver.cuMemUnmap(at, size);
    return false;
}

static bool cuda_map(Pages *pages, size_t least) {
    if (!has_driver())
        return false;
    size_t fence = driver.granule, size = (least + fence - 1) / fence * fence;
    CUdeviceptr start;
    if (driver.cuMemAddressReserve(&start, size + 2 * fence, 0, 0, 0))
        return false;
    if (!back_with_memory(start + fence, size)) {
        driver.cuMemAddressFree(start, size + 2 * fence);
        return false;
    }
    *pages = (Pages){(uint8_t *)(start + fence), size}; /* NOLINT(performance-no-int-to-ptr) */
    return true;
}

static void cuda_unmap(const Pages *pages) {
    CUdeviceptr at = (CUdeviceptr)pages->memory;
    driver.cuMemUnmap(at, pages->size);
    driver.cuMemAddressFree(at - driver.granule, pages->size + 2 * driver.granule);
}

static void cuda_copy(void *stream, void *to, const void *from, size_t size) {
    cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream);
}

static void cuda_fill(void *stream, void *to, int byte, size_t size) {
    cudaMemsetAsync(to, byte, size, stream);
}

static void load_kernel(CUfunction *kernel, const char *source, const char *name) {
    CUmodule module;
    if (has_driver() && !driver.cuModuleLoadData(&module, source))
        driver.cuModuleGetFunction(kernel, module, name);
}

static void load_hold_kernel(void) {
    load_kernel(&driver.hold, HOLD_KERNEL, "sortfuzz_hold");
}

static bool cuda_hold(void *stream, _Atomic uint32_t *gate) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_hold_kernel);
    void *mapped;
    uint64_t nanoseconds = HOLD_NANOSECONDS;
    void *arguments[] = {&mapped, &nanoseconds};
    return driver.hold && cudaStreamSynchronize(stream) == cudaSuccess &&
           cudaHostGetDevicePointer(&mapped, (void *)gate, 0) == cudaSuccess &&
           !driver.cuLaunchKernel(driver.hold, 1, 1, 1, 1, 1, 1, 0, stream, arguments, NULL);
}

static struct {
    void *words; /* which nothing reads */
    int multiprocessors;
} traffic;

static _Thread_local struct {
    cudaStream_t stream;
    void *gate;
} side;

static void prepare_traffic(void) {
    if (has_driver() &&
        !cudaHostAlloc(&traffic.words, BURST_WORDS * sizeof(uint32_t), cudaHostAllocMapped) &&
        !cudaDeviceGetAttribute(&traffic.multiprocessors, cudaDevAttrMultiProcessorCount,
                                driver.memory.location.id))
        load_kernel(&driver.burst, BURST_KERNEL, "sortfuzz_burst");
}

/* Short bursts, and not one long kernel, so that a launch that needs a whole multiprocessor gets
 * its turn. */
static bool cuda_start_traffic(void *stream) {
    enum { BURSTS = 32, WARP = 32 };
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_traffic);
    uint32_t mask = BURST_WORDS - 1, stores = BURST_STORES;
    void *arguments[] = {&side.gate, &traffic.words, &mask, &stores};
    bool sound = driver.burst &&
                 (side.stream || !cudaStreamCreateWithFlags(&side.stream, cudaStreamNonBlocking)) &&
                 (side.gate || !cudaMalloc(&side.gate, sizeof(uint32_t))) &&
                 !cudaMemsetAsync(side.gate, 0, sizeof(uint32_t), stream) &&
                 !cudaStreamSynchronize(stream);
    for (int burst = 0; sound && burst < BURSTS; burst++)
        sound = !driver.cuLaunchKernel(driver.burst, (unsigned)traffic.multiprocessors, 1, 1, WARP,
                                       1, 1, 0, side.stream, arguments, NULL);
    return sound;
}

static void cuda_stop_traffic(void *stream) {
    cudaMemsetAsync(side.gate, 1, sizeof(uint32_t), stream);
    cudaStreamSynchronize(side.stream);
}

/* In this mode the target may not allocate or wait, while other lanes still may. */
static void cuda_begin_capture(void *stream) {
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
}

static void *cuda_end_capture(void *stream) {
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    if (cudaStreamEndCapture(stream, &graph) != cudaSuccess)
        return NULL;
    bool made = cudaGraphInstantiate(&runnable, graph, 0) == cudaSuccess;
    cudaGraphDestroy(graph);
    return made ? runnable : NULL;
}

static void cuda_launch_graph(void *graph, void *stream) {
    cudaGraphLaunch(graph, stream);
}

static void cuda_free_graph(void *graph) {
    cudaGraphExecDestroy(graph);
}

const DeviceOps CUDA_OPS = {cuda_map,          cuda_unmap,         cuda_copy,
                            cuda_fill,         cuda_hold,          cuda_start_traffic,
                            cuda_stop_traffic, cuda_begin_capture, cuda_end_capture,
                            cuda_launch_graph, cuda_free_graph};

/// A reproducer for a sort on the GPU.
#include "parameters.h"
// HEADING
#if SPELLED && IS_HALF
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif
#include "common.h"
static void CHECK(cudaError_t error) { REQUIRE(!error, cudaGetErrorString(error)); }
static void *allocate(size_t bytes, int junk) { // pinned, so that kernels reach it, with more junk on both sides
    char *block;
    CHECK(cudaMallocHost((void **)&block, bytes + 1024));
    return (char *)memset(block, junk, bytes + 1024) + 512;
}
#if UNDER_SANITIZER || SPELLED && IN_TRAFFIC
static char *exact(const void *from, size_t bytes) { // device memory, left uninitialised if there is no `from`
    char *block;
    CHECK(cudaMalloc((void **)&block, bytes ? bytes : 256));
    if (from) CHECK(cudaMemcpy(block, from, bytes, cudaMemcpyHostToDevice));
    return block + (bytes ? 0 : 256);
}
#endif
#if SPELLED && IN_TRAFFIC
static char *fetched(const void *from, size_t bytes) {
    char *block = (char *)malloc(bytes + 1);
    CHECK(cudaMemcpy(block, from, bytes, cudaMemcpyDeviceToHost));
    return block;
}
#endif
#include "interface.h"

#if ON_BUSY_STREAM || TOGETHER
__global__ void keep_busy() {
    for (int i = 0; i < 100; i++) __nanosleep(100000);
}
#endif
#if IN_TRAFFIC
__global__ void burst(volatile unsigned *words) { // holds up other kernels' stores
    unsigned x = (blockIdx.x * 32 + threadIdx.x) * 2654435761u;
    for (int i = 0; i < BURST_STORES; i++) x = x * 1664525 + 1013904223, words[(x >> 4) % BURST_WORDS] = x;
}
static void start_traffic() {
    static unsigned *words = (unsigned *)allocate(4 * BURST_WORDS, 0);
#if SPELLED
    void *used[48]; // so that what the library allocates holds junk, and not the last round's numbers
    for (int i = 0; i < 48; i++) CHECK(cudaMalloc(&used[i], 256 << i / 4)), cudaMemset(used[i], 0xc7, 256 << i / 4);
    for (void *block : used) CHECK(cudaFree(block));
#endif
    int blocks;
    cudaStream_t side;
    CHECK(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0));
    CHECK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
    CHECK(cudaDeviceSynchronize());
    for (int i = 0; i < 8; i++) burst<<<blocks, 32, 0, side>>>(words);
}
#endif
#if MOVES
static cudaStream_t stream;
#define COPY(to, from, bytes) CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream))
#define FILL(to, byte, bytes) CHECK(cudaMemsetAsync(to, byte, bytes, stream))
#endif
#if FENCED
#include <cuda.h>
#include <dlfcn.h>
#define DRIVER(name, ...)                                                                                              \
    REQUIRE(!((decltype(&(name)))dlsym(dlopen("libcuda.so.1", RTLD_NOW), #name))(__VA_ARGS__), #name)
enum { PAGE = 2 << 20 };
static char *between_unmapped_pages(size_t size) {
    CUmemAllocationProp memory = {
        CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
    CUmemAccessDesc access = {memory.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle handle;
    CUdeviceptr start;
    DRIVER(cuMemAddressReserve, &start, size + PAGE + PAGE, 0, 0, 0);
    DRIVER(cuMemCreate, &handle, size, &memory, 0);
    DRIVER(cuMemMap, start + PAGE, size, 0, handle, 0);
    DRIVER(cuMemSetAccess, start + PAGE, size, &access, 1);
    /// NOLINTNEXTLINE(performance-no-int-to-ptr)
    return (char *)start + PAGE;
}
#elif MOVES
static char *place(size_t bytes, size_t alignment) {
    char *block;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed; // only we may allocate
    cudaThreadExchangeStreamCaptureMode(&mode);
    CHECK(cudaMalloc((void **)&block, bytes + alignment));
    cudaThreadExchangeStreamCaptureMode(&mode);
    return block;
}
#endif

#include "stress.h"

#if TOGETHER
// The call, with STRESS_WORDS. The threads' streams all wait for one kernel, and so start together.
static cudaEvent_t start;
static pthread_barrier_t together;
static int unready = pthread_barrier_init(&together, NULL, THREADS);
static int32_t invoke(sortfuzz_target *target, sortfuzz_call *call) {
    cudaStream_t stream;
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    call->stream = stream;
    if (pthread_barrier_wait(&together)) {
        keep_busy<<<1, 1, 0, stream>>>();
        CHECK(cudaEventCreate(&start));
        CHECK(cudaEventRecord(start, stream));
    }
    pthread_barrier_wait(&together);
    CHECK(cudaStreamWaitEvent(stream, start));
    return sortfuzz_invoke(target, call);
}
#endif

#include "run.h"

/* What the runtime tells of a kernel, and lets the host set. */
#include "runtime.h"

enum {
    SM_QUARTERS = 4,    /* each has its share of the registers, for warps of its own */
    REGISTER_GRAIN = 8, /* for each thread */
    SHARED_GRAIN = 128  /* bytes */
};

static int least(int a, int b) {
    return a < b ? a : b;
}

static int grains(int amount, int grain) {
    return (amount + grain - 1) / grain;
}

static int warps_in_registers(const Kernel *kernel) {
    int registers = grains(kernel->needs.registers, REGISTER_GRAIN) * REGISTER_GRAIN;
    return registers ? SM_REGISTERS / SM_QUARTERS / (registers * WARP) * SM_QUARTERS
                     : SM_THREADS / WARP;
}

int kernel_most_threads(const Kernel *kernel) {
    int bound = kernel->needs.most_threads ? kernel->needs.most_threads : MOST_THREADS;
    return least(least(bound, MOST_THREADS), warps_in_registers(kernel) * WARP);
}

static cudaError_t refuse_function(void) {
    return refuse(cudaErrorInvalidDeviceFunction, "what is named is not a kernel");
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attr, const void *func) {
    const Kernel *kernel = kernel_of(func);
    if (!kernel)
        return refuse_function();
    *attr = (struct cudaFuncAttributes){.sharedSizeBytes = (size_t)kernel->needs.static_shared,
                                        .maxThreadsPerBlock = kernel_most_threads(kernel),
                                        .numRegs = kernel->needs.registers,
                                        .ptxVersion = kernel->needs.virtual_arch,
                                        .binaryVersion = kernel->needs.real_arch,
                                        .maxDynamicSharedSizeBytes = kernel->most_dynamic_shared,
                                        .preferredShmemCarveout = cudaSharedmemCarveoutDefault};
    /* A library chooses its kernels by the architecture, so a guess at it proves nothing. */
    return attr->ptxVersion ? cudaSuccess : mislead();
}

cudaError_t cudaFuncSetAttribute(const void *func, enum cudaFuncAttribute attr, int value) {
    Kernel *kernel = kernel_of(func);
    if (!kernel)
        return refuse_function();
    if (attr != cudaFuncAttributeMaxDynamicSharedMemorySize)
        return cudaSuccess;
    int most = OPT_IN_SHARED - kernel->needs.static_shared;
    if (value < 0 || value > most)
        return refuse(cudaErrorInvalidValue,
                      "an opt-in to %d bytes of dynamic shared memory, where the limit is %d",
                      value, most);
    kernel->most_dynamic_shared = value;
    return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *func, enum cudaFuncCache cacheConfig) {
    (void)cacheConfig;
    return kernel_of(func) ? cudaSuccess : refuse_function();
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                          int blockSize, size_t dynamicSMemSize) {
    const Kernel *kernel = kernel_of(func);
    if (!kernel)
        return refuse_function();
    if (blockSize <= 0)
        return refuse(cudaErrorInvalidValue, "the occupancy of a block of %d threads", blockSize);
    *numBlocks = 0;
    if (blockSize > MOST_THREADS || dynamicSMemSize > (size_t)kernel->most_dynamic_shared)
        return cudaSuccess;
    int shared = kernel->needs.static_shared + (int)dynamicSMemSize + RESERVED_SHARED;
    int warps = least(SM_THREADS / WARP, warps_in_registers(kernel));
    *numBlocks = least(least(SM_BLOCKS, warps / grains(blockSize, WARP)),
                       SM_SHARED / SHARED_GRAIN / grains(shared, SHARED_GRAIN));
    return cudaSuccess;
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned flags) {
    (void)flags;
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(numBlocks, func, blockSize,
                                                         dynamicSMemSize);
}

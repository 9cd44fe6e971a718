/* Checks each launch as the runtime would, and then runs nothing. */
#include "runtime.h"

/* CUDA 13 stopped telling a bad grid or block from any other bad argument. */
static const cudaError_t BAD_SHAPE =
    CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;

static bool is_within(dim3 dims, unsigned x, unsigned y, unsigned z) {
    return dims.x - 1 < x && dims.y - 1 < y && dims.z - 1 < z;
}

static cudaError_t refuse_shape(const char *what, dim3 dims) {
    return refuse(BAD_SHAPE, "a launch with a %s of %u x %u x %u", what, dims.x, dims.y, dims.z);
}

static cudaError_t check_launch(const Kernel *kernel, dim3 grid, dim3 block, uint32_t shared) {
    if (!is_within(grid, MOST_GRID_X, MOST_GRID_YZ, MOST_GRID_YZ))
        return refuse_shape("grid", grid);
    int threads = (int)(block.x * block.y * block.z), most = kernel->most_dynamic_shared;
    if (!is_within(block, MOST_THREADS, MOST_THREADS, MOST_BLOCK_Z) || threads > MOST_THREADS)
        return refuse_shape("block", block);
    if (shared > (uint32_t)most)
        return refuse(cudaErrorInvalidValue,
                      "a launch with %u bytes of dynamic shared memory, where the limit is %d",
                      shared, most);
    int bound = kernel->needs.most_threads;
    if (bound && threads > bound)
        return refuse(cudaErrorInvalidValue,
                      "a launch with %d threads in a block, where __launch_bounds__ allows %d",
                      threads, bound);
    if (threads > kernel_most_threads(kernel))
        return refuse(cudaErrorLaunchOutOfResources,
                      "a launch with %d threads in a block, of %d registers each", threads,
                      kernel->needs.registers);
    return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                             size_t sharedMem, cudaStream_t stream) {
    (void)args, (void)stream;
    const Kernel *kernel = kernel_of(func);
    if (!kernel)
        return refuse(cudaErrorInvalidDeviceFunction, "a launch of what is not a kernel");
    /* The real runtime passes on only the low 32 bits of the size. */
    cudaError_t error = check_launch(kernel, gridDim, blockDim, (uint32_t)sharedMem);
    announce_launch(kernel->name, gridDim, blockDim, error);
    return error ? error : host_memory_is_shared() ? mislead() : queue_work();
}
ALSO_AS(cudaLaunchKernel, _ptsz);

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 gridDim, dim3 blockDim, void **args,
                                        size_t sharedMem, cudaStream_t stream) {
    return cudaLaunchKernel(func, gridDim, blockDim, args, sharedMem, stream);
}
ALSO_AS(cudaLaunchCooperativeKernel, _ptsz);

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args) {
    return cudaLaunchKernel(func, config->gridDim, config->blockDim, args, config->dynamicSmemBytes,
                            config->stream);
}
ALSO_AS(cudaLaunchKernelExC, _ptsz);

/* What nvcc makes of <<<...>>>. A kernel's handle is its function on the host. */
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream);
cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                       cudaStream_t *stream);
cudaError_t __cudaGetKernel(const void **handle, const void *function);
extern __typeof__(cudaLaunchKernel) __cudaLaunchKernel __attribute__((alias("cudaLaunchKernel")));
ALSO_AS(__cudaLaunchKernel, _ptsz);

/* A stack, since working out the arguments of one launch may make another. */
enum { MOST_PENDING = 16 };
static _Thread_local cudaLaunchConfig_t pending[MOST_PENDING];
static _Thread_local unsigned pending_count;

unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared, cudaStream_t stream) {
    pending[pending_count++ % MOST_PENDING] = (cudaLaunchConfig_t){
        .gridDim = grid, .blockDim = block, .dynamicSmemBytes = shared, .stream = stream};
    return 0;
}

cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared,
                                       cudaStream_t *stream) {
    const cudaLaunchConfig_t *config = &pending[--pending_count % MOST_PENDING];
    *grid = config->gridDim;
    *block = config->blockDim;
    *shared = config->dynamicSmemBytes;
    *stream = config->stream;
    return cudaSuccess;
}

cudaError_t __cudaGetKernel(const void **handle, const void *function) {
    *handle = function;
    return cudaSuccess;
}

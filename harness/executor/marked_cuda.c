#include "harness/executor/marked.h"

#include <cuda_runtime_api.h>

static bool store_open(MarkMemory *memory, Error *error) {
    cudaError_t code = cudaMalloc((void **)&memory->on_device, memory->size);
    code = code ? code : cudaMemset(memory->on_device, 0, memory->size);
    code = code ? code : cudaMallocHost((void **)&memory->on_host, memory->size);
    return !code || fail(error, "no GPU memory for kernel coverage: %s", cudaGetErrorString(code));
}

/* Until its first call, a lane does not know its stream. */
static void store_put(MarkMemory *memory, void *stream) {
    cudaMemcpyAsync(memory->on_device + memory->rows_at, memory->on_host + memory->rows_at,
                    memory->size - memory->rows_at, cudaMemcpyHostToDevice,
                    stream ? stream : cudaStreamPerThread);
    if (!stream)
        cudaStreamSynchronize(cudaStreamPerThread);
    memory->delaying = true;
}

static bool store_take(MarkMemory *memory, void *stream) {
    cudaMemcpyAsync(memory->on_host, memory->on_device, memory->rows_at, cudaMemcpyDeviceToHost,
                    stream);
    cudaMemsetAsync(memory->on_device, 0, memory->delaying ? memory->size : memory->rows_at,
                    stream);
    memory->delaying = false;
    return cudaStreamSynchronize(stream) == cudaSuccess;
}

const MarkStore CUDA_MARK_STORE = {store_open, store_put, store_take};

#include "harness/executor/marked.h"

#include <cuda_runtime_api.h>

typedef struct Words {
    void *on_device;
    void *on_host;
    size_t size;
} Words;

static void *store_open(size_t count, uint32_t **on_device, Error *error) {
    Words words = {.size = count * sizeof(uint32_t)};
    cudaError_t code = cudaMalloc(&words.on_device, words.size);
    code = code ? code : cudaMemset(words.on_device, 0, words.size);
    code = code ? code : cudaMallocHost(&words.on_host, words.size);
    if (code) {
        error_set(error, "no GPU memory for kernel coverage: %s", cudaGetErrorString(code));
        return NULL;
    }
    *on_device = words.on_device;
    return bytes_copy(&words, sizeof words).data;
}

static const uint32_t *store_queued(void *state, void *stream) {
    Words *words = state;
    cudaMemcpyAsync(words->on_host, words->on_device, words->size, cudaMemcpyDeviceToHost, stream);
    cudaMemsetAsync(words->on_device, 0, words->size, stream);
    return cudaStreamSynchronize(stream) == cudaSuccess ? words->on_host : NULL;
}

const MarkStore CUDA_MARK_STORE = {store_open, store_queued};

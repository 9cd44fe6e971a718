/* Copies an image between ordinary memory and the GPU. */
#ifndef SORTFUZZ_COPY_CUDA_H
#define SORTFUZZ_COPY_CUDA_H

#include <cuda_runtime_api.h>

/* As cudaMemcpyAsync, but a huge copy is shared among the cores that this thread may use. An error
 * is left for the next wait on the stream to report. */
void cuda_copy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
               cudaStream_t stream);

#endif

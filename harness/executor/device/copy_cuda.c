/* The driver takes memory that is not pinned through a buffer of its own, on one core. Here each
 * core has such a buffer. */
#include "harness/executor/device/copy_cuda.h"

#include "harness/base/parallel.h"
#include "harness/base/process.h"

#include <pthread.h>
#include <stdatomic.h>

enum { LEAST_SHARED = 64 << 20, CHUNK = 2 << 20, CHUNKS = 64 };

typedef struct Copy {
    uint8_t *to;
    const uint8_t *from;
    enum cudaMemcpyKind kind;
    cudaStream_t stream;
    int device;
    uint8_t *chunks;
    _Atomic bool taken[CHUNKS];
} Copy;

static int64_t copy_stretch(void *job, int64_t begin, int64_t end) {
    Copy *copy = job;
    size_t own = 0;
    while (atomic_exchange(&copy->taken[own], true))
        own++;
    uint8_t *chunk = copy->chunks + own * CHUNK;
    bool up = copy->kind == cudaMemcpyHostToDevice;
    cudaError_t code = cudaSetDevice(copy->device);
    for (int64_t at = begin; at < end && !code; at += CHUNK) {
        size_t size = (size_t)min_of(end - at, CHUNK);
        if (up)
            memcpy(chunk, copy->from + at, size);
        code = cudaMemcpyAsync(up ? copy->to + at : chunk, up ? chunk : copy->from + at, size,
                               copy->kind, copy->stream);
        code = code ? code : cudaStreamSynchronize(copy->stream);
        if (!up)
            memcpy(copy->to + at, chunk, size);
    }
    copy->taken[own] = false;
    return code ? begin : NOTHING_FOUND;
}

void cuda_copy(void *to, const void *from, size_t size, enum cudaMemcpyKind kind,
               cudaStream_t stream) {
    static _Thread_local void *chunks;
    Copy copy = {.to = to, .from = from, .kind = kind, .stream = stream};
    int cores = size < LEAST_SHARED ? 1 : (int)min_of(core_count(), CHUNKS);
    if (cores > 1 && !chunks && cudaMallocHost(&chunks, (size_t)cores * CHUNK) != cudaSuccess)
        cudaGetLastError();
    copy.chunks = chunks;
    if (cores == 1 || !chunks || cudaGetDevice(&copy.device) != cudaSuccess ||
        parallel_spread(copy_stretch, &copy, (int64_t)size) != NOTHING_FOUND)
        cudaMemcpyAsync(to, from, size, kind, stream);
}

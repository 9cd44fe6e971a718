// A counting sort whose counts have only 22 bits.
#include <sortfuzz/target.h>

__global__ void count_keys(const uint8_t *keys, int64_t count, unsigned *counts) {
    int64_t at = int64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (at < count)
        atomicAdd(&counts[keys[at]], 1);
}

// One block for each key.
__global__ void write_keys(const unsigned *counts, uint8_t *sorted) {
    constexpr unsigned MASK = (1U << 22) - 1;
    for (unsigned key = 0; key < blockIdx.x; key++)
        sorted += counts[key] & MASK;
    for (unsigned at = threadIdx.x; at < (counts[blockIdx.x] & MASK); at += blockDim.x)
        sorted[at] = static_cast<uint8_t>(blockIdx.x);
}

static int32_t sort(sortfuzz_call *call) {
    auto *stream = static_cast<cudaStream_t>(call->stream);
    auto *counts = static_cast<unsigned *>(call->scratch(call, 256 * sizeof(unsigned)));
    if (!counts)
        return SORTFUZZ_ERROR;
    cudaMemsetAsync(counts, 0, 256 * sizeof(unsigned), stream);
    count_keys<<<call->count / 256 + 1, 256, 0, stream>>>(static_cast<const uint8_t *>(call->keys),
                                                          call->count, counts);
    write_keys<<<256, 256, 0, stream>>>(counts, static_cast<uint8_t *>(call->sorted));
    return SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    target->device = SORTFUZZ_CUDA;
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_UINT8);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->sort = sort;
}

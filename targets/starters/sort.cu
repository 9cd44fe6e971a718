// A sortfuzz target. Put your kernels in the place of my_sort, and say below what they accept.
#include <sortfuzz/target.h>

__global__ void my_sort(const int32_t *keys, int32_t *sorted, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, place = 0;
    if (i >= count)
        return;
    for (int j = 0; j < count; j++)
        place += keys[j] < keys[i] || (keys[j] == keys[i] && j < i);
    sorted[place] = keys[i];
}

// Queue the work on call->stream, take memory from call->scratch, and do not synchronise.
static int32_t sort(sortfuzz_call *call) {
    int count = int(call->count);
    my_sort<<<count / 256 + 1, 256, 0, cudaStream_t(call->stream)>>>(
        static_cast<int32_t *>(call->keys), static_cast<int32_t *>(call->sorted), count);
    cudaError_t error = cudaGetLastError();
    return error ? sortfuzz_fail(call, SORTFUZZ_CUDA_ERROR, cudaGetErrorName(error)) : SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    target->library = "my_sort 1.0";
    target->device = SORTFUZZ_CUDA;
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->max_count = 2000; // this sort is quadratic; 0 means no limit
    target->sort = sort;
}

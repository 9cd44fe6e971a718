// A sortfuzz target. Put your kernels in the place of my_topk, and say below what they accept.
#include <sortfuzz/target.h>

// A block writes the indices of the k largest keys of a row, from the largest down.
__global__ void my_topk(const float *keys, int length, int k, int32_t *indices) {
    const float *row = keys + int64_t(blockIdx.x) * length;
    for (int i = threadIdx.x; i < length; i += blockDim.x) {
        int place = 0;
        for (int j = 0; j < length; j++)
            place += row[j] > row[i] || (row[j] == row[i] && j < i);
        if (place < k)
            indices[int64_t(blockIdx.x) * k + place] = i;
    }
}

// Queue the work on call->stream, take memory from call->scratch, and do not synchronise.
static int32_t topk(sortfuzz_call *call) {
    my_topk<<<unsigned(call->lines), 256, 0, cudaStream_t(call->stream)>>>(
        static_cast<float *>(call->keys), int(call->length), int(call->k), call->indices32);
    cudaError_t error = cudaGetLastError();
    return error ? sortfuzz_fail(call, SORTFUZZ_CUDA_ERROR, cudaGetErrorName(error)) : SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    target->library = "my_topk 1.0";
    target->device = SORTFUZZ_CUDA;
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_FLOAT32);
    target->ops = target->indices_only = SORTFUZZ_BIT(SORTFUZZ_TOPK); // or SORTFUZZ_TOPK_UNSORTED
    target->index_size = 4;
    target->needs = SORTFUZZ_DESCENDING; // it takes only the largest
    target->accepts = SORTFUZZ_BATCHED;  // and SORTFUZZ_NAN | SORTFUZZ_ROW_LENGTHS | ...
    target->lines.min = 1;               // a grid cannot be empty,
    target->lines.max = INT32_MAX;       // nor wider than this
    target->length.max = 2000;           // this top-k is quadratic
    target->sort = topk;
}

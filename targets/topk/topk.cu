// topk.cuda: the example top-k on the GPU.
#include "declare.h"
#include "select.h"

__global__ void select_rows(const sortfuzz_call call) {
    __shared__ Shared shared;
    select_row(&shared, row_of(&call, blockIdx.x));
}

static int32_t topk(sortfuzz_call *call) {
    select_rows<<<unsigned(call->lines), 256, 0, cudaStream_t(call->stream)>>>(*call);
    const cudaError_t error = cudaGetLastError();
    return error ? sortfuzz_fail(call, SORTFUZZ_CUDA_ERROR, cudaGetErrorName(error)) : SORTFUZZ_OK;
}

SORTFUZZ_TARGET(target) {
    declare(target);
    target->device = SORTFUZZ_CUDA;
    target->capturable = 1;
    target->sort = topk;
}

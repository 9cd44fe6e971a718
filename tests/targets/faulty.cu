// A sort of up to 32 ints with a fault that only a GPU has, named by the macro FAULT. Each needs at
// least 5 keys and a descending sort.
#include "sortfuzz/target.h"

#ifndef FAULT
#define FAULT WILD_WRITE
#endif

enum { NONE, WILD_WRITE, SPINS, SCRATCH_OVERRUN, RETURNS_ERROR };

__global__ void rank_keys(const int *keys, int *sorted, int count, bool down, int fault,
                          char *scratch) {
    const int i = threadIdx.x;
    if (i >= count)
        return;
    int place = 0;
    for (int k = 0; k < count; k++)
        place += keys[k] == keys[i] ? k < i : (keys[k] < keys[i]) != down;
    sorted[place + (fault == WILD_WRITE ? 1LL << 42 : 0)] = keys[i];
    if (fault == SCRATCH_OVERRUN)
        scratch[100000] = 0;
    while (fault == SPINS) // NOLINT(bugprone-infinite-loop): that is the fault
        __nanosleep(1000);
}

static int32_t sort(sortfuzz_call *call) {
    const bool down = call->features & SORTFUZZ_DESCENDING;
    const int fault = down && call->count >= 5 ? FAULT : NONE;
    char *scratch =
        fault == SCRATCH_OVERRUN ? static_cast<char *>(call->scratch(call, 100000)) : nullptr;
    if (fault == SCRATCH_OVERRUN && scratch == nullptr)
        return SORTFUZZ_ERROR;
    rank_keys<<<fault == RETURNS_ERROR ? 0 : 1, 32, 0, static_cast<cudaStream_t>(call->stream)>>>(
        static_cast<const int *>(call->keys), static_cast<int *>(call->sorted),
        static_cast<int>(call->count), down, fault, scratch);
    // In CUDA 13 a bad launch is error 1, which is also SORTFUZZ_UNSUPPORTED.
    return fault == RETURNS_ERROR ? cudaGetLastError() : cudaSuccess;
}

SORTFUZZ_TARGET(target) {
    target->device = SORTFUZZ_CUDA;
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->accepts = SORTFUZZ_DESCENDING;
    target->max_count = 32;
    target->sort = sort;
}

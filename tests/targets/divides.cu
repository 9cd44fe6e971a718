// A sort of up to 32 ints beside divisions whose divisor can be zero. With GUARDED, the source
// never divides by zero, though nvcc moves most of the divisions above their guards.
#include "sortfuzz/target.h"

namespace {

__device__ __attribute__((noinline)) int share_of(int total, int parts) {
#ifdef GUARDED
    return parts ? total / parts : 0;
#else
    return parts > 3 ? 0 : total / parts; // NOLINT(*DivideZero): that is the fault
#endif
}

// `divisor` is 0 only for a descending sort of 5 keys or more, and then no entry of `wanted` is.
__global__ void divide(const volatile int *wanted, long *results, int count, int divisor,
                       long wide) {
    for (int i = 0; i < count; i++)
        if (wanted[i])
            results[i] += count / divisor;
#pragma unroll 1
    for (int i = 0; i < count; i++)
        results[i] += wanted[i] ? count % divisor + i : 1;
#pragma unroll 1
    for (int i = 0; i < count; i++)
        if (wanted[i] && count / divisor > 3)
            results[i]++;
#pragma unroll 1
    for (int i = 0; i < count; i++)
        if (wanted[i])
            results[i] += wide / divisor / (wide - 1) + results[count / divisor % count];
#pragma unroll 1
    for (int i = 0; i < count; i++)
        if (divisor != 0)
            for (int k = 0; k < count / divisor; k++)
                results[k] += wanted[i];
    results[0] += share_of(count, divisor);
}

__global__ void rank_keys(const int *keys, int *sorted, int count, bool down) {
    const int i = threadIdx.x;
    if (i >= count)
        return;
    int place = 0;
    for (int k = 0; k < count; k++)
        place += keys[k] == keys[i] ? k < i : (keys[k] < keys[i]) != down;
    if (place >= count)
        __nanosleep(count); // never reached
    sorted[place] = keys[i];
}

int32_t sort(sortfuzz_call *call) {
    const auto stream = static_cast<cudaStream_t>(call->stream);
    const int count = static_cast<int>(call->count);
    const bool down = call->features & SORTFUZZ_DESCENDING;
    const int divisor = down && count >= 5 ? 0 : 2;
    auto *wanted = static_cast<int *>(call->scratch(call, 32 * sizeof(int)));
    auto *results = static_cast<long *>(call->scratch(call, 32 * sizeof(long)));
    if (!wanted || !results)
        return sortfuzz_fail(call, SORTFUZZ_UNSUPPORTED, "out of scratch");
    cudaMemsetAsync(wanted, divisor, 32 * sizeof(int), stream);
    cudaMemsetAsync(results, 0, 32 * sizeof(long), stream);
    divide<<<1, 1, 0, stream>>>(wanted, results, count, divisor, 1L << 40);
    rank_keys<<<1, 32, 0, stream>>>(static_cast<const int *>(call->keys),
                                    static_cast<int *>(call->sorted), count, down);
    return SORTFUZZ_OK;
}

} // namespace

SORTFUZZ_TARGET(target) {
    target->device = SORTFUZZ_CUDA;
    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);
    target->accepts = SORTFUZZ_DESCENDING;
    target->max_count = 32;
    target->sort = sort;
}

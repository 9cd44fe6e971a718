// cub.topk: cub::DeviceTopK::MaxPairs and MinPairs, with each key's index as its value.
#if __has_include(<cub/device/device_topk.cuh>) // from CCCL 3.2 on
#include "matrix.cuh"
#include "text.cuh"

#include <cub/device/device_topk.cuh>
#include <cub/version.cuh>
#include <cuda/iterator>
#include <cuda/stream_ref>

template <class Key>
cudaError_t select_keys(sortfuzz_call *call, void *scratch, size_t &bytes) {
    namespace execution = cuda::execution;
    const auto wishes =
        cuda::std::execution::env{cuda::stream_ref{stream_of(call)},
                                  execution::require(execution::determinism::not_guaranteed,
                                                     execution::output_ordering::unsorted)};
    const auto *keys = static_cast<const Key *>(call->keys);
    auto *taken = static_cast<Key *>(call->sorted);
    const cuda::counting_iterator<int32_t> indices{0};
    const auto count = static_cast<int32_t>(call->count), k = static_cast<int32_t>(call->k);
    return uses(call, SORTFUZZ_DESCENDING)
               ? cub::DeviceTopK::MaxPairs(scratch, bytes, keys, taken, indices, call->indices32,
                                           count, k, wishes)
               : cub::DeviceTopK::MinPairs(scratch, bytes, keys, taken, indices, call->indices32,
                                           count, k, wishes);
}

template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call) {
    size_t bytes = 0;
    if (const cudaError_t error = select_keys<Key>(call, nullptr, bytes); error != cudaSuccess)
        return status_of(call, error);
    void *scratch = call->scratch(call, bytes);
    return status_of(call,
                     scratch ? select_keys<Key>(call, scratch, bytes) : cudaErrorMemoryAllocation);
}

#ifndef SORTFUZZ_EXTRA_UNIT
SORTFUZZ_TARGET(target) {
    static const std::string library =
        name_and_version("CUB", CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
    declare_matrix(target);
    target->library = library.c_str();
    target->ops = SORTFUZZ_BIT(SORTFUZZ_TOPK_UNSORTED);
    target->index_size = 4;
    target->accepts = SORTFUZZ_DESCENDING;
    target->contract.order_source =
        "cub/device/device_topk.cuh: the k largest or smallest items, in no set order. It says "
        "nothing of NaN, so none is sent.";
}
#endif

#endif

// cub.radix.decomposer: cub::DeviceRadixSort on a struct, which a decomposer takes apart.
#include "radix.cuh"

#include <cuda/std/tuple>

// A key's own bytes, as one member.
template <class Key, class = void>
struct Record {
    Key whole;

    __host__ __device__ auto parts() {
        return cuda::std::tuple<Key &>(whole);
    }
};

// An integer's, as two halves. In turn they give the order, and the bits, of the whole.
template <class Key>
struct Record<Key, std::enable_if_t<std::is_integral_v<Key> && (sizeof(Key) > 1)>> {
    using Low = std::conditional_t<sizeof(Key) == 2, uint8_t,
                                   std::conditional_t<sizeof(Key) == 4, uint16_t, uint32_t>>;
    using High = std::conditional_t<std::is_signed_v<Key>, std::make_signed_t<Low>, Low>;
    Low low;
    High high;

    __host__ __device__ auto parts() {
        return cuda::std::tuple<High &, Low &>(high, low);
    }
};

struct Decomposer {
    template <class Key>
    __host__ __device__ auto operator()(Record<Key> &record) const {
        return record.parts();
    }
};

template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call) {
    static_assert(sizeof(Record<Key>) == sizeof(Key));
    const auto sort = directed_sort<cub::DeviceRadixSort, Value>(call);
    if (uses(call, SORTFUZZ_BIT_RANGE))
        return call_on_arrays<Record<Key>, Value>(call, sort, call->count, Decomposer{},
                                                  call->begin_bit, call->end_bit, stream_of(call));
    return call_on_arrays<Record<Key>, Value>(call, sort, call->count, Decomposer{},
                                              stream_of(call));
}

#ifndef SORTFUZZ_EXTRA_UNIT
SORTFUZZ_TARGET(target) {
    declare_radix_sort(target);
}
#endif

// cub.radix.values-N: cub::DeviceRadixSort with values of VALUE_BYTES, which CUB tunes apart.
//
// A call's values have 4 bytes. Narrower ones are slices of those, each sorted on its own with the
// same keys, which a stable sort moves alike. A wider one is the value several times over.
#include "radix.cuh"

#ifndef VALUE_BYTES
#define VALUE_BYTES 16
#endif

using Carried = std::conditional_t<VALUE_BYTES == 1, uint8_t,
                                   std::conditional_t<VALUE_BYTES == 2, uint16_t, uint4>>;
static_assert(sizeof(Carried) == VALUE_BYTES);
constexpr int SLICES = VALUE_BYTES < 4 ? 4 / VALUE_BYTES : 1;
constexpr int THREADS = 256;

template <class Narrow>
__device__ void carry(const uint32_t &value, int slice, Narrow &carried) {
    carried = reinterpret_cast<const Narrow *>(&value)[slice];
}

template <class Narrow>
__device__ void restore(Narrow carried, int slice, uint32_t &value) {
    reinterpret_cast<Narrow *>(&value)[slice] = carried;
}

inline __device__ void carry(const uint32_t &value, int /*slice*/, uint4 &carried) {
    carried = {value, value + 1, value + 2, value + 3};
}

// A value that has come apart becomes one that the call never had.
inline __device__ void restore(uint4 carried, int /*slice*/, uint32_t &value) {
    const auto [x, y, z, w] = carried;
    value = y == x + 1 && z == x + 2 && w == x + 3 ? x : 0;
}

template <bool Back>
__global__ void convert(uint32_t *values, Carried *carried, int64_t count, int slice) {
    const int64_t i = int64_t{blockIdx.x} * THREADS + threadIdx.x;
    if (i < count && Back)
        restore(carried[i], slice, values[i]);
    else if (i < count)
        carry(values[i], slice, carried[i]);
}

template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call) {
    if constexpr (has_values<Value>) {
        const auto [keys, sorted, values, sorted_values] = arrays_of<Key, Value>(call);
        const int64_t count = call->count;
        auto *in = static_cast<Carried *>(call->scratch(call, count * sizeof(Carried)));
        auto *out = static_cast<Carried *>(call->scratch(call, count * sizeof(Carried)));
        if (in == nullptr || out == nullptr)
            return sortfuzz_fail(call, SORTFUZZ_UNSUPPORTED, "no room for the values");
        const auto blocks = static_cast<unsigned>(count / THREADS + 1);
        int32_t status = SORTFUZZ_OK;
        for (int slice = 0; slice < SLICES && status == SORTFUZZ_OK; slice++) {
            convert<false><<<blocks, THREADS, 0, stream_of(call)>>>(values, in, count, slice);
            status =
                call_twice(call, directed_sort<cub::DeviceRadixSort, Value>(call), keys, sorted, in,
                           out, count, call->begin_bit, call->end_bit, stream_of(call));
            convert<true>
                <<<blocks, THREADS, 0, stream_of(call)>>>(sorted_values, out, count, slice);
        }
        return status;
    } else {
        return sortfuzz_fail(call, SORTFUZZ_UNSUPPORTED, "this target is about values");
    }
}

#ifndef SORTFUZZ_EXTRA_UNIT
SORTFUZZ_TARGET(target) {
    declare_radix_sort(target);
    target->ops = SORTFUZZ_BIT(SORTFUZZ_PAIRS);
    target->accepts &= ~SORTFUZZ_DOUBLE_BUFFER;
    target->scratch_alignment = alignof(Carried);
}
#endif

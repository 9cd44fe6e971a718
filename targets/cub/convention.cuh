// CUB's calling conventions: two calls around a block of scratch, on pointers or on DoubleBuffers.
#pragma once

#include "call.cuh"
#include "matrix.cuh"
#include "spelling.cuh"

#include <cub/util_type.cuh>

#include <limits>

// The type of the count picks CUB's offset type, and with it other kernels and tile sizes.
#ifdef COUNT_TYPE
using Count = COUNT_TYPE;
#else
using Count = int64_t;
#endif

inline Count count_of(const sortfuzz_call *call) {
    return static_cast<Count>(call->count);
}

inline std::string spell_count() {
    if (std::is_same_v<Count, int64_t>)
        return "count";
    return (std::is_signed_v<Count> ? "int" : "uint") + std::to_string(sizeof(Count) * 8) +
           "_t(count)";
}

inline void declare_device_sort(sortfuzz_target *target) {
    declare_matrix(target);
    target->library = cub_library();
    target->max_count =
        sizeof(Count) < 8 ? static_cast<int64_t>(std::numeric_limits<Count>::max()) : 0;
    // cub/util_temporary_storage.cuh, AliasTemporaries: it asks for room to align the block itself.
    target->scratch_alignment = 1;
}

// The one of a radix sort's four functions that the call asks for.
template <class Cub, class Value>
auto directed_sort(const sortfuzz_call *call) {
    const bool descending = uses(call, SORTFUZZ_DESCENDING);
    return [=](auto &&...all) {
        if constexpr (has_values<Value>)
            return descending ? Cub::SortPairsDescending(all...) : Cub::SortPairs(all...);
        else
            return descending ? Cub::SortKeysDescending(all...) : Cub::SortKeys(all...);
    };
}

// Calls sort(scratch, bytes, arguments...) to learn the size of the scratch, and again to sort.
template <class Sort, class... Arguments>
int32_t call_twice(sortfuzz_call *call, Sort sort, Arguments &&...arguments) {
    size_t bytes = 0;
    const cudaError_t error = sort(static_cast<void *>(nullptr), bytes, arguments...);
    if (error != cudaSuccess)
        return status_of(call, error);
    void *scratch = call->scratch(call, bytes);
    if (scratch == nullptr)
        return sortfuzz_fail(call, SORTFUZZ_UNSUPPORTED, "no room for the scratch");
    return status_of(call, sort(scratch, bytes, arguments...));
}

template <class Key, class Value, class Sort, class... Rest>
int32_t call_on_pointers(sortfuzz_call *call, Sort sort, Rest... rest) {
    const Arrays<Key, Value> arrays = arrays_of<Key, Value>(call);
    if constexpr (has_values<Value>)
        return call_twice(call, sort, arrays.keys, arrays.sorted, arrays.values,
                          arrays.sorted_values, rest...);
    else
        return call_twice(call, sort, arrays.keys, arrays.sorted, rest...);
}

template <class Key, class Value, class Sort, class... Rest>
int32_t call_on_double_buffers(sortfuzz_call *call, Sort sort, Rest... rest) {
    const Arrays<Key, Value> arrays = arrays_of<Key, Value>(call);
    cub::DoubleBuffer<Key> keys(arrays.keys, arrays.sorted);
    int32_t status;
    if constexpr (has_values<Value>) {
        cub::DoubleBuffer<Value> values(arrays.values, arrays.sorted_values);
        status = call_twice(call, sort, keys, values, rest...);
        call->result->in_values = values.selector == 0;
    } else {
        status = call_twice(call, sort, keys, rest...);
    }
    call->result->in_keys = keys.selector == 0;
    return status;
}

// Passes `sort` the call's arrays in the form that the call asks for, and then `rest`.
template <class Key, class Value, class Sort, class... Rest>
int32_t call_on_arrays(sortfuzz_call *call, Sort sort, Rest... rest) {
    if (uses(call, SORTFUZZ_DOUBLE_BUFFER))
        return call_on_double_buffers<Key, Value>(call, sort, rest...);
    return call_on_pointers<Key, Value>(call, sort, rest...);
}

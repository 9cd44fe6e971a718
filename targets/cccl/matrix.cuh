// From a call's dtype and value size to the C++ types that an adapter's sort_as is compiled for.
#pragma once

#include <sortfuzz/target.h>

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cstdint>
#include <tuple>
#include <type_traits>

// Matrix.cmake sets both. An adapter that is compiled on its own gets one dtype.
#ifndef SORTFUZZ_DTYPES
#define SORTFUZZ_DTYPES SORTFUZZ_BIT(SORTFUZZ_FLOAT32)
#define SORTFUZZ_VALUE_SIZES 4
#endif

// In the order of enum sortfuzz_dtype.
using KeyTypes = std::tuple<bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t,
                            uint64_t, __half, __nv_bfloat16, float, double>;
static_assert(std::tuple_size_v<KeyTypes> == SORTFUZZ_FLOAT64 + 1);

// The Value of a sort of keys only.
struct NoValue {};

template <class Value>
constexpr bool has_values = !std::is_same_v<Value, NoValue>;

// Each adapter defines this.
template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call);

template <uint32_t Dtype>
int32_t sort_dtype(sortfuzz_call *call) {
    using Key = std::tuple_element_t<Dtype, KeyTypes>;
    if (call->op == SORTFUZZ_SORT)
        return sort_as<Key, NoValue>(call);
    if constexpr ((SORTFUZZ_VALUE_SIZES & 4) != 0) {
        if (call->value_size == 4)
            return sort_as<Key, uint32_t>(call);
    }
    if constexpr ((SORTFUZZ_VALUE_SIZES & 8) != 0) {
        if (call->value_size == 8)
            return sort_as<Key, uint64_t>(call);
    }
    return sortfuzz_fail(call, SORTFUZZ_UNSUPPORTED, "not built for this size of value");
}

template <uint32_t Dtype = 0>
int32_t sort_any(sortfuzz_call *call) {
    if constexpr ((SORTFUZZ_DTYPES & SORTFUZZ_BIT(Dtype)) != 0) {
        if (call->dtype == Dtype)
            return sort_dtype<Dtype>(call);
    }
    if constexpr (Dtype + 1 < std::tuple_size_v<KeyTypes>)
        return sort_any<Dtype + 1>(call);
    else
        return sortfuzz_fail(call, SORTFUZZ_UNSUPPORTED, "not built for this dtype");
}

// Declares exactly the cells that were compiled.
inline void declare_matrix(sortfuzz_target *target) {
    target->device = SORTFUZZ_CUDA;
    target->dtypes = SORTFUZZ_DTYPES;
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT) | SORTFUZZ_BIT(SORTFUZZ_PAIRS);
    target->value_sizes = SORTFUZZ_VALUE_SIZES;
    target->max_rank = 1;
    target->sort = sort_any<>;
}

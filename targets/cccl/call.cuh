// A sortfuzz_call in the terms of CUDA C++.
#pragma once

#include <sortfuzz/target.h>

#include <cuda_runtime.h>

#include <cstdio>

inline bool uses(const sortfuzz_call *call, sortfuzz_feature feature) {
    return (call->features & feature) != 0;
}

inline cudaStream_t stream_of(const sortfuzz_call *call) {
    return static_cast<cudaStream_t>(call->stream);
}

template <class Key, class Value>
struct Arrays {
    Key *keys, *sorted;
    Value *values, *sorted_values;
};

template <class Key, class Value>
Arrays<Key, Value> arrays_of(const sortfuzz_call *call) {
    return {static_cast<Key *>(call->keys), static_cast<Key *>(call->sorted),
            static_cast<Value *>(call->values), static_cast<Value *>(call->sorted_values)};
}

inline int32_t status_of(sortfuzz_call *call, cudaError_t error) {
    if (error == cudaSuccess)
        return SORTFUZZ_OK;
    char message[sizeof call->result->message];
    (void)snprintf(message, sizeof message, "%s: %s", cudaGetErrorName(error),
                   cudaGetErrorString(error));
    return sortfuzz_fail(call, SORTFUZZ_CUDA_ERROR, message);
}

// For a sort that only works in place: puts the input where the result belongs. The arrays may be
// mapped host memory, hence cudaMemcpyDefault.
inline cudaError_t copy_to_results(const sortfuzz_call *call) {
    if (uses(call, SORTFUZZ_IN_PLACE))
        return cudaSuccess;
    const auto copy = [call](void *to, const void *from, size_t size) {
        return cudaMemcpyAsync(to, from, call->count * size, cudaMemcpyDefault, stream_of(call));
    };
    const cudaError_t error = copy(call->sorted, call->keys, call->key_size);
    if (error != cudaSuccess || call->op != SORTFUZZ_PAIRS)
        return error;
    return copy(call->sorted_values, call->values, call->value_size);
}

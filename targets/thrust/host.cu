// thrust.host: the same four sorts on Thrust's host system, which needs no GPU.
#include "declare.cuh"

#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/sort.h>

#include <cstring>

// Any order but less and greater takes the merge sort. This one makes every NaN greatest.
struct NanGreatest {
    bool descending;

    template <class T>
    __host__ __device__ bool operator()(T a, T b) const {
        // NOLINTNEXTLINE(misc-redundant-expression)
        return descending ? b < a || (b == b && a != a) : a < b || (a == a && b != b);
    }
};

template <class Key, class Value, class Order>
void sort_results(sortfuzz_call *call, Order order) {
    const Arrays<Key, Value> arrays = arrays_of<Key, Value>(call);
    Key *const first = arrays.sorted, *const last = first + call->count;
    if constexpr (has_values<Value>) {
        if (uses(call, SORTFUZZ_STABLE))
            thrust::stable_sort_by_key(thrust::host, first, last, arrays.sorted_values, order);
        else
            thrust::sort_by_key(thrust::host, first, last, arrays.sorted_values, order);
    } else {
        if (uses(call, SORTFUZZ_STABLE))
            thrust::stable_sort(thrust::host, first, last, order);
        else
            thrust::sort(thrust::host, first, last, order);
    }
}

template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call) {
    std::memmove(call->sorted, call->keys, call->count * sizeof(Key));
    if constexpr (has_values<Value>)
        std::memmove(call->sorted_values, call->values, call->count * sizeof(Value));
    if (uses(call, SORTFUZZ_COMPARATOR))
        sort_results<Key, Value>(call, NanGreatest{uses(call, SORTFUZZ_DESCENDING)});
    else if (uses(call, SORTFUZZ_DESCENDING))
        sort_results<Key, Value>(call, thrust::greater<Key>());
    else
        sort_results<Key, Value>(call, thrust::less<Key>());
    return SORTFUZZ_OK;
}

#ifndef SORTFUZZ_EXTRA_UNIT
SORTFUZZ_TARGET(target) {
    declare_thrust(target);
    target->device = SORTFUZZ_CPU;
}
#endif

// thrust.sort: thrust::sort, stable_sort, sort_by_key and stable_sort_by_key on the CUDA system.
#include "call.cuh"
#include "declare.cuh"
#include "matrix.cuh"
#include "text.cuh"
#include "total_order.cuh"

#include <thrust/functional.h>
#include <thrust/sort.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system_error.h>

#include <new>

// Thrust's temporary storage, from the call's scratch. sortfuzz takes it back after the call.
struct ScratchAllocator {
    using value_type = char;
    sortfuzz_call *call;

    char *allocate(size_t bytes) const {
        void *block = call->scratch(call, bytes);
        if (block == nullptr)
            throw std::bad_alloc();
        return static_cast<char *>(block);
    }

    void deallocate(char * /*block*/, size_t /*bytes*/) const {}
};

// `order` is one comparison object, or none.
template <class Key, class Value, class... Order>
void sort_results(sortfuzz_call *call, Order... order) {
    const auto policy = thrust::cuda::par_nosync(ScratchAllocator{call}).on(stream_of(call));
    const Arrays<Key, Value> arrays = arrays_of<Key, Value>(call);
    Key *const first = arrays.sorted, *const last = first + call->count;
    if constexpr (has_values<Value>) {
        if (uses(call, SORTFUZZ_STABLE))
            thrust::stable_sort_by_key(policy, first, last, arrays.sorted_values, order...);
        else
            thrust::sort_by_key(policy, first, last, arrays.sorted_values, order...);
    } else {
        if (uses(call, SORTFUZZ_STABLE))
            thrust::stable_sort(policy, first, last, order...);
        else
            thrust::sort(policy, first, last, order...);
    }
}

template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call) {
    if (const cudaError_t error = copy_to_results(call); error != cudaSuccess)
        return status_of(call, error);
    try {
        // Thrust takes its radix sort for less and greater, and its merge sort for any other order.
        if (uses(call, SORTFUZZ_COMPARATOR))
            sort_results<Key, Value>(call, total_order(call));
        else if (uses(call, SORTFUZZ_DESCENDING))
            sort_results<Key, Value>(call, thrust::greater<Key>());
        else
            sort_results<Key, Value>(call);
    } catch (const thrust::system_error &error) {
        if (error.code().category() != thrust::cuda_category())
            throw;
        return status_of(call, static_cast<cudaError_t>(error.code().value()));
    }
    return SORTFUZZ_OK;
}

#ifndef SORTFUZZ_EXTRA_UNIT
static void spell(const sortfuzz_call *call, sortfuzz_spelling *spelling) {
    std::string prelude = "#include <thrust/execution_policy.h>\n"
                          "#include <thrust/functional.h>\n"
                          "#include <thrust/sort.h>\n";
    std::string function = uses(call, SORTFUZZ_STABLE) ? "thrust::stable_sort" : "thrust::sort";
    std::string arguments = "thrust::cuda::par_nosync, sorted, sorted + count";
    if (call->op == SORTFUZZ_PAIRS) {
        function += "_by_key";
        arguments += ", sorted_values";
    }
    if (uses(call, SORTFUZZ_COMPARATOR)) {
        prelude += total_order_definition;
        arguments += ",\n    " + spell_total_order(call);
    } else if (uses(call, SORTFUZZ_DESCENDING)) {
        arguments += ",\n    thrust::greater<Key>()";
    }
    set_spelling(spelling, prelude,
                 spell_copy_to_results(call) + function + "(" + arguments + ");\n");
}

SORTFUZZ_TARGET(target) {
    declare_thrust(target);
    target->spell = spell;
}
#endif

// cub.merge: cub::DeviceMergeSort.
#include "convention.cuh"
#include "spelling.cuh"
#include "total_order.cuh"

#include <cub/device/device_merge_sort.cuh>

// CUB has no StableSortPairsCopy, nor before 2.1 a StableSortKeysCopy. For those calls the adapter
// copies and then sorts in place.
static bool has_copy_form(const sortfuzz_call *call) {
    return !uses(call, SORTFUZZ_IN_PLACE) &&
           !((call->op == SORTFUZZ_PAIRS || CUB_VERSION < 200100) && uses(call, SORTFUZZ_STABLE));
}

template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call) {
    using Cub = cub::DeviceMergeSort;
    // The inputs stay non-const so that the Copy forms share their kernels with the others.
    const Arrays<Key, Value> arrays = arrays_of<Key, Value>(call);
    const bool stable = uses(call, SORTFUZZ_STABLE);
    const bool copy = has_copy_form(call);
    if (const cudaError_t error = copy ? cudaSuccess : copy_to_results(call); error != cudaSuccess)
        return status_of(call, error);

    const auto sort = [=](void *scratch, size_t &bytes, auto... rest) {
        const auto [keys, sorted, values, sorted_values] = arrays;
        if constexpr (has_values<Value>) {
            if (copy)
                return Cub::SortPairsCopy(scratch, bytes, keys, values, sorted, sorted_values,
                                          rest...);
            return stable ? Cub::StableSortPairs(scratch, bytes, sorted, sorted_values, rest...)
                          : Cub::SortPairs(scratch, bytes, sorted, sorted_values, rest...);
        } else {

#if CUB_VERSION >= 200100
            if (copy && stable)
                return Cub::StableSortKeysCopy(scratch, bytes, keys, sorted, rest...);
#endif
            if (copy)
                return Cub::SortKeysCopy(scratch, bytes, keys, sorted, rest...);
            return stable ? Cub::StableSortKeys(scratch, bytes, sorted, rest...)
                          : Cub::SortKeys(scratch, bytes, sorted, rest...);
        }
    };
    return call_twice(call, sort, count_of(call), total_order(call), stream_of(call));
}

#ifndef SORTFUZZ_EXTRA_UNIT
static void spell(const sortfuzz_call *call, sortfuzz_spelling *spelling) {
    const bool pairs = call->op == SORTFUZZ_PAIRS;
    const std::string function = "cub::DeviceMergeSort::" + spell_stable(call) + spell_sort(call);
    const std::string inputs = pairs ? "keys, values, " : "keys, ";
    const std::string rest = (pairs ? "sorted, sorted_values, " : "sorted, ") + spell_count() +
                             ", " + spell_total_order(call);
    set_spelling(
        spelling,
        std::string("#include <cub/device/device_merge_sort.cuh>\n") + total_order_definition,
        has_copy_form(call) ? spell_call_twice(function + "Copy", inputs + rest)
                            : spell_copy_to_results(call) + spell_call_twice(function, rest));
}

SORTFUZZ_TARGET(target) {
    declare_device_sort(target);
    target->capturable = 1;
    // There is no overload without a comparison object, so SORTFUZZ_COMPARATOR changes nothing.
    target->accepts = SORTFUZZ_DESCENDING | SORTFUZZ_STABLE | SORTFUZZ_IN_PLACE |
                      SORTFUZZ_COMPARATOR | SORTFUZZ_NAN;
    target->spell = spell;
    target->contract.order_source =
        "cub/device/device_merge_sort.cuh, SortKeys and SortPairs: the result follows compare_op, "
        "which must be a strict weak order. In the one passed here, NaN is greatest and -0 equals "
        "+0.";
    target->contract.stability_source =
        "cub/device/device_merge_sort.cuh, StableSortKeys, StableSortKeysCopy and StableSortPairs "
        "keep equal keys in their input order; the other calls disclaim it.";
    target->contract.memory_source =
        "cub/device/device_merge_sort.cuh, SortKeysCopy, StableSortKeysCopy and SortPairsCopy "
        "leave their input as it was; the other calls rearrange the arrays that they are given.";
}
#endif

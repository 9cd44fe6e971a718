// cub.segmented: cub::DeviceSegmentedSort.
#include "convention.cuh"
#include "spelling.cuh"

#include <cub/device/device_segmented_sort.cuh>

template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call) {
    using Cub = cub::DeviceSegmentedSort;
    const bool descending = uses(call, SORTFUZZ_DESCENDING);
    const bool stable = uses(call, SORTFUZZ_STABLE);
    const auto sort = [=](auto &&...all) {
        if constexpr (has_values<Value>) {
            if (descending)
                return stable ? Cub::StableSortPairsDescending(all...)
                              : Cub::SortPairsDescending(all...);
            return stable ? Cub::StableSortPairs(all...) : Cub::SortPairs(all...);
        } else {
            if (descending)
                return stable ? Cub::StableSortKeysDescending(all...)
                              : Cub::SortKeysDescending(all...);
            return stable ? Cub::StableSortKeys(all...) : Cub::SortKeys(all...);
        }
    };
    return call_on_arrays<Key, Value>(call, sort, call->count, call->segments, call->begins,
                                      call->ends, stream_of(call));
}

#ifndef SORTFUZZ_EXTRA_UNIT
static void spell(const sortfuzz_call *call, sortfuzz_spelling *spelling) {
    const std::string function =
        "cub::DeviceSegmentedSort::" + spell_stable(call) + spell_directed_sort(call);
    set_spelling(spelling, "#include <cub/device/device_segmented_sort.cuh>\n",
                 spell_call_on_arrays(call, function, "count, segments, begins, ends"));
}

SORTFUZZ_TARGET(target) {
    // Not capturable: with many segments it waits to read back the sizes of their groups.
    declare_device_sort(target);
    target->accepts =
        SORTFUZZ_SEGMENTS | SORTFUZZ_DESCENDING | SORTFUZZ_STABLE | SORTFUZZ_DOUBLE_BUFFER;
    target->needs = SORTFUZZ_SEGMENTS;
#if CUB_VERSION < 300000
    target->max_count = INT32_MAX; // CUB 2 takes the count as an int
#endif
    target->spell = spell;
    target->contract.order_source =
        "cub/device/device_segmented_sort.cuh, Overview: each segment comes out in order, by an "
        "algorithm that depends on its size, so NaN has no promised place. SortKeys: two keys tie "
        "when neither is less, so -0 equals +0.";
    target->contract.stability_source =
        "cub/device/device_segmented_sort.cuh, StableSortKeys, StableSortPairs and their "
        "Descending forms keep equal keys in their input order; the other calls disclaim it.";
    target->contract.memory_source =
        "cub/device/device_segmented_sort.cuh, Supported Types, SortKeys and SortPairs: nothing "
        "outside the segments is read or written; the pointer overloads leave their input as it "
        "was; the DoubleBuffer overloads may change the segments of both halves.";
}
#endif

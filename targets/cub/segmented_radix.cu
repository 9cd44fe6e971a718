// cub.segmented-radix: cub::DeviceSegmentedRadixSort.
#include "convention.cuh"
#include "spelling.cuh"

#include <cub/device/device_segmented_radix_sort.cuh>

template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call) {
    const auto sort = directed_sort<cub::DeviceSegmentedRadixSort, Value>(call);
    return call_on_arrays<Key, Value>(call, sort, static_cast<int>(call->count),
                                      static_cast<int>(call->segments), call->begins, call->ends,
                                      call->begin_bit, call->end_bit, stream_of(call));
}

#ifndef SORTFUZZ_EXTRA_UNIT
static void spell(const sortfuzz_call *call, sortfuzz_spelling *spelling) {
    set_spelling(spelling, "#include <cub/device/device_segmented_radix_sort.cuh>\n",
                 spell_call_on_arrays(
                     call, "cub::DeviceSegmentedRadixSort::" + spell_directed_sort(call),
                     "int(count), int(segments), begins, ends,\n    " + spell_bit_range(call)));
}

SORTFUZZ_TARGET(target) {
    declare_device_sort(target);
    target->capturable = 1;
    target->accepts = SORTFUZZ_SEGMENTS | SORTFUZZ_DESCENDING | SORTFUZZ_STABLE |
                      SORTFUZZ_DOUBLE_BUFFER | SORTFUZZ_BIT_RANGE | SORTFUZZ_NAN;
    target->needs = SORTFUZZ_SEGMENTS;
    target->max_count = INT32_MAX; // CUB 3.0 takes the count as an int
    target->spell = spell;
    target->contract.nan_order = SORTFUZZ_NAN_BY_BITS;
    target->contract.terms = SORTFUZZ_ALWAYS_STABLE | SORTFUZZ_EITHER_ZERO_BITS;
    target->contract.order_source =
        "cub/device/device_segmented_radix_sort.cuh, See Also, defers to "
        "cub/device/device_radix_sort.cuh, Floating-Point Special Cases and Transformations: a NaN "
        "goes where its transformed bits put it, the two zeros tie, and a bit range applies to the "
        "transformed key. Neither says which zero's bits the two share.";
    target->contract.stability_source =
        "cub/device/device_segmented_radix_sort.cuh, See Also, defers to "
        "cub/device/device_radix_sort.cuh, Stability: every call keeps equal keys in their input "
        "order, and that includes -0 beside +0.";
    target->contract.memory_source =
        "cub/device/device_segmented_radix_sort.cuh, See Also, SortKeys and SortPairs: nothing "
        "outside the segments is read or written; the pointer overloads leave their input as it "
        "was; the DoubleBuffer overloads may change the segments of both halves.";
}
#endif

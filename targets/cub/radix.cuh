// What all the forms of cub::DeviceRadixSort promise.
#pragma once

#include "convention.cuh"
#include "spelling.cuh"

#include <cub/device/device_radix_sort.cuh>

inline void declare_radix_sort(sortfuzz_target *target) {
    declare_device_sort(target);
    target->capturable = 1;
    target->accepts = SORTFUZZ_DESCENDING | SORTFUZZ_STABLE | SORTFUZZ_DOUBLE_BUFFER |
                      SORTFUZZ_BIT_RANGE | SORTFUZZ_NAN;
    target->contract.nan_order = SORTFUZZ_NAN_BY_BITS;
    target->contract.terms = SORTFUZZ_ALWAYS_STABLE | SORTFUZZ_EITHER_ZERO_BITS;
    target->contract.order_source =
        "cub/device/device_radix_sort.cuh, Floating-Point Special Cases and Transformations: a NaN "
        "goes where its transformed bits put it, the two zeros tie, and a bit range applies to the "
        "transformed key. cub/block/radix_rank_sort_operations.cuh, note on BaseDigitExtractor: "
        "both zeros take the bits of +0, but of -0 in a descending onesweep sort.";
    target->contract.stability_source =
        "cub/device/device_radix_sort.cuh, Stability: every call keeps equal keys in their input "
        "order, and that includes -0 beside +0.";
    target->contract.memory_source =
        "cub/device/device_radix_sort.cuh, SortKeys and SortPairs: the pointer overloads leave "
        "their input as it was; the DoubleBuffer overloads may change both halves, and the "
        "selector names the half with the result.";
}

// cub.radix: cub::DeviceRadixSort.
#include "convention.cuh"
#include "spelling.cuh"

#include <cub/device/device_radix_sort.cuh>

// The type of the count picks CUB's offset type, and with it other kernels and tile sizes. Any key
// can have a 64-bit count; these also get the int that most callers pass, whenever it fits.
static constexpr bool has_int_count([[maybe_unused]] size_t key_size) {
#ifdef SORTFUZZ_WIDE
    return true;
#else
    return key_size == 4;
#endif
}

template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call) {
    using Cub = cub::DeviceRadixSort;
    const bool descending = uses(call, SORTFUZZ_DESCENDING);
    const auto sort = [=](auto &&...all) {
        if constexpr (has_values<Value>)
            return descending ? Cub::SortPairsDescending(all...) : Cub::SortPairs(all...);
        else
            return descending ? Cub::SortKeysDescending(all...) : Cub::SortKeys(all...);
    };
    if constexpr (has_int_count(sizeof(Key))) {
        if (call->count <= INT32_MAX)
            return call_on_arrays<Key, Value>(call, sort, static_cast<int>(call->count),
                                              call->begin_bit, call->end_bit, stream_of(call));
    }
    return call_on_arrays<Key, Value>(call, sort, call->count, call->begin_bit, call->end_bit,
                                      stream_of(call));
}

#ifndef SORTFUZZ_EXTRA_UNIT
static void spell(const sortfuzz_call *call, sortfuzz_spelling *spelling) {
    const bool as_int = has_int_count(call->key_size) && call->count <= INT32_MAX;
    set_spelling(
        spelling, "#include <cub/device/device_radix_sort.cuh>\n",
        spell_call_on_arrays(call, "cub::DeviceRadixSort::" + spell_directed_sort(call),
                             (as_int ? "int(count), " : "count, ") + spell_bit_range(call)));
}

SORTFUZZ_TARGET(target) {
    declare_matrix(target);
    target->library = cub_library();
    target->accepts = SORTFUZZ_DESCENDING | SORTFUZZ_STABLE | SORTFUZZ_DOUBLE_BUFFER |
                      SORTFUZZ_BIT_RANGE | SORTFUZZ_NAN;
    target->spell = spell;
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
#endif

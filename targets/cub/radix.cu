// cub.radix: cub::DeviceRadixSort.
#include "radix.cuh"

// Any key can have a 64-bit count; these also get the int that most callers pass, whenever it fits.
static constexpr bool has_int_count([[maybe_unused]] size_t key_size) {
#if defined(COUNT_TYPE)
    return false;
#elif defined(SORTFUZZ_WIDE)
    return true;
#else
    return key_size == 4;
#endif
}

template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call) {
    const auto sort = directed_sort<cub::DeviceRadixSort, Value>(call);
    if constexpr (has_int_count(sizeof(Key))) {
        if (call->count <= INT32_MAX)
            return call_on_arrays<Key, Value>(call, sort, static_cast<int>(call->count),
                                              call->begin_bit, call->end_bit, stream_of(call));
    }
    return call_on_arrays<Key, Value>(call, sort, count_of(call), call->begin_bit, call->end_bit,
                                      stream_of(call));
}

#ifndef SORTFUZZ_EXTRA_UNIT
static void spell(const sortfuzz_call *call, sortfuzz_spelling *spelling) {
    const bool as_int = has_int_count(call->key_size) && call->count <= INT32_MAX;
    set_spelling(spelling, "#include <cub/device/device_radix_sort.cuh>\n",
                 spell_call_on_arrays(call, "cub::DeviceRadixSort::" + spell_directed_sort(call),
                                      (as_int ? "int(count), " : spell_count() + ", ") +
                                          spell_bit_range(call)));
}

SORTFUZZ_TARGET(target) {
    declare_radix_sort(target);
    target->spell = spell;
}
#endif

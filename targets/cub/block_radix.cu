// cub.block-radix: cub::BlockRadixSort.
#include "collective.cuh"

#include <cub/block/block_radix_sort.cuh>

#include <cstring>

template <class Key, class Value>
struct BlockRadix {
    template <class Tile>
    using Cub = cub::BlockRadixSort<Key, Tile::THREADS, Tile::ITEMS, CubValue<Value>>;

    // Last in any bit range. The sort is stable, so a real key like it stays ahead.
    __device__ static Key padding(const Key * /*row*/, Rows rows) {
        using Traits = cub::Traits<Key>;
        const auto bits = rows.descending ? Traits::LOWEST_KEY : Traits::MAX_KEY;
        Key key;
        memcpy(&key, &bits, sizeof key);
        return key;
    }

    template <class Tile, class Storage, class Keys, class Values>
    __device__ static void sort(Storage &storage, Keys &keys, Values &values, Key /*padding*/,
                                Rows rows) {
        const auto call = [&](auto &...arrays) {
            if (rows.descending)
                Cub<Tile>(storage).SortDescending(arrays..., rows.begin_bit, rows.end_bit);
            else
                Cub<Tile>(storage).Sort(arrays..., rows.begin_bit, rows.end_bit);
        };
        if constexpr (has_values<Value>)
            call(keys, values);
        else
            call(keys);
    }
};

using Largest = Tile<256, 8>;

template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call) {
    return sort_in_tiles<BlockRadix<Key, Value>, Key, Value, Tile<32, 1>, Tile<96, 3>, Largest>(
        call);
}

#ifndef SORTFUZZ_EXTRA_UNIT
SORTFUZZ_TARGET(target) {
    declare_collective(target, Largest::SIZE);
    target->accepts |= SORTFUZZ_BIT_RANGE;
    target->contract.nan_order = SORTFUZZ_NAN_BY_BITS;
    target->contract.terms = SORTFUZZ_ALWAYS_STABLE | SORTFUZZ_EITHER_ZERO_BITS;
    target->contract.order_source =
        "cub/block/block_radix_sort.cuh, Floating-Point Special Cases and Bitwise Key "
        "Transformations: a NaN goes where its transformed bits put it, the two zeros tie, and a "
        "bit range applies to the transformed key. It does not say which zero's bits the two "
        "share.";
    target->contract.stability_source =
        "cub/block/block_radix_sort.cuh, Stability: equal keys keep their input order, and that "
        "includes -0 beside +0.";
}
#endif

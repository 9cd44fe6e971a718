// cub::BlockMergeSort and cub::WarpMergeSort have one interface, that of BlockMergeSortStrategy.
#pragma once

#include "collective.cuh"
#include "total_order.cuh"

template <class Key, class Value, template <class, class, class> class Strategy>
struct Merge {
    template <class Tile>
    using Cub = Strategy<Key, CubValue<Value>, Tile>;

    // CUB's oob_default, after which no key of the row may be ordered.
    __device__ static Key padding(const Key *row, Rows rows) {
        Key last = rows.length ? row[0] : Key{};
        for (int i = 1; i < rows.length; i++)
            last = TotalOrder{rows.descending}(last, row[i]) ? row[i] : last;
        return last;
    }

    template <class Tile, class Storage, class Keys, class Values>
    __device__ static void sort(Storage &storage, Keys &keys, Values &values, Key padding,
                                Rows rows) {
        const auto call = [&](auto &&...arguments) {
            if (rows.stable)
                Cub<Tile>(storage).StableSort(arguments...);
            else
                Cub<Tile>(storage).Sort(arguments...);
        };
        const auto call_on = [&](auto &...arrays) {
            if (rows.length == Tile::SIZE)
                call(arrays..., TotalOrder{rows.descending});
            else
                call(arrays..., TotalOrder{rows.descending}, rows.length, padding);
        };
        if constexpr (has_values<Value>)
            call_on(keys, values);
        else
            call_on(keys);
    }
};

inline void declare_collective_merge(sortfuzz_target *target, int64_t longest_row) {
    declare_collective(target, longest_row);
    target->contract.order_source =
        "cub/block/block_merge_sort.cuh, BlockMergeSortStrategy::Sort: the first valid_items "
        "follow compare_op, unless one is ordered after oob_default. In the order passed here, NaN "
        "is greatest and -0 equals +0.";
    target->contract.stability_source =
        "cub/block/block_merge_sort.cuh, BlockMergeSortStrategy::StableSort keeps equal keys in "
        "their input order; Sort disclaims it.";
}

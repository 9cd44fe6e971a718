// cub.block-merge: cub::BlockMergeSort.
#include "collective_merge.cuh"

#include <cub/block/block_merge_sort.cuh>

template <class Key, class Value, class Tile>
using BlockMerge = cub::BlockMergeSort<Key, Tile::THREADS, Tile::ITEMS, Value>;
using Largest = Tile<256, 4>;

template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call) {
    return sort_in_tiles<Merge<Key, Value, BlockMerge>, Key, Value, Tile<32, 1>, Tile<64, 3>,
                         Largest>(call);
}

#ifndef SORTFUZZ_EXTRA_UNIT
SORTFUZZ_TARGET(target) {
    declare_collective_merge(target, Largest::SIZE);
}
#endif

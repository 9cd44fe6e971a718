// cub.warp-merge: cub::WarpMergeSort, in whole warps and in logical warps that share one.
#include "collective_merge.cuh"

#include <cub/warp/warp_merge_sort.cuh>

template <class Key, class Value, class Tile>
using WarpMerge = cub::WarpMergeSort<Key, Tile::ITEMS, Tile::THREADS, Value>;
using Largest = Tile<32, 7, 4>;

template <class Key, class Value>
int32_t sort_as(sortfuzz_call *call) {
    return sort_in_tiles<Merge<Key, Value, WarpMerge>, Key, Value, Tile<2, 2, 32>, Tile<8, 4, 8>,
                         Largest>(call);
}

#ifndef SORTFUZZ_EXTRA_UNIT
SORTFUZZ_TARGET(target) {
    declare_collective_merge(target, Largest::SIZE);
}
#endif

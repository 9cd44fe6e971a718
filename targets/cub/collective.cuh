// CUB's block and warp sorts work on keys that are already in registers. This is the kernel around
// them: each row of a call goes to one group of threads, in the smallest tile that holds it.
#pragma once

#include "call.cuh"
#include "matrix.cuh"
#include "spelling.cuh"

#include <cub/util_type.cuh>

template <class Value>
using CubValue = std::conditional_t<has_values<Value>, Value, cub::NullType>;

// `Groups` of them make a block.
template <int Threads, int Items, int Groups = 1>
struct Tile {
    static constexpr int THREADS = Threads, ITEMS = Items, GROUPS = Groups, SIZE = Threads * Items;
};

struct Rows {
    int64_t count;
    int length;
    bool descending, stable;
    int begin_bit, end_bit;
};

// A Sorter has the class Cub<Tile>, the key that pads a row, and the call of CUB.
template <class Sorter, class Tile, class Key, class Value>
__global__ void sort_rows(Arrays<Key, Value> arrays, Rows rows) {
    __shared__ typename Sorter::template Cub<Tile>::TempStorage storage[Tile::GROUPS];
    const int group = threadIdx.x / Tile::THREADS,
              first = threadIdx.x % Tile::THREADS * Tile::ITEMS;
    const int64_t row = int64_t{blockIdx.x} * Tile::GROUPS + group, start = row * rows.length;
    if (row >= rows.count)
        return;
    const Key padding = Sorter::padding(arrays.keys + start, rows);
    Key keys[Tile::ITEMS];
    CubValue<Value> values[Tile::ITEMS] = {};
    for (int i = 0; i < Tile::ITEMS; i++) {
        keys[i] = first + i < rows.length ? arrays.keys[start + first + i] : padding;
        if constexpr (has_values<Value>)
            values[i] = first + i < rows.length ? arrays.values[start + first + i] : 0;
    }
    Sorter::template sort<Tile>(storage[group], keys, values, padding, rows);
    for (int i = 0; i < Tile::ITEMS && first + i < rows.length; i++) {
        arrays.sorted[start + first + i] = keys[i];
        if constexpr (has_values<Value>)
            arrays.sorted_values[start + first + i] = values[i];
    }
}

template <class Sorter, class Key, class Value, class Tile, class... Larger>
int32_t sort_in_tiles(sortfuzz_call *call) {
    const int64_t length = call->shape[call->rank - 1];
    if (length > Tile::SIZE) {
        if constexpr (sizeof...(Larger) > 0)
            return sort_in_tiles<Sorter, Key, Value, Larger...>(call);
        else
            return sortfuzz_fail(call, SORTFUZZ_UNSUPPORTED, "the row fits no tile");
    }
    // With no keys there is still a row, since a tile with none valid is a call worth making.
    const Rows rows = {length ? call->count / length : 1,
                       static_cast<int>(length),
                       uses(call, SORTFUZZ_DESCENDING),
                       uses(call, SORTFUZZ_STABLE),
                       call->begin_bit,
                       call->end_bit};
    const auto blocks = static_cast<unsigned>(rows.count / Tile::GROUPS + 1);
    sort_rows<Sorter, Tile><<<blocks, Tile::THREADS * Tile::GROUPS, 0, stream_of(call)>>>(
        arrays_of<Key, Value>(call), rows);
    return status_of(call, cudaGetLastError());
}

inline void declare_collective(sortfuzz_target *target, int64_t longest_row) {
    declare_matrix(target);
    target->library = cub_library();
    target->accepts = SORTFUZZ_DESCENDING | SORTFUZZ_STABLE | SORTFUZZ_BATCHED | SORTFUZZ_NAN;
    target->max_rank = 2;
    target->max_count = longest_row * 8;
    target->capturable = 1;
    target->contract.memory_source =
        "targets/cub/collective.cuh, sort_rows: only the results' rows are written.";
}

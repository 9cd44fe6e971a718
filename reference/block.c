#include "reference/block.h"

static inline void load_sized(Strided strided, int size, Block block, uint64_t *restrict keys) {
    strided.size = size;
    if (strided.step == 1) {
        for (int i = 0; i < block.count; i++)
            keys[i] = key_load(strided.first, size, block.first + i);
        return;
    }
    for (int i = 0; i < block.count; i++)
        keys[i] = strided_at(&strided, block.first + i);
}

VECTORISED void block_keys(const Strided *strided, Block block, uint64_t *keys) {
    switch (strided->size) {
    case 1: load_sized(*strided, 1, block, keys); break;
    case 2: load_sized(*strided, 2, block, keys); break;
    case 4: load_sized(*strided, 4, block, keys); break;
    default: load_sized(*strided, 8, block, keys); break;
    }
}

void block_results(const LineCheck *check, Block block, uint64_t *restrict keys) {
    if (check->sorted.first)
        block_keys(&check->sorted, block, keys);
    if (check->sorted.first && !check->rewrites_nan && !check->rewrites_zero)
        return;
    for (int i = 0; i < block.count; i++)
        if (!check->sorted.first || may_be_rewritten(check, keys[i]))
            keys[i] = result_at(check, block.first + i);
}

void block_sources(const LineCheck *check, Block block, int64_t *restrict sources) {
    block_keys(&check->sources, block, (uint64_t *)sources);
    if (!check->by_value && check->sources.size == 8)
        return;
    const LineCheck own = *check;
    for (int i = 0; i < block.count; i++)
        sources[i] = own.by_value ? source_of_value(&own, (uint64_t)sources[i])
                                  : source_of_index(&own, (uint64_t)sources[i]);
}

VECTORISED void block_ranks(const Order *order, Block block, const uint64_t *keys,
                            uint64_t *restrict ranks) {
    const Order own = *order;
    /* The test lets the compiler drop the other families from this copy of the loop. */
    if (own.type.family == FAMILY_SIGNED) {
        for (int i = 0; i < block.count; i++)
            ranks[i] = rank_of(&own, keys[i]);
        return;
    }
    for (int i = 0; i < block.count; i++)
        ranks[i] = rank_of(&own, keys[i]);
}

void block_identities(const LineCheck *check, Block block, uint64_t *restrict keys) {
    for (int i = 0; (check->rewrites_nan || check->rewrites_zero) && i < block.count; i++)
        keys[i] = identity(check, keys[i]);
}

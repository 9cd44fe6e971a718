#include "reference/block.h"

static inline void load_sized(Strand strand, int size, Block block, uint64_t *restrict keys) {
    strand.size = size;
    for (int i = 0; i < block.count; i++)
        keys[i] = strand_at(&strand, block.first + i);
}

void block_keys(const Strand *strand, Block block, uint64_t *keys) {
    switch (strand->size) {
    case 1: load_sized(*strand, 1, block, keys); break;
    case 2: load_sized(*strand, 2, block, keys); break;
    case 4: load_sized(*strand, 4, block, keys); break;
    default: load_sized(*strand, 8, block, keys); break;
    }
}

void block_results(const Trial *trial, Block block, uint64_t *restrict keys) {
    if (trial->sorted.first)
        block_keys(&trial->sorted, block, keys);
    if (trial->sorted.first && !trial->rewrites_nan && !trial->rewrites_zero)
        return;
    for (int i = 0; i < block.count; i++)
        if (!trial->sorted.first || may_be_rewritten(trial, keys[i]))
            keys[i] = result_at(trial, block.first + i);
}

void block_sources(const Trial *trial, Block block, int64_t *restrict sources) {
    block_keys(&trial->sources, block, (uint64_t *)sources);
    if (!trial->by_value)
        return;
    const Trial own = *trial;
    for (int i = 0; i < block.count; i++)
        sources[i] = source_of_value(&own, (uint64_t)sources[i]);
}

void block_ranks(const Order *order, Block block, const uint64_t *keys, uint64_t *restrict ranks) {
    const Order own = *order;
    for (int i = 0; i < block.count; i++)
        ranks[i] = rank_of(&own, keys[i]);
}

void block_identities(const Trial *trial, Block block, uint64_t *restrict keys) {
    for (int i = 0; (trial->rewrites_nan || trial->rewrites_zero) && i < block.count; i++)
        keys[i] = identity(trial, keys[i]);
}

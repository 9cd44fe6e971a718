/* line_check.h's ways to read a line, for many keys at once. A loop that does one thing to a block
 * tests the dtype and the call once, and not at each key. */
#ifndef SORTFUZZ_BLOCK_H
#define SORTFUZZ_BLOCK_H

#include "reference/line_check.h"

enum { BLOCK_SIZE = 256 };

/* The positions from `first` on that a block holds. */
typedef struct Block {
    int64_t first;
    int count;
} Block;

/* Its count is 0 at the end. */
static inline Block block_at(int64_t first, int64_t end) {
    return (Block){first, (int)min_of(end - first, BLOCK_SIZE)};
}

static inline Block block_after(Block block, int64_t end) {
    return block_at(block.first + block.count, end);
}

void block_keys(const Strided *strided, Block block, uint64_t *keys);
void block_results(const LineCheck *check, Block block, uint64_t *keys);
void block_sources(const LineCheck *check, Block block, int64_t *sources);
void block_ranks(const Order *order, Block block, const uint64_t *keys, uint64_t *ranks);

/* In place. */
void block_identities(const LineCheck *check, Block block, uint64_t *keys);

#endif

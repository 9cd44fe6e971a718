#include "reference/passes.h"

#include "harness/base/parallel.h"
#include "reference/block.h"
#include "reference/ties.h"

#include <stdatomic.h>

typedef struct Pass {
    const LineCheck *check;
    _Atomic uint8_t *seen; /* a bit for each source */
    _Atomic uint64_t balance;
} Pass;

/* True if it had been seen before. Only a bitmap that other threads use needs the locked form. */
static inline bool see(_Atomic uint8_t *seen, int64_t source, bool shared) {
    _Atomic uint8_t *byte = &seen[source / 8];
    uint8_t bit = (uint8_t)(1 << source % 8);
    if (shared)
        return atomic_fetch_or_explicit(byte, bit, memory_order_relaxed) & bit;
    uint8_t old = atomic_load_explicit(byte, memory_order_relaxed);
    atomic_store_explicit(byte, old | bit, memory_order_relaxed);
    return old & bit;
}

/* Finds twice the position, and one more if it is the pairing that is wrong. */
static int64_t sources_stretch(void *job, int64_t begin, int64_t end) {
    const Pass *pass = job;
    const LineCheck check = *pass->check;
    _Atomic uint8_t *seen = pass->seen;
    bool shared = end - begin < line_check_kept(&check);
    int64_t sources[BLOCK_SIZE];
    uint64_t sorted[BLOCK_SIZE];
    for (Block block = block_at(begin, end); block.count; block = block_after(block, end)) {
        block_sources(&check, block, sources);
        if (check.sorted.first)
            block_keys(&check.sorted, block, sorted);
        for (int i = 0; i < block.count; i++) {
            if (!in_line(&check, sources[i]) || see(seen, sources[i], shared))
                return (block.first + i) * 2;
            if (check.sorted.first &&
                !is_its_key(&check, sorted[i], strided_at(&check.keys, sources[i])))
                return (block.first + i) * 2 + 1;
        }
    }
    return NOTHING_FOUND;
}

Rule pass_sources(const LineCheck *check, int64_t *at) {
    Pass pass = {check, .seen = allocate((size_t)check->length / 8 + 1, 1)};
    int64_t found = parallel_least(sources_stretch, &pass, line_check_kept(check));
    free((void *)pass.seen);
    if (found == NOTHING_FOUND)
        return RULE_NONE;
    *at = found / 2;
    return found % 2 ? RULE_PAIRING : RULE_INDICES;
}

VECTORISED static uint64_t sum_of_hashes(const LineCheck *check, const Strided *strided,
                                         int64_t begin, int64_t end) {
    uint64_t keys[BLOCK_SIZE], sum = 0;
    for (Block block = block_at(begin, end); block.count; block = block_after(block, end)) {
        block_keys(strided, block, keys);
        block_identities(check, block, keys);
        for (int i = 0; i < block.count; i++)
            sum += mix(keys[i]);
    }
    return sum;
}

static int64_t balance_stretch(void *job, int64_t begin, int64_t end) {
    Pass *pass = job;
    const LineCheck *check = pass->check;
    pass->balance += sum_of_hashes(check, &check->keys, begin, end) -
                     sum_of_hashes(check, &check->sorted, begin, end);
    return NOTHING_FOUND;
}

/* Two different multisets have the same sum of hashes about once in 2^64 times. */
Rule pass_permutation(const LineCheck *check) {
    Pass pass = {.check = check};
    parallel_least(balance_stretch, &pass, check->length);
    return pass.balance ? RULE_PERMUTATION : RULE_NONE;
}

/* What a stretch finds, from the gravest: a position out of order; UNSTABLE and a position; or that
 * there are equal keys which differ in their bits. */
#define UNSTABLE (MAX_EXTENT * 2)
#define MIXED_TIES (MAX_EXTENT * 4)

/* What one block finds. Its first key is there only to be compared with the second. */
VECTORISED static int64_t order_block(const LineCheck *check, Block block) {
    uint64_t keys[BLOCK_SIZE], ranks[BLOCK_SIZE];
    block_results(check, block, keys);
    block_ranks(&check->order, block, keys, ranks);
    for (int i = 1; i < block.count; i++)
        if (ranks[i] < ranks[i - 1])
            return block.first + i;
    if (!check->stable)
        return NOTHING_FOUND;
    /* Ties come at random, so these loops use & and do not branch on them. */
    if (!check->sources.first) {
        bool mixed = false;
        for (int i = 1; i < block.count; i++)
            mixed |= (ranks[i] == ranks[i - 1]) & (keys[i] != keys[i - 1]);
        return mixed ? MIXED_TIES : NOTHING_FOUND;
    }
    int64_t sources[BLOCK_SIZE], found = NOTHING_FOUND;
    block_sources(check, block, sources);
    for (int i = block.count - 1; i > 0; i--) {
        bool swapped = (ranks[i] == ranks[i - 1]) & (sources[i] < sources[i - 1]);
        found = swapped ? UNSTABLE + block.first + i - 1 : found;
    }
    return found;
}

static int64_t order_stretch(void *job, int64_t begin, int64_t end) {
    const LineCheck *check = ((const Pass *)job)->check;
    int64_t found = NOTHING_FOUND;
    for (int64_t at = max_of(begin - 1, 0); at < end - 1 && found >= UNSTABLE; at += BLOCK_SIZE - 1)
        found = min_of(found, order_block(check, block_at(at, end)));
    return found;
}

Rule pass_order(const LineCheck *check, int64_t *at) {
    int64_t found = parallel_least(order_stretch, &(Pass){.check = check}, check->length);
    Rule rule = found < UNSTABLE ? RULE_ORDER : RULE_STABILITY;
    if (found == MIXED_TIES)
        found = tie_out_of_place(check);
    if (found == NOTHING_FOUND)
        return RULE_NONE;
    *at = found % UNSTABLE;
    return rule;
}

#include "reference/selection.h"

static int64_t keys_below(const Trial *trial, uint64_t rank, bool or_equal) {
    int64_t count = 0;
    for (int64_t i = 0; i < trial->length; i++) {
        uint64_t own = rank_of(&trial->order, strand_at(&trial->keys, i));
        count += own < rank || (or_equal && own == rank);
    }
    return count;
}

/* Below the highest rank taken, the result has just the line's keys, by a sum of their hashes. */
static bool topk_is_right(const Trial *trial, int64_t *at) {
    uint64_t highest = 0;
    for (int64_t i = 0; i < trial->k; i++) {
        uint64_t rank = result_rank(trial, i);
        if (rank >= highest || trial->op == OP_TOPK)
            *at = i;
        if (rank < highest && trial->op == OP_TOPK)
            return false;
        highest = rank > highest ? rank : highest;
    }
    uint64_t balance = 0;
    for (int64_t i = 0; i < trial->length; i++) {
        uint64_t rank = rank_of(&trial->order, strand_at(&trial->keys, i));
        balance += rank < highest ? mix(rank) : 0;
        if (i < trial->k && (rank = result_rank(trial, i)) < highest)
            balance -= mix(rank);
    }
    return balance == 0 && trial->k <= keys_below(trial, highest, true);
}

static bool kthvalue_is_right(const Trial *trial) {
    uint64_t rank = result_rank(trial, 0);
    return keys_below(trial, rank, false) < trial->k && trial->k <= keys_below(trial, rank, true);
}

static bool partition_is_right(const Trial *trial, int64_t *at) {
    uint64_t pivot = result_rank(trial, trial->k);
    for (*at = 0; *at < trial->length; ++*at)
        if (*at < trial->k ? result_rank(trial, *at) > pivot : result_rank(trial, *at) < pivot)
            return false;
    return true;
}

bool selection_is_right(const Trial *trial, int64_t *at) {
    *at = 0;
    if (op_is_topk(trial->op))
        return topk_is_right(trial, at);
    return trial->op == OP_KTHVALUE ? kthvalue_is_right(trial) : partition_is_right(trial, at);
}

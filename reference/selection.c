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

/* An order by bits may tell apart two zeros, or two NaNs, that have one rank. */
static bool are_tied(const Trial *trial, int64_t source, int64_t other_source) {
    uint64_t key = strand_at(&trial->keys, source), other = strand_at(&trial->keys, other_source);
    return trial->order.by_sign ? key == other
                                : rank_of(&trial->order, key) == rank_of(&trial->order, other);
}

/* Ties are listed in the line's order, and none is left behind that comes before the last taken. */
static bool topk_is_stable(const Trial *trial, int64_t *at) {
    for (*at = 0; *at + 1 < trial->k; ++*at) {
        int64_t source = source_at(trial, *at), next = source_at(trial, *at + 1);
        if (next < source && are_tied(trial, source, next))
            return false;
    }
    int64_t last = source_at(trial, *at), left_behind = 0;
    for (int64_t i = 0; i < last; i++)
        left_behind += are_tied(trial, i, last);
    for (int64_t i = 0; i < *at; i++)
        left_behind -= are_tied(trial, source_at(trial, i), last);
    return left_behind == 0;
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

Rule selection_check(const Trial *trial, int64_t *at) {
    *at = 0;
    bool right = op_is_topk(trial->op)      ? topk_is_right(trial, at)
                 : trial->op == OP_KTHVALUE ? kthvalue_is_right(trial)
                                            : partition_is_right(trial, at);
    if (!right)
        return RULE_ORDER;
    bool stable = trial->stable && trial->op == OP_TOPK && trial->sources.first && trial->k > 0;
    return stable && !topk_is_stable(trial, at) ? RULE_STABILITY : RULE_NONE;
}

#include "reference/selection.h"

#include "harness/base/parallel.h"

/* How the keys of a line lie about one rank. */
typedef struct Split {
    const Trial *trial;
    uint64_t rank;
    _Atomic int64_t below, equal;
    _Atomic uint64_t hashes; /* the sum of those of the ranks below */
} Split;

static int64_t split_stretch(void *job, int64_t begin, int64_t end) {
    Split *split = job;
    const Trial *trial = split->trial;
    int64_t below = 0, equal = 0;
    uint64_t hashes = 0;
    for (int64_t i = begin; i < end; i++) {
        uint64_t rank = rank_of(&trial->order, strand_at(&trial->keys, i));
        below += rank < split->rank;
        equal += rank == split->rank;
        hashes += rank < split->rank ? mix(rank) : 0;
    }
    split->below += below;
    split->equal += equal;
    split->hashes += hashes;
    return NOTHING_FOUND;
}

/* Below the highest rank taken, the result has just the line's keys, by a sum of their hashes. */
static bool topk_is_right(const Trial *trial, int64_t *at) {
    uint64_t highest = 0, hashes = 0;
    for (int64_t i = 0; i < trial->k; i++) {
        uint64_t rank = result_rank(trial, i);
        if (rank >= highest || trial->op == OP_TOPK)
            *at = i;
        if (rank < highest && trial->op == OP_TOPK)
            return false;
        highest = rank > highest ? rank : highest;
    }
    for (int64_t i = 0; i < trial->k; i++) {
        uint64_t rank = result_rank(trial, i);
        hashes += rank < highest ? mix(rank) : 0;
    }
    Split split = {.trial = trial, .rank = highest};
    parallel_least(split_stretch, &split, trial->length);
    return hashes == split.hashes && trial->k <= split.below + split.equal;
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
    Split split = {.trial = trial, .rank = result_rank(trial, 0)};
    parallel_least(split_stretch, &split, trial->length);
    return split.below < trial->k && trial->k <= split.below + split.equal;
}

/* Finds a key on the wrong side of the pivot. */
static int64_t partition_stretch(void *job, int64_t begin, int64_t end) {
    const Trial *trial = job;
    uint64_t pivot = result_rank(trial, trial->k);
    for (int64_t i = begin; i < end; i++)
        if (i < trial->k ? result_rank(trial, i) > pivot : result_rank(trial, i) < pivot)
            return i;
    return NOTHING_FOUND;
}

static bool partition_is_right(const Trial *trial, int64_t *at) {
    *at = min_of(parallel_least(partition_stretch, (void *)trial, trial->length), trial->length);
    return *at == trial->length;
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

static bool kthvalue_is_in_line(const Trial *trial) {
    for (int64_t i = 0; i < trial->length; i++)
        if (is_its_key(trial, strand_at(&trial->sorted, 0), strand_at(&trial->keys, i)))
            return true;
    return false;
}

/* The position of a key that the result has more often than the line, or k. */
static int64_t extra_key_of_topk(const Trial *trial) {
    int64_t k = trial->k, extra = k;
    Ranked *items = allocate((size_t)k * 2 + 1, sizeof *items);
    for (int64_t i = 0; i < k; i++)
        items[i] = (Ranked){identity(trial, strand_at(&trial->sorted, i)), i};
    Ranked *taken = reference_sort(items, items + k, k);
    /* Each key of the line strikes out the first of its like that is left. */
    for (int64_t i = 0; i < trial->length; i++) {
        uint64_t key = identity(trial, strand_at(&trial->keys, i));
        int64_t low = 0;
        for (int64_t high = k; low < high;) {
            int64_t middle = low + (high - low) / 2;
            if (taken[middle].rank < key || (taken[middle].rank == key && taken[middle].source < 0))
                low = middle + 1;
            else
                high = middle;
        }
        if (low < k && taken[low].rank == key)
            taken[low].source = -1;
    }
    for (int64_t i = 0; i < k; i++)
        extra = taken[i].source < 0 ? extra : min_of(extra, taken[i].source);
    free(items);
    return extra;
}

Rule selection_keys(const Trial *trial, int64_t *at) {
    if (trial->op == OP_KTHVALUE)
        return kthvalue_is_in_line(trial) ? RULE_NONE : RULE_PERMUTATION;
    /* An integer is known by its rank, so the check of the order sees a wrong one sooner. */
    Family family = trial->order.type.family;
    if ((family == FAMILY_SIGNED || family == FAMILY_UNSIGNED) && !selection_check(trial, at))
        return RULE_NONE;
    *at = extra_key_of_topk(trial);
    return *at < trial->k ? RULE_PERMUTATION : RULE_NONE;
}

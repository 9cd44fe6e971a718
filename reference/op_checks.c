#include "reference/op_checks.h"

#include "harness/base/parallel.h"
#include "reference/passes.h"

/* How the keys of a line lie about one rank. */
typedef struct Split {
    const LineCheck *check;
    uint64_t rank;
    _Atomic int64_t below, equal;
    _Atomic uint64_t hashes; /* the sum of those of the ranks below */
} Split;

static int64_t split_stretch(void *job, int64_t begin, int64_t end) {
    Split *split = job;
    const LineCheck *check = split->check;
    int64_t below = 0, equal = 0;
    uint64_t hashes = 0;
    for (int64_t i = begin; i < end; i++) {
        uint64_t rank = rank_of(&check->order, strided_at(&check->keys, i));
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
static bool topk_is_right(const LineCheck *check, int64_t *at) {
    bool ordered = OPERATIONS[check->op].ordered;
    uint64_t highest = 0, hashes = 0;
    for (int64_t i = 0; i < check->k; i++) {
        uint64_t rank = result_rank(check, i);
        if (rank >= highest || ordered)
            *at = i;
        if (rank < highest && ordered)
            return false;
        highest = rank > highest ? rank : highest;
    }
    for (int64_t i = 0; i < check->k; i++) {
        uint64_t rank = result_rank(check, i);
        hashes += rank < highest ? mix(rank) : 0;
    }
    Split split = {.check = check, .rank = highest};
    parallel_least(split_stretch, &split, check->length);
    return hashes == split.hashes && check->k <= split.below + split.equal;
}

/* An order by bits may tell apart two zeros, or two NaNs, that have one rank. */
static bool are_tied(const LineCheck *check, int64_t source, int64_t other_source) {
    uint64_t key = strided_at(&check->keys, source), other = strided_at(&check->keys, other_source);
    return check->order.by_sign ? key == other
                                : rank_of(&check->order, key) == rank_of(&check->order, other);
}

/* Ties are listed in the line's order, if the result has one, and none is left behind that comes
 * before the last taken. */
static bool topk_is_stable(const LineCheck *check, int64_t *at) {
    for (*at = 0; OPERATIONS[check->op].ordered && *at + 1 < check->k; ++*at) {
        int64_t source = source_at(check, *at), next = source_at(check, *at + 1);
        if (next < source && are_tied(check, source, next))
            return false;
    }
    for (int64_t i = 0; !OPERATIONS[check->op].ordered && i < check->k; i++) {
        uint64_t rank = result_rank(check, i), highest = result_rank(check, *at);
        if (rank > highest || (rank == highest && source_at(check, i) > source_at(check, *at)))
            *at = i;
    }
    int64_t last = source_at(check, *at), left_behind = 0;
    for (int64_t i = 0; i <= last; i++)
        left_behind += are_tied(check, i, last);
    for (int64_t i = 0; i < check->k; i++)
        left_behind -= are_tied(check, source_at(check, i), last);
    return left_behind == 0;
}

/* The position of a key that the result has more often than the line, or k. */
static int64_t extra_key_of_topk(const LineCheck *check) {
    int64_t k = check->k, extra = k;
    Ranked *items = allocate((size_t)k * 2 + 1, sizeof *items);
    for (int64_t i = 0; i < k; i++)
        items[i] = (Ranked){identity(check, strided_at(&check->sorted, i)), i};
    Ranked *taken = reference_sort(items, items + k, k);
    /* Each key of the line strikes out the first of its like that is left. */
    for (int64_t i = 0; i < check->length; i++) {
        uint64_t key = identity(check, strided_at(&check->keys, i));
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

static Rule topk_order(const LineCheck *check, int64_t *at) {
    if (!topk_is_right(check, at))
        return RULE_ORDER;
    bool stable = check->stable && check->sources.first && check->k > 0;
    return stable && !topk_is_stable(check, at) ? RULE_STABILITY : RULE_NONE;
}

static Rule topk_keys(const LineCheck *check, int64_t *at) {
    /* An integer is known by its rank, so the check of the order sees a wrong one sooner. */
    Family family = check->order.type.family;
    if ((family == FAMILY_SIGNED || family == FAMILY_UNSIGNED) && !topk_order(check, at))
        return RULE_NONE;
    *at = extra_key_of_topk(check);
    return *at < check->k ? RULE_PERMUTATION : RULE_NONE;
}

static Rule kthvalue_keys(const LineCheck *check, int64_t *at) {
    *at = 0;
    for (int64_t i = 0; i < check->length; i++)
        if (is_its_key(check, strided_at(&check->sorted, 0), strided_at(&check->keys, i)))
            return RULE_NONE;
    return RULE_PERMUTATION;
}

static Rule kthvalue_order(const LineCheck *check, int64_t *at) {
    Split split = {.check = check, .rank = result_rank(check, 0)};
    parallel_least(split_stretch, &split, check->length);
    *at = 0;
    return split.below < check->k && check->k <= split.below + split.equal ? RULE_NONE : RULE_ORDER;
}

/* Finds a key on the wrong side of the pivot. */
static int64_t partition_stretch(void *job, int64_t begin, int64_t end) {
    const LineCheck *check = job;
    uint64_t pivot = result_rank(check, check->k);
    for (int64_t i = begin; i < end; i++)
        if (i < check->k ? result_rank(check, i) > pivot : result_rank(check, i) < pivot)
            return i;
    return NOTHING_FOUND;
}

static Rule partition_order(const LineCheck *check, int64_t *at) {
    *at = min_of(parallel_least(partition_stretch, (void *)check, check->length), check->length);
    if (*at == check->length && check->two_pivots) {
        LineCheck lower = *check;
        lower.k /= 2;
        *at = min_of(parallel_least(partition_stretch, &lower, check->k), check->length);
    }
    return *at == check->length ? RULE_NONE : RULE_ORDER;
}

static Rule all_keys(const LineCheck *check, int64_t *at) {
    *at = 0;
    return pass_permutation(check);
}

const OpCheck OP_CHECKS[OP_COUNT] = {
    [SORTFUZZ_SORT] = {all_keys, pass_order},
    [SORTFUZZ_ARGSORT] = {all_keys, pass_order},
    [SORTFUZZ_BOTH] = {all_keys, pass_order},
    [SORTFUZZ_PAIRS] = {all_keys, pass_order},
    [SORTFUZZ_TOPK] = {topk_keys, topk_order},
    [SORTFUZZ_TOPK_UNSORTED] = {topk_keys, topk_order},
    [SORTFUZZ_KTHVALUE] = {kthvalue_keys, kthvalue_order},
    [SORTFUZZ_PARTITION] = {all_keys, partition_order},
    [SORTFUZZ_ARGPARTITION] = {all_keys, partition_order},
};

#include "reference/rules.h"

#include "reference/selection.h"
#include "reference/sort.h"

/* Up to here the reference sorts each line. A longer one is held to the rules in one pass, which
 * gives the same verdict for a fraction of the work. */
enum { SHORT_LINE = 128 };

static const struct {
    const char *name;
    const char *promise;
} RULES[RULE_COUNT] = {
    [RULE_NONE] = {"", ""},
    [RULE_ORDER] = {"order", "the keys come out in order"},
    [RULE_STABILITY] = {"stability", "equal keys keep the order that they came in"},
    [RULE_PERMUTATION] = {"permutation", "the result has the input's keys and no others"},
    [RULE_INDICES] = {"indices", "each index or value of a line comes out exactly once"},
    [RULE_PAIRING] = {"pairing", "each index or value stays with its key"},
    [RULE_INPUT] = {"input", "the input is left unchanged"},
    [RULE_BOUNDS] = {"bounds", "nothing is written outside the result"},
    [RULE_SCRATCH] = {"scratch", "nothing is written outside the scratch that was asked for"},
    [RULE_SHAPE] = {"shape", "the result has the input's shape"},
    [RULE_DTYPE] = {"dtype", "the result has the input's dtype"},
    [RULE_AXIS] = {"axis", "an axis out of range is refused"},
    [RULE_NAN] = {"nan-order",
                  "the numbers come out in order, with the NaNs as ties at their usual end"},
    [RULE_SUBNORMAL] = {"subnormals", "subnormal keys are told apart from zero"},
    [RULE_KEY_BITS] = {"key-bits", "each zero and NaN comes out with the bits that it had"},
    [RULE_DEVICE] = {"device", "the GPU gives the keys in the order that the library's CPU does"},
};

const char *rule_name(Rule rule) {
    return RULES[rule].name;
}

const char *rule_promise(Rule rule) {
    return RULES[rule].promise;
}

const char *rule_source(Rule rule, const Contract *contract) {
    if (rule_is_divergence(rule))
        return contract->leeway_source;
    if (rule == RULE_INPUT || rule == RULE_BOUNDS || rule == RULE_SCRATCH)
        return contract->memory_source;
    return rule == RULE_STABILITY ? contract->stability_source : contract->order_source;
}

static const Ranked *run_reference(const Trial *trial, Ranked *twice_length) {
    for (int64_t i = 0; i < trial->length; i++)
        twice_length[i] = (Ranked){rank_of(&trial->order, strand_at(&trial->keys, i)), i};
    return reference_sort(twice_length, twice_length + trial->length, trial->length);
}

/* The first position at which the result is not the reference's, or the length. */
static int64_t first_difference(const Trial *trial) {
    Ranked few[SHORT_LINE * 2];
    Ranked *many =
        trial->length > SHORT_LINE ? allocate((size_t)trial->length * 2, sizeof *many) : NULL;
    const Ranked *expected = run_reference(trial, many ? many : few);
    int64_t i = 0;
    for (; i < trial->length; i++) {
        uint64_t key = strand_at(&trial->keys, expected[i].source);
        if ((trial->sources.first && source_at(trial, i) != expected[i].source) ||
            identity(trial, result_at(trial, i)) != identity(trial, key))
            break;
    }
    free(many);
    return i;
}

/* kthvalue gives a number, which may have the bits of any key that equals it. */
static inline bool is_its_key(const Trial *trial, uint64_t result, uint64_t key) {
    return identity(trial, result) == identity(trial, key) ||
           (trial->op == OP_KTHVALUE &&
            rank_of(&trial->order, result) == rank_of(&trial->order, key));
}

static Rule check_sources(const Trial *restrict trial, int64_t *at) {
    uint8_t *seen = allocate((size_t)trial->length / 8 + 1, 1);
    Rule rule = RULE_NONE;
    int64_t i = 0;
    for (int64_t kept = trial_kept(trial); i < kept && !rule; i++) {
        int64_t source = source_at(trial, i);
        if (!in_line(trial, source) || seen[source / 8] & 1 << source % 8)
            rule = RULE_INDICES;
        else if (trial->sorted.first &&
                 !is_its_key(trial, strand_at(&trial->sorted, i), strand_at(&trial->keys, source)))
            rule = RULE_PAIRING;
        else
            seen[source / 8] |= (uint8_t)(1 << source % 8);
    }
    free(seen);
    *at = i - 1;
    return rule;
}

/* Two different multisets have the same sum of hashes about once in 2^64 times. */
static Rule check_permutation(const Trial *trial) {
    uint64_t balance = 0;
    for (int64_t i = 0; i < trial->length; i++)
        balance += mix(identity(trial, strand_at(&trial->keys, i))) -
                   mix(identity(trial, strand_at(&trial->sorted, i)));
    return balance ? RULE_PERMUTATION : RULE_NONE;
}

static Rule check_order(const Trial *trial, int64_t *at) {
    bool twins = false; /* equal keys that differ in their bits */
    int64_t unstable_at = -1;
    uint64_t last_key = result_at(trial, 0), last_rank = rank_of(&trial->order, last_key);
    for (int64_t i = 1; i < trial->length; i++) {
        uint64_t key = result_at(trial, i), rank = rank_of(&trial->order, key);
        if (rank < last_rank) {
            *at = i;
            return RULE_ORDER;
        }
        if (trial->stable && rank == last_rank && unstable_at < 0) {
            twins |= key != last_key;
            if (trial->sources.first && source_at(trial, i) < source_at(trial, i - 1))
                unstable_at = i - 1;
        }
        last_key = key;
        last_rank = rank;
    }
    if (twins && !trial->sources.first)
        unstable_at = first_difference(trial);
    *at = unstable_at;
    return in_line(trial, unstable_at) ? RULE_STABILITY : RULE_NONE;
}

Rule trial_check(const Trial *trial, int64_t *at) {
    bool selects = op_selects(trial->op);
    if (!selects && trial->length <= SHORT_LINE && first_difference(trial) == trial->length)
        return RULE_NONE;
    *at = 0;
    Rule rule = trial->sources.first          ? check_sources(trial, at)
                : op_can_overwrite(trial->op) ? check_permutation(trial)
                                              : RULE_NONE;
    if (rule || !selects)
        return rule ? rule : check_order(trial, at);
    return selection_is_right(trial, at) ? RULE_NONE : RULE_ORDER;
}

void trial_evidence(const Trial *trial, Rule rule, int64_t at, Evidence *evidence) {
    Ranked *items = allocate((size_t)trial->length * 2, sizeof *items);
    const Ranked *expected = run_reference(trial, items);
    expected += trial->op == OP_KTHVALUE ? trial->k - 1 : 0;
    int64_t wrong = 0, kept = trial_kept(trial);
    while (wrong < kept && result_rank(trial, wrong) == expected[wrong].rank)
        wrong++;
    if (!rule || rule == RULE_INDICES || rule == RULE_PAIRING || rule == RULE_DEVICE ||
        op_selects(trial->op))
        wrong = at;
    else if (wrong == kept)
        wrong = first_difference(trial);
    int count = (int)min_of(kept, EVIDENCE_WIDTH);
    int64_t first = min_of(max_of(wrong - count / 2, 0), kept - count);
    *evidence = (Evidence){.first = first,
                           .wrong = wrong,
                           .count = count,
                           .has_sources = trial->sources.first != NULL};
    for (int i = 0; i < count; i++) {
        evidence->keys[i] = strand_at(&trial->keys, first + i);
        evidence->expected[i] = strand_at(&trial->keys, expected[first + i].source);
        evidence->actual[i] = result_at(trial, first + i);
        evidence->expected_sources[i] = expected[first + i].source;
        int64_t source = trial->sources.first ? source_at(trial, first + i) : 0;
        evidence->actual_sources[i] = trial->by_value && !in_line(trial, source) ? -1 : source;
    }
    free(items);
}

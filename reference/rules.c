#include "reference/rules.h"

#include "reference/passes.h"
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
    [RULE_K] = {"k", "a k past the end of the line is refused"},
    [RULE_NAN] = {"nan-order",
                  "the numbers come out in order, with the NaNs as ties at their usual end"},
    [RULE_SUBNORMAL] = {"subnormals", "subnormal keys are told apart from zero"},
    [RULE_KEY_BITS] = {"key-bits", "each zero and NaN comes out with the bits that it had"},
    [RULE_REFUSAL] = {"refusal", "a dtype that a call takes at one size is taken at every size"},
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

Rule trial_check(const Trial *trial, int64_t *at) {
    bool selects = op_selects(trial->op);
    if (!selects && trial->length <= SHORT_LINE && first_difference(trial) == trial->length)
        return RULE_NONE;
    *at = 0;
    Rule rule = trial->sources.first          ? pass_sources(trial, at)
                : op_can_overwrite(trial->op) ? pass_permutation(trial)
                                              : RULE_NONE;
    if (rule)
        return rule;
    return selects ? selection_check(trial, at) : pass_order(trial, at);
}

void trial_evidence(const Trial *trial, Rule rule, int64_t at, Evidence *evidence) {
    *evidence = (Evidence){.wrong = at};
    if (trial->length > HUGE_SIZE)
        return; /* The reference would take 32 bytes a key. */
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

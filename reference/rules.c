#include "reference/rules.h"

static const struct {
    const char *name;
    const char *promise;
} RULES[RULE_COUNT] = {
    [RULE_NONE] = {"", ""},
    [RULE_ORDER] = {"order", "the right keys in the right order"},
    [RULE_STABILITY] = {"stability", "equal keys in their input order"},
    [RULE_PERMUTATION] = {"permutation", "the input's keys, bit for bit"},
    [RULE_INDICES] = {"indices", "each index or value of a row exactly once"},
    [RULE_PAIRING] = {"pairing", "each index or value next to its own key"},
    [RULE_INPUT] = {"input", "an unchanged input"},
    [RULE_BOUNDS] = {"bounds", "no write outside the result"},
    [RULE_SCRATCH] = {"scratch", "no write outside the scratch that was asked for"},
    [RULE_SHAPE] = {"shape", "a result of the right shape"},
    [RULE_DTYPE] = {"dtype", "a result of the input's dtype"},
    [RULE_AXIS] = {"axis", "an error for an axis that is out of range"},
    [RULE_K] = {"k", "an error for a k that is too large for the row"},
    [RULE_NAN] = {"nan-order", "the numbers in order, with the NaNs together at their usual end"},
    [RULE_SUBNORMAL] = {"subnormals", "subnormal keys to be told apart from zero"},
    [RULE_KEY_BITS] = {"key-bits", "each zero and NaN to keep its bits"},
    [RULE_REFUSAL] = {"refusal", "a dtype that works at one size to work at every size"},
    [RULE_DEVICE] = {"device", "the same order of keys on the GPU as on the CPU"},
};

const char *rule_name(Rule rule) {
    return RULES[rule].name;
}

const char *rule_promise(Rule rule) {
    return RULES[rule].promise;
}

const char *rule_source(Rule rule, const Contract *contract) {
    if (rule_is_divergence(rule))
        return contract->unpromised_source;
    if (rule == RULE_INPUT || rule == RULE_BOUNDS || rule == RULE_SCRATCH)
        return contract->memory_source;
    return rule == RULE_STABILITY ? contract->stability_source : contract->order_source;
}

#include "reference/rules.h"

static const struct {
    const char *name;
    const char *promise;
} RULES[RULE_COUNT] = {
    [RULE_NONE] = {"", ""},
    [RULE_ORDER] = {"order", "the right keys are in the right places"},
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
        return contract->unpromised_source;
    if (rule == RULE_INPUT || rule == RULE_BOUNDS || rule == RULE_SCRATCH)
        return contract->memory_source;
    return rule == RULE_STABILITY ? contract->stability_source : contract->order_source;
}

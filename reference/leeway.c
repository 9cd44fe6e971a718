#include "reference/leeway.h"

static Rule check_with_either_end(const Contract *contract, Trial trial) {
    int64_t at;
    Rule rule = trial_check(&trial, &at);
    trial.order.nan ^= trial.order.type.mask;
    return rule && contract->leeway & LEEWAY_NAN_END && !trial_check(&trial, &at) ? RULE_NONE
                                                                                  : rule;
}

static bool allowed_with_other_zero(Trial trial) {
    int64_t at;
    trial.order.positive_zero = trial.order.negative_zero = trial.order.type.sign - 1;
    return trial_check(&trial, &at) == RULE_NONE;
}

static bool has_nan(const Trial *trial) {
    for (int64_t i = 0; i < trial->length; i++)
        if (key_is_nan(&trial->order.type, strand_at(&trial->keys, i)))
            return true;
    return false;
}

static bool has_subnormal(const Trial *trial) {
    const Dtype *type = &trial->order.type;
    for (int64_t i = 0; i < trial->length; i++) {
        uint64_t magnitude = strand_at(&trial->keys, i) & ~type->sign;
        if (magnitude && !(magnitude >> type->fraction_bits))
            return true;
    }
    return false;
}

Rule leeway_applied(const Case *c, const Contract *contract, Trial trial, Rule broken) {
    const Dtype *type = case_type(c);
    if (type->family != FAMILY_FLOAT)
        return broken;
    if (contract->terms & SORTFUZZ_EITHER_ZERO_BITS && case_has_bit_range(c) &&
        allowed_with_other_zero(trial))
        return RULE_NONE;
    if (contract->leeway & LEEWAY_NAN_END && !check_with_either_end(contract, trial))
        return RULE_NONE;
    Rule rule = broken;
    if (contract->leeway & LEEWAY_KEY_BITS && (rule == RULE_PERMUTATION || rule == RULE_PAIRING)) {
        trial.rewrites_nan = trial.rewrites_zero = true;
        if (!(rule = check_with_either_end(contract, trial)))
            return RULE_KEY_BITS;
    }
    if (contract->leeway & LEEWAY_SUBNORMALS && has_subnormal(&trial)) {
        trial.rewrites_zero = true;
        if (!check_with_either_end(contract, trial))
            return broken; /* A zero has changed its sign, and the subnormals play no part. */
        trial.order.flushed = (UINT64_C(1) << type->fraction_bits) - 1;
        if (!(rule = check_with_either_end(contract, trial)))
            return RULE_SUBNORMAL;
    }
    /* A NaN can upset any comparison, but it does not excuse a lost key or index. */
    bool misplaced = rule == RULE_ORDER || rule == RULE_STABILITY;
    return misplaced && leeway_of(contract, c->op) & LEEWAY_NAN && has_nan(&trial) ? RULE_NAN
                                                                                   : broken;
}

static bool keeps_keys(Trial trial, bool any_zero, bool any_nan) {
    int64_t at;
    trial.rewrites_zero |= any_zero;
    trial.rewrites_nan |= any_nan;
    Rule rule = trial_check(&trial, &at);
    return !rule || rule == RULE_ORDER || rule == RULE_STABILITY;
}

const char *missing_term(Trial trial) {
    if (trial.order.type.family != FAMILY_FLOAT || !keeps_keys(trial, true, true))
        return "";
    if (keeps_keys(trial, true, false))
        return "; a zero changed its sign, which is allowed only if the target declares "
               "SORTFUZZ_MAY_REWRITE_ZERO (in Python, \"may_rewrite_zero\" in CONTRACT)";
    if (keeps_keys(trial, false, true))
        return "; a NaN changed its bits, which is allowed only if the target declares "
               "SORTFUZZ_MAY_REWRITE_NAN (in Python, \"may_rewrite_nan\" in CONTRACT)";
    return "; a zero and a NaN changed their bits, which is allowed only if the target declares "
           "SORTFUZZ_MAY_REWRITE_ZERO and SORTFUZZ_MAY_REWRITE_NAN (in Python, "
           "\"may_rewrite_zero\" and \"may_rewrite_nan\" in CONTRACT)";
}

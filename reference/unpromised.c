#include "reference/unpromised.h"

static Rule check_with_either_end(const Contract *contract, LineCheck check) {
    int64_t at;
    Rule rule = line_broken_rule(&check, &at);
    check.order.nan ^= check.order.type.mask;
    return rule && contract->unpromised & UNPROMISED_NAN_END && !line_broken_rule(&check, &at)
               ? RULE_NONE
               : rule;
}

static bool allowed_with_other_zero(LineCheck check) {
    int64_t at;
    check.order.positive_zero = check.order.negative_zero = check.order.type.sign - 1;
    return line_broken_rule(&check, &at) == RULE_NONE;
}

static bool has_nan(const LineCheck *check) {
    for (int64_t i = 0; i < check->length; i++)
        if (key_is_nan(&check->order.type, strided_at(&check->keys, i)))
            return true;
    return false;
}

static bool has_subnormal(const LineCheck *check) {
    for (int64_t i = 0; i < check->length; i++)
        if (key_is_subnormal(&check->order.type, strided_at(&check->keys, i)))
            return true;
    return false;
}

Rule unpromised_applied(const Case *c, const Contract *contract, LineCheck check, Rule broken) {
    const Dtype *type = case_type(c);
    if (!has_floats(type))
        return broken;
    bool real = type->family == FAMILY_FLOAT; /* a complex key always keeps its bits */
    if (real && contract->terms & SORTFUZZ_EITHER_ZERO_BITS && case_has_bit_range(c) &&
        allowed_with_other_zero(check))
        return RULE_NONE;
    if (contract->unpromised & UNPROMISED_NAN_END && !check_with_either_end(contract, check))
        return RULE_NONE;
    Rule rule = broken;
    if (real && contract->unpromised & UNPROMISED_KEY_BITS &&
        (rule == RULE_PERMUTATION || rule == RULE_PAIRING)) {
        check.rewrites_nan = check.rewrites_zero = true;
        if (!(rule = check_with_either_end(contract, check)))
            return RULE_KEY_BITS;
    }
    if (contract->unpromised & UNPROMISED_SUBNORMALS && has_subnormal(&check)) {
        check.rewrites_zero = real;
        if (!check_with_either_end(contract, check))
            return broken; /* A zero has changed its sign, and the subnormals play no part. */
        check.stable &= real || check.sources.first; /* keys that flush alike are then alike */
        check.order.flushed = (UINT64_C(1) << type->fraction_bits) - 1;
        if (!(rule = check_with_either_end(contract, check)))
            return RULE_SUBNORMAL;
    }
    /* A NaN can upset any comparison, but it does not excuse a lost key or index. */
    bool misplaced = rule == RULE_ORDER || rule == RULE_STABILITY;
    return misplaced && unpromised_of(contract, c->op) & UNPROMISED_NAN && has_nan(&check)
               ? RULE_NAN
               : broken;
}

static bool keeps_keys(LineCheck check, bool any_zero, bool any_nan) {
    int64_t at;
    check.rewrites_zero |= any_zero;
    check.rewrites_nan |= any_nan;
    Rule rule = line_broken_rule(&check, &at);
    return !rule || rule == RULE_ORDER || rule == RULE_STABILITY;
}

const char *missing_term(LineCheck check) {
    if (check.order.type.family != FAMILY_FLOAT || !keeps_keys(check, true, true))
        return "";
    if (keeps_keys(check, true, false))
        return "; a zero changed its sign, which is allowed only if the target declares "
               "SORTFUZZ_MAY_REWRITE_ZERO (in Python, \"may_rewrite_zero\" in CONTRACT)";
    if (keeps_keys(check, false, true))
        return "; a NaN changed its bits, which is allowed only if the target declares "
               "SORTFUZZ_MAY_REWRITE_NAN (in Python, \"may_rewrite_nan\" in CONTRACT)";
    return "; a zero and a NaN changed their bits, which is allowed only if the target declares "
           "SORTFUZZ_MAY_REWRITE_ZERO and SORTFUZZ_MAY_REWRITE_NAN (in Python, "
           "\"may_rewrite_zero\" and \"may_rewrite_nan\" in CONTRACT)";
}

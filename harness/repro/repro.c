#include "harness/repro/repro.h"

#include "reference/order.h"

#include <inttypes.h>

/* The library's own words show neither its scratch, nor what the target says of its result, the
 * axis or the call. The marks are in the target's build, so that must be the one to run. */
const sortfuzz_spelling *repro_spelling(const FindingContext *context) {
    const Verdict *verdict = &context->trial->verdict;
    bool declined = !strcmp(verdict->where, "unsupported"); /* as a comparison signs that */
    bool tells = verdict->rule < RULE_SCRATCH && !declined && repro_tool(context) != TOOL_MARKS;
    return tells ? context->spelling : NULL;
}

void repro_write_numbers(FILE *out, const int64_t *numbers, int count) {
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%" PRId64, i ? ", " : "", numbers[i]);
}

void repro_write_start(FILE *out, const Case *c, const int64_t *strides, int64_t first,
                       const char *divide) {
    int64_t inner = 1;
    bool empty = !first;
    if (first)
        fprintf(out, "%" PRId64, first);
    for (int d = c->rank - 1; d >= 0; d--) {
        if (d == case_axis(c) || c->shape[d] <= 1)
            continue;
        fputs(empty ? "n" : " + n", out);
        if (inner > 1)
            fprintf(out, " %s %" PRId64, divide, inner);
        inner *= c->shape[d];
        if (inner < case_rows(c))
            fprintf(out, " %% %" PRId64, c->shape[d]);
        if (strides[d] != 1)
            fprintf(out, " * %" PRId64, strides[d]);
        empty = false;
    }
    fputs(empty ? "0" : "", out);
}

uint32_t repro_rules(const Repro *repro) {
    const Verdict *verdict = &repro->context->trial->verdict;
    Rule rule = verdict->rule;
    bool flaky = repro->finding && finding_is_flaky(repro->finding);
    bool trapped = STRESSES[repro->c->stress].traps_access || repro->context->file->sanitized;
    if (tool_is_sanitizer(repro_tool(repro->context)))
        return 0;
    /* In another program's memory, a stray access may do anything. */
    if (!verdict_failed(verdict) || (verdict_is_stray(verdict) && !trapped))
        return UINT32_MAX;
    /* What goes wrong by chance does so in another way each time. A divergence has no one rule. */
    if ((flaky && BIT(rule) & LINE_RULES) || (rule_is_divergence(rule) && rule != RULE_REFUSAL))
        return LINE_RULES;
    /* Ties are only defined in a result that is in order, and a kth key by its rank. */
    bool ranks = rule == RULE_STABILITY ||
                 (rule == RULE_PERMUTATION && OPERATIONS[repro->c->op].gives_number);
    return rule ? BIT(rule) | (ranks ? BIT(RULE_ORDER) : 0) : 0;
}

void repro_set_common(Parameters *parameters, const Repro *repro, uint32_t rules) {
    parameter_flag(parameters, "CHECKS_FORM", rules & (BIT(RULE_SHAPE) | BIT(RULE_DTYPE)));
    parameter_flag(parameters, "CHECKS_ORDER", rules & BIT(RULE_ORDER));
    parameter_flag(parameters, "CHECKS_KEYS", rules & BIT(RULE_PERMUTATION));
    parameter_flag(parameters, "CHECKS_INDICES", rules & BIT(RULE_INDICES));
    parameter_flag(parameters, "CHECKS_PAIRING", rules & BIT(RULE_PAIRING));
    const Case *c = repro->c;
    const Dtype *type = case_type(c);
    Kind kind = repro->context->trial->verdict.kind;
    parameter_text(parameters, "HEADING", "%s", repro->heading);
    parameter_flag(parameters, "IS_FLOAT", type->family == FAMILY_FLOAT);
    parameter_flag(parameters, "IS_COMPLEX", type->family == FAMILY_COMPLEX);
    parameter_flag(parameters, "NANS_GO_LAST",
                   order_of(c, &repro->context->profile->contract).nan_order == SORTFUZZ_NAN_LAST);
    parameter_flag(parameters, "IS_BOOL", type->family == FAMILY_BOOL);
    parameter_bits(parameters, "SIGN", type->sign);
    parameter_bits(parameters, "MAGNITUDE", type->sign - 1);
    parameter_bits(parameters, "INFINITE", type->infinity);
    const Operation *op = &OPERATIONS[c->op];
    parameter_flag(parameters, "KEEPS_FIRST_K", op->kept == KEEPS_FIRST_K);
    parameter_flag(parameters, "KEEPS_KTH", op->kept == KEEPS_KTH);
    parameter_flag(parameters, "ORDERED", op->ordered);
    parameter_flag(parameters, "TWO_PIVOTS", c->alternate && c->k > 0);
    parameter_flag(parameters, "GIVES_NUMBER", op->gives_number);
    parameter_number(parameters, "K", c->k);
    parameter_flag(parameters, "PADDED", c->padded);
    parameter_number(parameters, "PADDING", repro->context->profile->contract.padding);
    parameter_text(parameters, "BAD_ARGUMENT", "%s",
                   case_bad_argument(c) ? case_bad_argument(c) : "");
    parameter_flag(parameters, "DESCENDING", c->descending);
    parameter_flag(parameters, "IN_PLACE", c->in_place);
    parameter_number(parameters, "LINES", c->segments.present ? c->segments.count : case_rows(c));
    parameter_flag(parameters, "EXITS", kind == KIND_CRASH);
    parameter_flag(parameters, "HANGS", kind == KIND_HANG);
    parameter_number(parameters, "SECONDS",
                     (int64_t)time_allowed(c, 5 * patience_with(repro->context->profile)));
}

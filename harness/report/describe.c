#include "harness/report/describe.h"

#include "harness/case/fields.h"
#include "harness/case/layout.h"

#include <ctype.h>
#include <inttypes.h>

void describe_numbers(FILE *out, const int64_t *numbers, int count, const char *brackets) {
    fputc(brackets[0], out);
    for (int i = 0; i < count; i++)
        fprintf(out, "%s%" PRId64, i ? ", " : "", numbers[i]);
    fputc(brackets[1], out);
}

static void describe_strides(FILE *out, const Case *c, const char *name, const int64_t *strides) {
    if (layout_is_row_major(c, strides))
        return;
    fprintf(out, ", %s ", name);
    describe_numbers(out, strides, c->rank, "[]");
}

void describe_case(FILE *out, const Case *c) {
    fprintf(out, "%s%s%s of %s ", c->stable ? "stable " : "", c->descending ? "descending " : "",
            OPERATIONS[c->op].call, dtype_name(c->dtype));
    describe_numbers(out, c->shape, c->rank, "[]");
    describe_strides(out, c, "strides", c->strides);
    if (c->offset)
        fprintf(out, ", offset %" PRId64, c->offset);
    if (c->rank > 1 || case_axis(c) < 0)
        fprintf(out, ", axis %" PRId64, c->axis);
    if (op_selects(c->op))
        fprintf(out, ", k %" PRId64, case_given_k(c));
    describe_strides(out, c, "out strides", c->out_strides);
    if (c->segments.present)
        fprintf(out, ", %" PRId64 " segment%s", c->segments.count, plural(c->segments.count));
    if (case_has_bit_range(c))
        fprintf(out, ", bits [%" PRId64 ", %" PRId64 ")", c->low_bits_ignored,
                case_type(c)->size * 8 - c->high_bits_ignored);
    if (c->threads > 1)
        fprintf(out, ", %" PRId64 " threads", c->threads);
    fprintf(out, "%s%s%s%s", op_moves_values(c->op) && c->value_size == 8 ? ", 8-byte values" : "",
            c->in_place ? ", in place" : "", c->double_buffer ? ", double buffer" : "",
            c->comparator ? ", with a comparator" : "");
    if (c->stress)
        fprintf(out, ", with %s", stress_words(c->stress));
    if (c->alternate)
        fputs(", alternate form", out);
}

void describe_signature(FILE *out, const Signature *signature) {
    fputs(kind_name(signature->kind), out);
    if (signature->where[0])
        fprintf(out, signature->rule || signature->kind == KIND_EXCEPTION ? " (%s)" : " in %s",
                signature->where);
}

void describe_failure(FILE *out, Rule rule, const char *detail) {
    if (rule)
        fprintf(out, "%s \"%s\": ", rule_is_divergence(rule) ? "departs from" : "breaks",
                rule_promise(rule));
    fputs(detail, out);
}

static void describe_window(FILE *out, const Case *c, const Evidence *evidence, bool sources) {
    fputs(evidence->first ? "..., " : "", out);
    for (int i = 0; i < evidence->count; i++) {
        fputs(i ? ", " : "", out);
        if (sources)
            fprintf(out, "%" PRId64, evidence->actual_sources[i]);
        else
            fputs(key_text(case_type(c), evidence->actual[i]).text, out);
    }
    if (evidence->first + evidence->count < op_kept(c->op, c->k, evidence->line.length))
        fputs(", ...", out);
}

void describe_result(FILE *out, const Case *c, const Verdict *verdict, const Evidence *evidence) {
    if (verdict->kind != KIND_PASS && !(verdict->rule && evidence->count)) {
        fputs(verdict->detail, out);
        return;
    }
    if (case_bad_argument(c)) {
        fprintf(out, "an error for the %s", case_bad_argument(c));
        return;
    }
    int64_t shape[MAX_RANK];
    for (int d = 0; d < c->rank; d++)
        shape[d] = case_result_dim(c, d);
    fprintf(out, "%s ", op_writes_keys(c->op) ? dtype_name(c->dtype) : "indices");
    describe_numbers(out, shape, c->rank, "[]");
    if (evidence->count && measure_of(c, MEASURE_LINES) > 1)
        fprintf(out, ", line %" PRId64, evidence->line.number);
    fputs(evidence->count ? ": " : ", empty", out);
    describe_window(out, c, evidence, !op_writes_keys(c->op));
    if (evidence->count && evidence->has_sources && op_writes_keys(c->op)) {
        fputs("; from ", out);
        describe_window(out, c, evidence, true);
    }
}

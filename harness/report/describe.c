#include "harness/report/describe.h"

#include "harness/case/fields.h"
#include "harness/case/input.h"
#include "harness/case/keys.h"
#include "harness/case/layout.h"

#include <ctype.h>
#include <inttypes.h>

/* As many as fit in a sentence. */
enum { FEW_KEYS = 16, FEW_SEGMENTS = 4 };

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

static void describe_keys(FILE *out, const Case *c) {
    int64_t count = case_storage_count(c);
    if (count > FEW_KEYS || !case_count(c))
        return;
    bool dense = count == case_count(c) && layout_is_row_major(c, c->strides);
    fputs(dense ? ", keys [" : ", storage [", out);
    uint8_t *storage = keys_make(c);
    for (int64_t i = 0; i < count; i++)
        fprintf(out, "%s%s", i ? ", " : "",
                key_words(case_type(c), key_load(storage, case_type(c)->size, i)).text);
    fputc(']', out);
    free(storage);
}

static void describe_segments(FILE *out, const Case *c) {
    int64_t count = c->segments.count;
    fprintf(out, ", %" PRId64 " segment%s", count, plural(count));
    for (LineWalk walk = lines_of(c); count <= FEW_SEGMENTS && lines_next(&walk);)
        fprintf(out, " [%" PRId64 ", %" PRId64 ")", walk.line.begin,
                walk.line.begin + walk.line.length);
}

static void describe_rows(FILE *out, const Case *c) {
    int64_t count = min_of(c->range_count, case_rows(c));
    for (int64_t row = 0; row < min_of(count, FEW_SEGMENTS); row++) {
        RowRange range = case_row_range(c, row);
        fprintf(out, "%s [%" PRId64 ", %" PRId64 ")", row ? "" : ", columns", range.start,
                range.start + range.length);
    }
    if (count)
        fputs(count > FEW_SEGMENTS    ? " ..."
              : count == case_rows(c) ? ""
              : count > 1             ? " by turns"
                                      : " of each row",
              out);
}

void describe_case(FILE *out, const Case *c) {
    fprintf(out, "%s%s%s of %s, shape ", c->stable ? "stable " : "",
            c->descending ? "descending " : "", OPERATIONS[c->op].call, dtype_name(c->dtype));
    describe_numbers(out, c->shape, c->rank, "[]");
    describe_strides(out, c, "strides", c->strides);
    if (c->offset)
        fprintf(out, ", offset %" PRId64, c->offset);
    describe_keys(out, c);
    if (c->rank > 1 || case_axis(c) < 0)
        fprintf(out, ", axis %" PRId64, c->axis);
    if (op_selects(c->op))
        fprintf(out, ", k %" PRId64, case_given_k(c));
    describe_rows(out, c);
    describe_strides(out, c, "out strides", c->out_strides);
    if (c->segments.present)
        describe_segments(out, c);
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
    if (c->sort_keys > 1)
        fprintf(out, ", split into %" PRId64 " sort keys", c->sort_keys);
    if (c->transform == TRANSFORM_COMPILE)
        fputs(", compiled", out);
    if (c->transform == TRANSFORM_VMAP)
        fprintf(out, ", under vmap over dim %d", case_mapped_dim(c));
}

void describe_signature(FILE *out, const Signature *signature) {
    fputs(kind_name(signature->kind), out);
    if (signature->where[0])
        fprintf(out, signature->rule || signature->kind == KIND_EXCEPTION ? " (%s)" : " in %s",
                signature->where);
}

static void describe_shape(FILE *out, const Case *c) {
    int64_t shape[MAX_RANK];
    for (int d = 0; d < c->rank; d++)
        shape[d] = case_result_dim(c, d);
    fputs("shape ", out);
    describe_numbers(out, shape, c->rank, "[]");
}

void describe_called(FILE *out, const Case *c, size_t calls) {
    if (calls > 1)
        fprintf(out, "%zu calls at once, among them ", calls);
    describe_case(out, c);
}

void describe_got(FILE *out, const Finding *finding) {
    static const char *const kinds[KIND_COUNT] = {
        [KIND_CUDA_ERROR] = "a CUDA error",     [KIND_ARITHMETIC_FAULT] = "an arithmetic fault",
        [KIND_MEMORY_FAULT] = "a memory fault", [KIND_CRASH] = "a crash",
        [KIND_EXCEPTION] = "an error",          [KIND_HANG] = "a hang"};
    const Signature *signature = finding_signature(finding);
    const char *kind = kinds[signature->rule == RULE_REFUSAL ? KIND_EXCEPTION : signature->kind];
    if (finding->excerpt.actual[0])
        fprintf(out, "%s; ", finding->excerpt.actual);
    else if (kind)
        fprintf(out, "%s: ", kind);
    else if (!strncmp(finding->detail, "in ", 3)) /* An earlier release saved only the place. */
        fputs("a wrong result ", out);
    fputs(finding->detail, out);
}

static void describe_success(FILE *out, const Case *c) {
    if (case_bad_argument(c)) {
        fputs(rule_promise(case_axis(c) < 0 ? RULE_AXIS : RULE_K), out);
        return;
    }
    fprintf(out, "%s result of ",
            !case_count(c)      ? "an empty"
            : op_selects(c->op) ? "a"
                                : "a sorted");
    describe_shape(out, c);
}

void describe_expected(FILE *out, const Finding *finding, const Case *c) {
    Rule rule = finding_signature(finding)->rule;
    if (finding->excerpt.expected[0])
        fputs(finding->excerpt.expected, out);
    else if (rule && !(c && rule == RULE_SHAPE))
        fputs(rule_promise(rule), out);
    else if (c)
        describe_success(out, c);
    else
        fputs("a right result from each call", out);
    if (c && c->stress == STRESS_FAILING_SCRATCH && (!rule || finding->excerpt.expected[0]))
        fputs(", or a clean error", out);
    if (rule_is_divergence(rule))
        fputs(", though the library's docs do not promise it", out);
}

void describe_finding(FILE *out, const Finding *finding, const char *mark, int indent) {
    Case c = input_case(finding->inputs.items[0]);
    fprintf(out, "%s%*scalled    ", mark, indent, "");
    describe_called(out, &c, finding->inputs.count);
    fprintf(out, "\n%s%*sgot       ", mark, indent, "");
    describe_got(out, finding);
    fprintf(out, "\n%s%*sexpected  ", mark, indent, "");
    describe_expected(out, finding, finding->inputs.count > 1 ? NULL : &c);
    fputc('\n', out);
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
    if (evidence->count ? evidence->has_keys : op_writes_keys(c->op))
        fprintf(out, "%s, ", dtype_name(c->dtype));
    describe_shape(out, c);
    if (evidence->count && measure_of(c, MEASURE_LINES) > 1)
        fprintf(out, ", row %" PRId64, evidence->line.number);
    fprintf(out, "%s%s", evidence->count ? ": " : ", empty",
            excerpt_of(c, verdict->rule, evidence).actual);
}

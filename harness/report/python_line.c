#include "harness/report/python_line.h"

#include <inttypes.h>

void python_write_listed(const Script *script, int part, const char *name) {
    const char *text = script->parts[part], *hole = strstr(text, "{}");
    if (hole)
        fprintf(script->out, "%.*s%s%s", (int)(hole - text), text, name, hole + 2);
}

static int64_t failed_line(const Script *script) {
    return script->rule ? script->probe->evidence.line.number : 0;
}

const char *python_storage_name(Array array) {
    return array == ARRAY_KEYS     ? "storage"
           : array == ARRAY_SORTED ? "values_storage"
                                   : "indices_storage";
}

/* `variable` becomes the line that failed, out of a tensor whose lines have this length. */
static void write_line(const Script *script, int part, const char *variable, const char *tensor,
                       int64_t length) {
    const Case *c = script->c;
    int64_t inner = 1, number = failed_line(script);
    for (int d = case_axis(c) + 1; d < c->rank; d++)
        inner *= c->shape[d];
    int64_t first = number / inner * inner * length + number % inner;
    fprintf(script->out, "%s = ", variable);
    python_write_listed(script, part, tensor);
    if (case_rows(c) > 1)
        fprintf(script->out, "[%" PRId64 ":%" PRId64 ":%" PRId64 "]", first, first + length * inner,
                inner);
    fputc('\n', script->out);
}

void python_write_input_line(const Script *script) {
    write_line(script, PART_LISTED, "line", "x", case_length(script->c));
}

/* A strided out= is read from its storage, as the checker reads it: a library may have given the
 * view other strides. */
static void write_result_line(const Script *script, int part, const char *variable, Array array) {
    const Case *c = script->c;
    int64_t kept = op_kept(c->op, c->k, case_length(c));
    if (!(case_features(c) & SORTFUZZ_STRIDED_OUT)) {
        write_line(script, part, variable, array == ARRAY_SORTED ? "values" : "indices", kept);
        return;
    }
    LineWalk walk = lines_from(c, failed_line(script));
    lines_next(&walk);
    Span span = plan_of(c).spans[array];
    int64_t first = (span.origin - span.at) / span.element_size + walk.line.out_at;
    fprintf(script->out, "%s = ", variable);
    python_write_listed(script, part, python_storage_name(array));
    fprintf(script->out, "[%" PRId64 "::%" PRId64 "][:%" PRId64 "]\n", first,
            kept > 1 ? walk.line.out_step : 1, kept);
}

/* `got` becomes the keys of the result, and `picked` its indices. */
static void write_result(const Script *script, int part) {
    if (script->has_indices)
        write_result_line(script, part, "picked", ARRAY_INDICES);
    if (op_writes_keys(script->c->op))
        write_result_line(script, part, "got", ARRAY_SORTED);
    else if (script->rule != RULE_INDICES)
        fputs("got = [line[i] for i in picked]\n", script->out);
}

/* A failure prints a short line whole, and a long one from where it goes wrong. */
static bool is_long(const Script *script) {
    return case_length(script->c) > 32;
}

static const char DIFFERENCE[] =
    "def difference(got, expected):\n"
    "    at = next((i for i, key in enumerate(got) if repr(key) != repr(expected[i])), 0)\n"
    "    return f\"from position {at}, {got[at:at + 8]} is not {expected[at:at + 8]}\"\n";

static void write_assert(const Script *script, const char *condition, const char *prefix,
                         const char *got, const char *expected) {
    fprintf(script->out, "assert %s, f\"%s", condition, prefix);
    fprintf(script->out, is_long(script) ? "{difference(%s, %s)}\"\n" : "{%s} is not {%s}\"\n", got,
            expected);
}

/* `rank` becomes the key by which Python sorts as the contract does. */
static void write_rank(const Script *script) {
    FILE *out = script->out;
    const Case *c = script->c;
    Order order = order_of(c, script->contract);
    const char *flip = c->descending ? "-" : "";
    bool either = script->contract->leeway & LEEWAY_NAN_END, last = order.nan != order.flip;
    if (case_type(c)->family != FAMILY_FLOAT)
        fprintf(out, "rank = lambda key: %skey\n", flip);
    else if (order.nan_order == SORTFUZZ_NAN_BY_BITS)
        fprintf(out,
                "from math import copysign\nrank = lambda key: (0, %skey) if key == key else "
                "(%scopysign(1, key), 0)\n",
                flip, flip);
    else
        fprintf(out, "rank = lambda key: (0, %skey) if key == key else (%s, 0)  # NaN goes %s\n",
                flip,
                either ? "-1 if got[0] != got[0] else 1"
                : last ? "1"
                       : "-1",
                either ? "at either end"
                : last ? "last"
                       : "first");
}

static void write_ties_check(const Script *script) {
    FILE *out = script->out;
    const Case *c = script->c;
    bool floats = case_type(c)->family == FAMILY_FLOAT;
    if (!script->has_indices) {
        if (floats)
            write_assert(script, "repr(got) == repr(expected)", "ties moved: ", "got", "expected");
        return;
    }
    fputs("order = sorted(range(len(line)), key=lambda i: ", out);
    if (floats && order_of(c, script->contract).by_sign)
        fprintf(out, "(rank(line[i]), %scopysign(1, line[i])))", c->descending ? "-" : "");
    else
        fputs("rank(line[i]))", out);
    if (op_selects(c->op))
        fprintf(out, "[:%" PRId64 "]", c->k);
    fputc('\n', out);
    write_assert(script, "picked == order", "ties moved: ", "picked", "order");
}

/* The keys of `line` in the order that is promised, and `got` beside them. */
static void write_order_check(const Script *script) {
    FILE *out = script->out;
    const Case *c = script->c;
    write_rank(script);
    fputs("expected = sorted(line, key=rank)", out);
    if (op_is_topk(c->op) || c->op == OP_KTHVALUE)
        fprintf(out, "[%" PRId64 ":%" PRId64 "]", c->op == OP_KTHVALUE ? c->k - 1 : 0, c->k);
    fputc('\n', out);
    if (c->op == OP_TOPK_UNSORTED)
        fputs("got.sort(key=rank)\n", out);
    else if (c->op >= OP_PARTITION)
        fprintf(out,
                "k = %" PRId64 "\ngot = sorted(got[:k], key=rank) + [got[k]] + "
                "sorted(got[k + 1:], key=rank)\n",
                c->k);
    write_assert(script, "list(map(rank, got)) == list(map(rank, expected))", "", "got",
                 "expected");
    if (promises_stability(script->contract, c))
        write_ties_check(script);
}

static void write_bits_check(const Script *script) {
    FILE *out = script->out;
    if (case_type(script->c)->family != FAMILY_FLOAT)
        fputs("exact = int\n", out);
    else if (script->contract->terms & SORTFUZZ_MAY_REWRITE_NAN)
        fputs("exact = repr  # tells -0.0 from 0.0\n", out);
    else
        fputs("import struct\nexact = struct.Struct(\"d\").pack  # tells zeros and NaNs apart\n",
              out);
    fputs(script->has_indices ? "expected = [line[i] for i in picked]\n"
                              : "got, expected = sorted(got, key=exact), sorted(line, key=exact)\n",
          out);
    write_assert(script, "list(map(exact, got)) == list(map(exact, expected))",
                 "other keys: ", "got", "expected");
}

void python_write_line_check(const Script *script) {
    FILE *out = script->out;
    Rule rule = script->rule;
    if (is_long(script) && rule != RULE_INDICES)
        fprintf(out, "%s\n", DIFFERENCE);
    write_result(script, PART_LISTED);
    if (rule == RULE_INDICES) {
        fputs("assert len(set(picked) & set(range(len(line)))) == len(picked), picked[:32]\n", out);
    } else if (rule == RULE_PAIRING || rule == RULE_PERMUTATION || rule == RULE_KEY_BITS) {
        write_bits_check(script);
    } else if (rule == RULE_DEVICE) {
        fprintf(out, "on_gpu = got\n\n%s\n", script->parts[PART_TWIN]);
        write_result(script, PART_TWIN_LISTED);
        fputs("same = all(a == b or (a != a and b != b) for a, b in zip(on_gpu, got))\n", out);
        write_assert(script, "same", "the GPU and the CPU differ: ", "on_gpu", "got");
    } else {
        write_order_check(script);
    }
}

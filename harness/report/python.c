#include "harness/report/python.h"

#include "harness/report/describe.h"

#include <inttypes.h>

/* The parts of a spelling's body, between form feeds. targets/python/worker.py writes them. */
enum { PART_TENSORS, PART_CALL, PART_LISTED, PART_TWIN, PART_TWIN_LISTED, PART_COUNT };

typedef struct Script {
    FILE *out;
    const Case *c;
    const Contract *contract;
    const Probe *probe;
    Rule rule;
    bool has_indices;
    const char *parts[PART_COUNT];
} Script;

/* A tensor as a flat list: the template has {} for its name. */
static void write_listed(const Script *script, int part, const char *name) {
    const char *text = script->parts[part], *hole = strstr(text, "{}");
    if (hole)
        fprintf(script->out, "%.*s%s%s", (int)(hole - text), text, name, hole + 2);
}

static int64_t failed_line(const Script *script) {
    return script->rule ? script->probe->evidence.line.number : 0;
}

static const char *storage_name(Array array) {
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
    write_listed(script, part, tensor);
    if (case_rows(c) > 1)
        fprintf(script->out, "[%" PRId64 ":%" PRId64 ":%" PRId64 "]", first, first + length * inner,
                inner);
    fputc('\n', script->out);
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
    write_listed(script, part, storage_name(array));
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
            fputs("assert repr(got) == repr(expected), f\"ties moved: {got} is not {expected}\"\n",
                  out);
        return;
    }
    fputs("order = sorted(range(len(line)), key=lambda i: ", out);
    if (floats && order_of(c, script->contract).by_sign)
        fprintf(out, "(rank(line[i]), %scopysign(1, line[i])))", c->descending ? "-" : "");
    else
        fputs("rank(line[i]))", out);
    if (op_selects(c->op))
        fprintf(out, "[:%" PRId64 "]", c->k);
    fputs("\nassert picked == order, f\"ties moved: {picked} is not {order}\"\n", out);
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
    fputs(
        "assert list(map(rank, got)) == list(map(rank, expected)), f\"{got} is not {expected}\"\n",
        out);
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
    fputs(script->has_indices
              ? "assert list(map(exact, got)) == [exact(line[i]) for i in picked], (got, picked)\n"
              : "assert sorted(map(exact, got)) == sorted(map(exact, line)), (got, line)\n",
          out);
}

static void write_line_check(const Script *script) {
    FILE *out = script->out;
    Rule rule = script->rule;
    write_result(script, PART_LISTED);
    if (rule == RULE_INDICES) {
        fputs("assert len(set(picked) & set(range(len(line)))) == len(picked), picked\n", out);
    } else if (rule == RULE_PAIRING || rule == RULE_PERMUTATION || rule == RULE_KEY_BITS) {
        write_bits_check(script);
    } else if (rule == RULE_DEVICE) {
        fprintf(out, "on_gpu = got\n\n%s\n", script->parts[PART_TWIN]);
        write_result(script, PART_TWIN_LISTED);
        fputs("same = all(a == b or (a != a and b != b) for a, b in zip(on_gpu, got))\n"
              "assert same, f\"{on_gpu} on the GPU, but {got} on the CPU\"\n",
              out);
    } else {
        write_order_check(script);
    }
}

static void write_watched(const Script *script) {
    const Evidence *evidence = &script->probe->evidence;
    fputs("repr(", script->out);
    write_listed(script, PART_LISTED, storage_name(evidence->stray_array));
    fprintf(script->out, "[%" PRId64 "])", evidence->stray_element);
}

/* Memory beside a storage is not the script's to look at. */
static bool can_watch(const Script *script) {
    const Evidence *evidence = &script->probe->evidence;
    if (script->rule != RULE_INPUT && script->rule != RULE_BOUNDS)
        return false;
    Span span = plan_of(script->c).spans[evidence->stray_array];
    return evidence->stray_element >= 0 &&
           evidence->stray_element * span.element_size < span.size &&
           (evidence->stray_array == ARRAY_KEYS || case_features(script->c) & SORTFUZZ_STRIDED_OUT);
}

static void write_form_check(const Script *script) {
    FILE *out = script->out;
    const Case *c = script->c;
    int64_t shape[MAX_RANK];
    for (int d = 0; d < c->rank; d++)
        shape[d] = case_result_dim(c, d);
    const char *names[] = {op_writes_keys(c->op) ? "values" : NULL,
                           script->has_indices ? "indices" : NULL};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (!names[i])
            continue;
        fprintf(out, "assert list(%s.shape) == ", names[i]);
        describe_numbers(out, shape, c->rank, "[]");
        fprintf(out, ", %s.shape\n", names[i]);
    }
    if (names[0])
        fputs("assert values.dtype == x.dtype, values.dtype\n", out);
}

static void write_refusal(const Script *script) {
    fputs("try:\n", script->out);
    for (const char *at = script->parts[PART_CALL]; *at;) {
        int length = (int)strcspn(at, "\n");
        fprintf(script->out, "    %.*s\n", length, at);
        at += length + (at[length] == '\n');
    }
    fprintf(script->out,
            "except Exception:\n    pass\nelse:\n"
            "    raise AssertionError(\"the %s was not refused\")\n",
            case_bad_argument(script->c));
}

static void write_call(const Script *script) {
    FILE *out = script->out;
    const Case *c = script->c;
    Rule rule = script->rule == RULE_REFUSAL ? RULE_NONE : script->rule;
    bool by_line = case_count(c) > 0 && op_kept(c->op, c->k, 1) > 0 &&
                   (rule ? rule <= RULE_PAIRING || rule_is_divergence(rule)
                         : !verdict_failed(&script->probe->verdict));
    if (by_line) {
        write_line(script, PART_LISTED, "line", "x", case_length(c));
    } else if (can_watch(script)) {
        fputs("before = ", out);
        write_watched(script);
        fputc('\n', out);
    }
    fprintf(out, "%s\n", script->parts[PART_CALL]);
    if (by_line) {
        fputc('\n', out);
        write_line_check(script);
    } else if (can_watch(script)) {
        fputs("assert before == ", out);
        write_watched(script);
        fputs(", \"memory outside the result was written\"\n", out);
    } else if (rule == RULE_SHAPE || rule == RULE_DTYPE) {
        write_form_check(script);
    } else if (rule) {
        fputs("# That writes beside a storage, which only a memory checker can see from here.\n",
              out);
    } else {
        /* A lazy framework does no work until then. */
        write_listed(script, PART_LISTED, op_writes_keys(c->op) ? "values" : "indices");
        fputs("  # waits for the work\n", out);
    }
}

void python_write(FILE *out, const Case *c, const Dossier *dossier, const Finding *finding) {
    sortfuzz_spelling spelling = dossier->spelling ? *dossier->spelling : (sortfuzz_spelling){0};
    const Contract *contract = &dossier->profile->contract;
    Script script = {out,
                     c,
                     contract,
                     dossier->probe,
                     finding && finding->group ? RULE_NONE : dossier->probe->verdict.rule,
                     .has_indices = gives_indices(contract, c->op)};
    char *rest = spelling.body;
    for (int part = 0; part < PART_COUNT; part++)
        script.parts[part] = rest ? strsep(&rest, "\f") : "";
    fprintf(out, "# %s: ", dossier->file->name);
    describe_case(out, c);
    if (finding)
        fprintf(out, "\n# Fails (%s) with %s, and prints \"ok\" once it is fixed.",
                kind_name(finding_signature(finding)->kind), dossier->profile->library);
    if (!dossier->spelling) {
        fputs("\nraise SystemExit(\"the framework could not be asked for its call: use sortfuzz "
              "replay\")\n",
              out);
        return;
    }
    fprintf(out, "\n%s\n", spelling.prelude);
    if (dossier->probe->verdict.kind == KIND_HANG)
        fprintf(out, "import signal\nsignal.alarm(%d)  # ends a call that hangs\n",
                (int)time_allowed(c, 5 * patience_with(dossier->profile)));
    if (dossier->probe->verdict.kind == KIND_CRASH)
        fputs("import atexit, os\natexit.register(os.abort)  # a library must not exit\n", out);
    fputc('\n', out);
    python_write_keys(out, c);
    fprintf(out, "%s\n", script.parts[PART_TENSORS]);
    (case_bad_argument(c) ? write_refusal : write_call)(&script);
    if (dossier->probe->verdict.kind == KIND_CRASH)
        fputs("atexit.unregister(os.abort)\n", out);
    fputs("print(\"ok\")\n", out);
}

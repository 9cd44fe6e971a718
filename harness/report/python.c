#include "harness/report/python.h"

#include "harness/report/describe.h"
#include "harness/report/python_line.h"

#include <inttypes.h>

static void write_watched(const Script *script) {
    const Evidence *evidence = &script->probe->evidence;
    fputs("repr(", script->out);
    python_write_listed(script, PART_LISTED, python_storage_name(evidence->stray_array));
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
        python_write_input_line(script);
    } else if (can_watch(script)) {
        fputs("before = ", out);
        write_watched(script);
        fputc('\n', out);
    }
    fprintf(out, "%s\n", script->parts[PART_CALL]);
    if (by_line) {
        fputc('\n', out);
        python_write_line_check(script);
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
        python_write_listed(script, PART_LISTED, op_writes_keys(c->op) ? "values" : "indices");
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

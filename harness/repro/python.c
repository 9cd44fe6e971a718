/* The parameters of repro.py. templates/parameters.py lists them. */
#include "harness/repro/repro.h"

#include "harness/case/keys.h"

#include <ctype.h>
#include <inttypes.h>

/* The parts of a spelling, between form feeds: first those of its prelude, and then of its body.
 * python/spelling.py writes them, and has the same margin, in elements. */
enum { PART_PRELUDE, PART_FLAT, PART_FLAT_BITS, PART_CPU_CALL, PRELUDE_PARTS };
enum { PART_TENSORS = PRELUDE_PARTS, PART_MARGINED_TENSORS, PART_CALL, PART_COUNT };
enum { MARGIN = 64 };

typedef struct Script {
    Parameters parameters;
    const Case *c;
    const Contract *contract;
    const Trial *trial;
    const char *parts[PART_COUNT];
    Plan plan;
    uint32_t rules;
    bool is_users;
    bool has_indices;
    bool has_out;
    bool has_nan, has_zero, has_subnormal; /* what the keys lack needs no rule */
    int64_t margin;
} Script;

static void survey_keys(Script *script) {
    const Dtype *type = case_type(script->c);
    if (!has_floats(type))
        return;
    uint8_t *storage = keys_make(script->c);
    for (int64_t i = 0, count = case_storage_count(script->c); i < count; i++) {
        uint64_t key = key_load(storage, type->size, i);
        script->has_nan |= key_is_nan(type, key);
        script->has_zero |= !(key & ~type->sign);
        script->has_subnormal |= key_is_subnormal(type, key);
    }
    free(storage);
}

/* Margins move a framework's view from the offset that the case gives it, so they need a reason. */
static bool needs_margins(const Script *script) {
    const Evidence *evidence = &script->trial->evidence;
    const Span *span = &script->plan.spans[evidence->stray_array];
    if (script->trial->verdict.rule == RULE_BOUNDS)
        return evidence->stray_element < 0 ||
               evidence->stray_element * span->element_size >= span->size;
    return script->is_users && !verdict_failed(&script->trial->verdict);
}

static void set_order(Script *script) {
    Parameters *parameters = &script->parameters;
    Order order = order_of(script->c, script->contract);
    const Dtype *type = &order.type;
    bool last = order.nan != order.flip;
    parameter_flag(parameters, "HAS_NAN", script->has_nan);
    parameter_flag(parameters, "NAN_BY_BITS", order.nan_order == SORTFUZZ_NAN_BY_BITS);
    parameter_flag(parameters, "NAN_BY_SIGN", order.by_sign);
    parameter_text(parameters, "NAN_PLACE", "%s0x%" PRIx64, last ? "" : "-", type->sign);
    parameter_text(parameters, "OTHER_NAN_PLACE", "%s0x%" PRIx64, last ? "-" : "", type->sign);
    parameter_flag(parameters, "NEGATIVE_ZERO_FIRST", order.negative_zero != order.positive_zero);
    parameter_bits(parameters, "SUBNORMAL", (UINT64_C(1) << type->fraction_bits) - 1);
    parameter_text(parameters, "TIE",
                   order.by_sign || (!has_floats(type) && type->family != FAMILY_BOOL) ? "int"
                                                                                       : "rank");
    bool unpacks = type->family == FAMILY_FLOAT && !type->finite;
    parameter_flag(parameters, "UNPACKS", unpacks);
    parameter_flag(parameters, "TIES_SHOW", has_floats(type));
    parameter_text(parameters, "FLOATS", type->family == FAMILY_COMPLEX ? "floats" : "line");
    parameter_text(parameters, "SHOWN", has_floats(type) ? "shown" : "str");
    /* These two are the top halves of wider floats. */
    bool half = script->c->dtype == SORTFUZZ_BFLOAT16 || script->c->dtype == SORTFUZZ_FLOAT8_E5M2;
    int size = type->size << half;
    parameter_text(parameters, "FLOAT_FORMAT", "\"%c\"", "  e f   d"[size]);
    parameter_text(parameters, "BITS_FORMAT", "\"%c\"", "  H I   Q"[size]);
    parameter_number(parameters, "BITS_SHIFT", half ? type->size * 8 : 0);
}

/* The reproducer of a divergence fails on what is left open, and no other does. */
static uint32_t unpromised_granted(const Script *script) {
    Rule rule = script->trial->verdict.rule;
    bool strict = rule == RULE_NAN || rule == RULE_SUBNORMAL || rule == RULE_KEY_BITS;
    uint32_t met =
        (script->has_nan ? UNPROMISED_NAN | UNPROMISED_NAN_END | UNPROMISED_KEY_BITS : 0) |
        (script->has_zero ? UNPROMISED_KEY_BITS : 0) |
        (script->has_subnormal ? UNPROMISED_SUBNORMALS : 0);
    met &= case_type(script->c)->family == FAMILY_COMPLEX ? UNPROMISED_NAN | UNPROMISED_SUBNORMALS
                                                          : ~0U;
    return unpromised_of(script->contract, script->c->op) & met &
           (strict ? UNPROMISED_NAN_END : ~0U);
}

/* What a library leaves open, or may rewrite, is told from a fault by all the rules of a line. */
static uint32_t rules_of(const Script *script, const Repro *repro) {
    uint32_t rules = case_bad_argument(script->c) ? 0 : repro_rules(repro);
    bool rewrites =
        script->contract->terms & (SORTFUZZ_MAY_REWRITE_NAN | SORTFUZZ_MAY_REWRITE_ZERO) &&
        (script->has_nan || script->has_zero);
    if (rules & LINE_RULES && (unpromised_granted(script) || rewrites))
        rules |= LINE_RULES;
    /* The exception may be ours, for a result that is no array of the right kind. */
    if (script->is_users && script->trial->verdict.kind == KIND_EXCEPTION &&
        !case_bad_argument(script->c))
        rules |= BIT(RULE_DTYPE);
    return repro_has_lines(script->c) ? rules : rules & ~LINE_RULES;
}

static void set_checks(Script *script) {
    Parameters *parameters = &script->parameters;
    const Case *c = script->c;
    bool lines = script->rules & LINE_RULES,
         strays = script->rules & (BIT(RULE_INPUT) | BIT(RULE_BOUNDS));
    bool form = script->rules & (BIT(RULE_SHAPE) | BIT(RULE_DTYPE));
    bool plain = !has_floats(case_type(c)) && case_type(c)->family != FAMILY_BOOL && !c->descending;
    parameter_flag(parameters, "CHECKS_LINES", lines);
    parameter_flag(parameters, "CHECKS_STRAYS", strays);
    parameter_flag(parameters, "READS_RESULTS", lines || strays);
    parameter_flag(parameters, "REQUIRES", lines || strays || form);
    parameter_flag(parameters, "HAS_RANK",
                   !plain && (script->rules & BIT(RULE_ORDER) || OPERATIONS[c->op].gives_number));
    parameter_text(parameters, "RANK", plain ? "int" : "rank");
    parameter_flag(parameters, "IS_SHORT", case_length(c) <= 32);
    parameter_flag(parameters, "MIXES", formula_mixes(c, LANGUAGE_PYTHON));
}

static void set_contract(Script *script) {
    Parameters *parameters = &script->parameters;
    const Case *c = script->c;
    Order order = order_of(c, script->contract);
    bool real = order.type.family == FAMILY_FLOAT;
    uint32_t unpromised = unpromised_granted(script), terms = real ? script->contract->terms : 0;
    bool any_nan = script->has_nan && terms & SORTFUZZ_MAY_REWRITE_NAN;
    bool any_zero = script->has_zero && terms & SORTFUZZ_MAY_REWRITE_ZERO;
    bool has_identity =
        any_nan || any_zero || (real && unpromised & (UNPROMISED_KEY_BITS | UNPROMISED_SUBNORMALS));
    bool ranks_differ =
        order.nan_order == SORTFUZZ_NAN_BY_BITS || order.negative_zero != order.positive_zero;
    bool can_be_stable = !op_selects(c->op) || script->has_indices;
    const char *strict = unpromised & UNPROMISED_NAN_END ? "broken_at_both_ends" : "broken_rule";
    parameter_flag(parameters, "STABLE",
                   script->rules & BIT(RULE_STABILITY) && can_be_stable &&
                       promises_stability(script->contract, c));
    parameter_flag(parameters, "REWRITES_NAN", any_nan);
    parameter_flag(parameters, "REWRITES_ZERO", any_zero);
    parameter_flag(parameters, "HAS_IDENTITY", has_identity);
    parameter_text(parameters, "IDENTITY", has_identity ? "identity" : "int");
    parameter_flag(parameters, "RESTORES", has_identity && ranks_differ && op_can_overwrite(c->op));
    parameter_flag(parameters, "EITHER_END", unpromised & UNPROMISED_NAN_END);
    parameter_flag(parameters, "OPEN_NAN", unpromised & UNPROMISED_NAN);
    parameter_flag(parameters, "OPEN_SUBNORMALS", unpromised & UNPROMISED_SUBNORMALS);
    parameter_flag(parameters, "OPEN_KEY_BITS", unpromised & UNPROMISED_KEY_BITS);
    parameter_flag(parameters, "LOOSENS", unpromised & ~(uint32_t)UNPROMISED_NAN);
    parameter_text(parameters, "STRICT_RULE", "%s", strict);
    parameter_text(parameters, "FINAL_RULE", "%s",
                   unpromised & ~(uint32_t)UNPROMISED_NAN_END ? "broken_promise" : strict);
}

static void set_place(Script *script, const char *name, const int64_t *strides, int64_t first) {
    FILE *out = parameter_open(&script->parameters, name);
    int64_t step = repro_step(script->c, strides);
    if (first || case_rows(script->c) > 1) {
        repro_write_start(out, script->c, strides, first, "//");
        fputs(" + ", out);
    }
    fprintf(out, step == 1 ? "i" : "i * %" PRId64, step);
    fclose(out);
}

/* A result that the call was given room for is read from that storage, as the checker reads it: a
 * library may have given the view other strides. */
static void set_result(Script *script, Array array, const char *read) {
    const Case *c = script->c;
    bool values = array == ARRAY_SORTED, replaces_keys = values && c->in_place;
    const char *name = values ? "values" : "indices",
               *place = values ? "VALUE_PLACE" : "INDEX_PLACE";
    int64_t dense[MAX_RANK], size = 1;
    for (int d = c->rank - 1; d >= 0; size *= case_result_dim(c, d--))
        dense[d] = size;
    if (replaces_keys || script->has_out)
        set_place(script, place, case_result_strides(c).of,
                  span_lead(&script->plan.spans[array]) + script->margin);
    else
        set_place(script, place, dense, 0);
    parameter_text(&script->parameters, values ? "ALL_VALUES" : "ALL_INDICES", "%s(%s%s)", read,
                   replaces_keys ? "storage" : name, script->has_out ? "_storage" : "");
}

static void set_results(Script *script) {
    Parameters *parameters = &script->parameters;
    const Case *c = script->c;
    bool reads_bits = has_floats(case_type(c)) || case_type(c)->family == FAMILY_BOOL;
    const char *read = reads_bits ? "flat_bits" : "flat";
    bool has_values = gives_keys(script->contract, c->op);
    int64_t shape[MAX_RANK], kept = op_kept(c->op, c->k, case_length(c));
    for (int d = 0; d < c->rank; d++)
        shape[d] = case_result_dim(c, d);
    FILE *out = parameter_open(parameters, "RESULT_SHAPE");
    fputc('[', out);
    repro_write_numbers(out, shape, c->rank);
    fputc(']', out);
    fclose(out);
    parameter_flag(parameters, "HAS_VALUES", has_values);
    parameter_flag(parameters, "MAY_LACK_VALUES",
                   script->is_users && has_values && script->has_indices);
    parameter_flag(parameters, "HAS_INDICES", script->has_indices);
    parameter_flag(parameters, "HAS_OUT", script->has_out);

    bool waits_on_bits = reads_bits && has_values && !script->has_indices;
    bool reads = script->rules & (LINE_RULES | BIT(RULE_INPUT) | BIT(RULE_BOUNDS));
    parameter_flag(parameters, "USES_FLAT", script->has_indices || !reads_bits);
    parameter_flag(parameters, "USES_FLAT_BITS", waits_on_bits || (reads && reads_bits));
    parameter_text(parameters, "READ", "%s", read);
    parameter_text(parameters, "FIRST_RESULT",
                   has_values && !script->has_indices ? "%s(values)" : "flat(indices)", read);
    parameter_text(parameters, "GOT", has_values ? "got" : "[]");
    parameter_text(parameters, "PICKED", script->has_indices ? "picked" : "[]");
    parameter_text(parameters, "CANDIDATES", script->has_indices ? "chosen" : "line");
    parameter_text(parameters, "NUMBER_RULE", script->has_indices ? "pairing" : "permutation");

    parameter_number(parameters, "LINE_LENGTH", case_length(c));
    parameter_number(parameters, "KEPT", kept);
    set_place(script, "KEY_PLACE", c->strides, c->offset + script->margin);
    set_result(script, ARRAY_SORTED, read);
    set_result(script, ARRAY_INDICES, "flat");
}

static void set_call(Script *script) {
    Parameters *parameters = &script->parameters;
    const Case *c = script->c;
    const char *const *parts = script->parts, *bad = case_bad_argument(c);
    FILE *out = parameter_open(parameters, "KEYS");
    python_write_keys(out, c);
    fclose(out);
    parameter_flag(parameters, "HAS_RANGES", script->plan.spans[ARRAY_LENGTHS].element_size);
    out = parameter_open(parameters, "RANGES");
    for (int i = 0; i < max_of(c->range_count, 1); i++)
        fprintf(out, "%s(%" PRId64 ", %" PRId64 ")", i ? ", " : "[", case_row_range(c, i).start,
                case_row_range(c, i).length);
    fputc(']', out);
    fclose(out);
    parameter_text(parameters, "PRELUDE", "%s", parts[PART_PRELUDE]);
    parameter_text(parameters, "FLAT", "%s", parts[PART_FLAT]);
    parameter_text(parameters, "FLAT_BITS", "%s", parts[PART_FLAT_BITS]);
    parameter_text(parameters, "TENSORS", "%s",
                   parts[script->margin ? PART_MARGINED_TENSORS : PART_TENSORS]);
    parameter_flag(parameters, "HAS_STORAGE", parts[PART_MARGINED_TENSORS][0]);
    parameter_text(parameters, "CALL", "%s", parts[PART_CALL]);
    parameter_flag(parameters, "HAS_CPU_FORM", script->trial->verdict.rule == RULE_DEVICE);
    parameter_text(parameters, "CPU_CALL", "%s", parts[PART_CPU_CALL]);
    parameter_flag(parameters, "MUST_RAISE", bad);

    /* A user's sort may refuse a scalar, unless that is the very finding. */
    parameter_flag(parameters, "MAY_RAISE",
                   script->is_users && c->rank == 0 &&
                       script->trial->verdict.kind != KIND_EXCEPTION);
}

/* A path is bytes, which need not be text in any encoding. */
static void set_target(Script *script, const char *path) {
    bool ascii = true;
    for (const char *at = path; *at; at++)
        ascii &= isascii(*at) != 0;
    FILE *out = parameter_open(&script->parameters, "TARGET_PATH");
    fputs(ascii ? "\"" : "os.fsdecode(b\"", out);
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        fprintf(out, isascii(*at) && isprint(*at) && !strchr("\"\\", *at) ? "%c" : "\\x%02x", *at);
    fputs(ascii ? "\"" : "\")", out);
    fclose(out);
    parameter_flag(&script->parameters, "USER_FILE", script->is_users);
    parameter_flag(&script->parameters, "NEEDS_OS",
                   (script->is_users && !ascii) || script->trial->verdict.kind == KIND_CRASH);
}

/* A heap that one call has corrupted may not be found out until a later one. */
static void set_rounds(Script *script, const Finding *finding) {
    Kind kind = script->trial->verdict.kind;
    bool flaky = finding && finding_is_flaky(finding);
    bool wild = kind == KIND_CRASH || kind == KIND_MEMORY_FAULT;
    int64_t most = flaky && script->c->transform != TRANSFORM_COMPILE ? 2000
                   : flaky || wild                                    ? 20
                                                                      : 1;
    int64_t rounds = min_of(most, max_of((1 << 21) / (case_cost(script->c) + 1), 2));
    parameter_flag(&script->parameters, "REPEATS", rounds > 1);
    parameter_number(&script->parameters, "ROUNDS", rounds);
}

static void split_parts(char *text, const char **parts, int count) {
    for (int i = 0; i < count; i++)
        parts[i] = text ? strsep(&text, "\f") : "";
}

void repro_write_python(FILE *out, const Repro *repro) {
    const Case *c = repro->c;
    const FindingContext *context = repro->context;
    if (!context->spelling) {
        fputs("raise SystemExit(\"the framework could not be asked for its call: use sortfuzz "
              "replay\")\n",
              out);
        return;
    }
    sortfuzz_spelling spelling = *context->spelling;
    Script script = {.c = c,
                     .contract = &context->profile->contract,
                     .trial = context->trial,
                     .plan = plan_of(c, context->profile),
                     .is_users = path_ends_with(context->file->path.text, ".py"),
                     .has_indices = gives_indices(&context->profile->contract, c->op),
                     .has_out = case_features(c) & SORTFUZZ_STRIDED_OUT};
    split_parts(spelling.prelude, script.parts, PRELUDE_PARTS);
    split_parts(spelling.body, script.parts + PRELUDE_PARTS, PART_COUNT - PRELUDE_PARTS);
    script.margin = script.parts[PART_MARGINED_TENSORS][0] && needs_margins(&script) ? MARGIN : 0;
    survey_keys(&script);
    script.rules = rules_of(&script, repro);
    repro_set_common(&script.parameters, repro, script.rules);
    set_checks(&script);
    set_order(&script);
    set_contract(&script);
    set_results(&script);
    set_call(&script);
    set_target(&script, repro->target);
    set_rounds(&script, repro->finding);
    template_write(out, "repro.py", &script.parameters);
}

/* The parameters of repro.c and repro.cu. templates/parameters.h lists them. */
#include "harness/repro/repro.h"

#include "harness/case/keys.h"

#include <inttypes.h>

enum { MARGIN = 512 }; /* as in the templates' allocate() */

typedef struct Program {
    Parameters parameters;
    const Case *c;
    const Profile *profile;
    const Verdict *verdict;
    const sortfuzz_spelling *spelling;
    Plan plan;
    bool under_sanitizer; /* compute-sanitizer, which then gives the verdict */
    bool has_margins;
    bool watches;
} Program;

static bool has_array(const Program *program, Array array) {
    return program->plan.spans[array].element_size;
}

/* In place, the results are the arrays that they replace. */
static bool has_own_memory(const Program *program, Array array) {
    return has_array(program, array) &&
           !(program->c->in_place && (array == ARRAY_SORTED || array == ARRAY_SORTED_VALUES));
}

static bool moves_arrays(Stress stress) {
    return stress == STRESS_FENCE_AFTER || stress == STRESS_FENCE_BEFORE ||
           stress == STRESS_BUSY_STREAM || stress == STRESS_GRAPH || stress == STRESS_TRAFFIC;
}

/* The watch doubles the memory and adds a fifth to the text, so it needs a reason. */
static bool may_stray(const Case *c, const Verdict *verdict) {
    Rule rule = verdict->rule;
    if (rule)
        return rule == RULE_INPUT || rule == RULE_BOUNDS || rule == RULE_SCRATCH;
    bool wild = verdict->kind == KIND_MEMORY_FAULT || verdict->kind == KIND_CRASH;
    return (wild || !verdict_failed(verdict)) && case_storage_count(c) <= HUGE_SIZE;
}

static void set_types(Program *program) {
    Parameters *parameters = &program->parameters;
    const Dtype *type = case_type(program->c);
    parameter_text(parameters, "PRELUDE", "%s",
                   program->spelling ? program->spelling->prelude : "");
    parameter_text(parameters, "DTYPE_NAME", "%s", type->name);
    parameter_text(parameters, "BITS_TYPE", "%sint%d_t", type->family == FAMILY_SIGNED ? "" : "u",
                   type->size * 8);
    parameter_text(parameters, "KEY_TYPE", "%s", type->cuda_type);
    parameter_text(parameters, "VALUE_TYPE", "uint%d_t", (int)program->c->value_size * 8);
    parameter_flag(parameters, "IS_SIGNED", type->family == FAMILY_SIGNED);
}

/* Returns whether the check sums hashes. */
static bool set_contract(Program *program) {
    Parameters *parameters = &program->parameters;
    const Case *c = program->c;
    const Contract *contract = &program->profile->contract;
    Order order = order_of(c, contract);
    bool floats = order.type.family == FAMILY_FLOAT,
         keys_only = OPERATIONS[c->op].writes == WRITES_KEYS;
    uint32_t terms = floats ? contract->terms : 0;
    bool any_nan = terms & SORTFUZZ_MAY_REWRITE_NAN, any_zero = terms & SORTFUZZ_MAY_REWRITE_ZERO;
    bool zeros_tie = order.negative_zero == order.positive_zero;
    bool nans_tie = order.nan_order != SORTFUZZ_NAN_BY_BITS;
    bool either_zero = terms & SORTFUZZ_EITHER_ZERO_BITS && case_has_bit_range(c);
    bool ties_show =
        has_floats(&order.type) || order.type.family == FAMILY_BOOL || case_has_bit_range(c);
    /* That takes a sort of the line, and 16 bytes a key. */
    bool exact = !op_selects(c->op) && promises_stability(contract, c) && keys_only && ties_show &&
                 (case_length(c) <= HUGE_SIZE || program->verdict->rule == RULE_STABILITY);
    parameter_flag(parameters, "ZEROS_TIE", zeros_tie);
    parameter_flag(parameters, "NANS_TIE", nans_tie);
    parameter_bits(parameters, "NAN_PLACE", order.nan);
    parameter_flag(parameters, "HAS_BIT_RANGE", case_has_bit_range(c));
    parameter_bits(parameters, "RANK_BITS", order.bits);
    parameter_flag(parameters, "EITHER_ZERO", either_zero);
    parameter_text(parameters, "EXPECT", either_zero ? "REQUIRE_OR_RETRY" : "REQUIRE");
    parameter_flag(parameters, "REWRITES_NAN", any_nan && has_array(program, ARRAY_SORTED));
    parameter_flag(parameters, "REWRITES_ZERO", any_zero && has_array(program, ARRAY_SORTED));
    parameter_text(parameters, "SAME", "%s", any_nan || any_zero ? "same" : "");
    parameter_flag(parameters, "STABLE", promises_stability(contract, c));
    parameter_flag(parameters, "EXACT", exact);
    parameter_flag(parameters, "RESTORES",
                   keys_only && !exact && ((any_nan && !nans_tie) || (any_zero && !zeros_tie)));
    return c->op == SORTFUZZ_SORT && !exact;
}

static void set_start(Program *program, const char *name, const int64_t *strides, int64_t first,
                      bool at_begin) {
    FILE *out = parameter_open(&program->parameters, name);
    repro_write_start(out, program->c, strides, first, "/");
    if (at_begin)
        fprintf(out, " + begins[n] * %" PRId64, repro_step(program->c, strides));
    fclose(out);
}

static void set_lines(Program *program) {
    Parameters *parameters = &program->parameters;
    const Case *c = program->c;
    int64_t out_step = repro_step(c, case_result_strides(c).of);
    bool bounded = c->segments.present || c->range_count;
    if (bounded)
        parameter_text(parameters, "LINE_LENGTH", "ends[n] - begins[n]");
    else
        parameter_number(parameters, "LINE_LENGTH", case_length(c));
    set_start(program, "KEY_START", c->strides, c->offset, bounded);
    set_start(program, "OUT_START", case_result_strides(c).of, 0, c->segments.present);
    bool all = OPERATIONS[c->op].kept == KEEPS_ALL;
    int64_t kept = op_kept(c->op, c->k, 0);
    parameter_text(parameters, "RESULT_LENGTH", all ? "length" : "%" PRId64, kept);
    parameter_text(parameters, "KEPT",
                   all         ? "length"
                   : c->padded ? "length < %" PRId64 " ? length : %" PRId64
                               : "%" PRId64,
                   kept, kept);
    parameter_number(parameters, "KEY_STEP", repro_step(c, c->strides));
    parameter_number(parameters, "OUT_STEP", out_step);
    parameter_flag(parameters, "VALUES_INTERLEAVE", out_step != 0 && out_step != 1);
}

static void set_results(Program *program) {
    static const char *const forms[WRITES_VALUES * 2][2] = {
        [WRITES_KEYS] = {"const Bits *sorted", "(Bits *)sorted + out"},
        [WRITES_INDICES] = {"const %s *indices", "indices + out"},
        [WRITES_KEYS | WRITES_INDICES] = {"const Bits *sorted, const %s *indices",
                                          "(Bits *)sorted + out, indices + out"},
        [WRITES_KEYS | WRITES_VALUES] = {"const Bits *sorted, const Value *values, int64_t first",
                                         "(Bits *)sorted + out, sorted_values + out, out"}};
    Parameters *parameters = &program->parameters;
    int op = program->c->op;
    uint32_t writes = (has_array(program, ARRAY_SORTED) ? WRITES_KEYS : 0) |
                      (has_array(program, ARRAY_INDICES) ? WRITES_INDICES : 0) |
                      (op_moves_values(op) ? WRITES_VALUES : 0);
    int64_t lead = span_lead(&program->plan.spans[ARRAY_VALUES]);
    parameter_flag(parameters, "SELECTS", op_selects(op));
    parameter_flag(parameters, "HAS_SORTED", writes & WRITES_KEYS);
    parameter_flag(parameters, "HAS_INDICES", writes & WRITES_INDICES);
    parameter_flag(parameters, "HAS_VALUES", op_moves_values(op));
    parameter_flag(parameters, "HAS_SOURCES", writes != WRITES_KEYS);
    parameter_text(parameters, "INDEX_TYPE", "%s", c_index_type(&program->plan));
    parameter_text(parameters, "RESULT_PARAMETERS", forms[writes][0], c_index_type(&program->plan));
    parameter_text(parameters, "RESULT_ARGUMENTS", lead ? "%s + %" PRId64 : "%s", forms[writes][1],
                   lead);
}

/* Both halves of a double buffer may be written, and the call may swap its pointers. */
static void set_allowed(Program *program) {
    FILE *out = parameter_open(&program->parameters, "ALLOW_RESULTS");
    bool both = program->c->double_buffer;
    const char *comma = "";
    for (Array array = 0; array < ARRAY_COUNT; array++) {
        bool spare = both && (array == ARRAY_KEYS || array == ARRAY_VALUES);
        if (!has_array(program, array) || (array < ARRAY_SORTED && !spare))
            continue;
        fprintf(out, "%sallow(%s%s + at, %" PRId64 ")", comma, both && !spare ? "first_" : "",
                ARRAY_NAMES[array], program->plan.spans[array].element_size);
        comma = ", ";
    }
    fclose(out);
}

static void write_watches(FILE *out, const Program *program) {
    int64_t margin = program->has_margins ? MARGIN : 0;
    for (Array array = 0; array < ARRAY_COUNT; array++) {
        const Span *span = &program->plan.spans[array];
        if (has_own_memory(program, array))
            fprintf(out, "%swatch((char *)%s - %" PRId64 ", %" PRId64 ")", array ? ", " : "",
                    ARRAY_NAMES[array], span->origin - span->at + margin, span->size + margin * 2);
    }
    fputs(";\n", out);
    for (Array array = ARRAY_SORTED; program->c->double_buffer && array < ARRAY_COUNT; array++)
        if (has_array(program, array))
            fprintf(out, "__typeof__(%s) first_%s = %s;\n", ARRAY_NAMES[array], ARRAY_NAMES[array],
                    ARRAY_NAMES[array]);
}

static void write_move_to_device(FILE *out, const Program *program, Array array) {
    const Span *span = &program->plan.spans[array];
    const char *name = ARRAY_NAMES[array];
    int64_t lead = span->origin - span->at;
    char from[64] = "NULL";
    if (array < ARRAY_SORTED)
        SET_TEXT(from, "(char *)%s - %" PRId64, name, lead);
    if (has_own_memory(program, array))
        fprintf(out, "%s = (decltype(%s))(exact(%s, %" PRId64 ") + %" PRId64 ");\n", name, name,
                from, span->size, lead);
    else
        fprintf(out, "%s = %s;\n", name, array == ARRAY_SORTED ? "keys" : "values");
}

static void set_arrays(Program *program) {
    FILE *out = parameter_open(&program->parameters, "TABLES");
    c_write_tables(out, program->c, &program->plan);
    fclose(out);
    out = parameter_open(&program->parameters, "ARRAYS");
    c_write_arrays(out, program->c, &program->plan, program->spelling ? "Key" : "Bits");
    if (program->watches)
        write_watches(out, program);
    for (Array array = 0; program->under_sanitizer && array < ARRAY_COUNT; array++)
        if (has_array(program, array))
            write_move_to_device(out, program, array);
    fclose(out);
}

static void set_spelled_call(Program *program) {
    FILE *out = parameter_open(&program->parameters, "SPELLED_CALL");
    const char *body = program->spelling->body;
    if (strstr(body, "count"))
        fprintf(out, "int64_t count = %" PRId64 ";\n", case_count(program->c));
    if (strstr(body, "segments"))
        fprintf(out, "int64_t segments = %" PRId64 ";\n", program->c->segments.count);
    if (op_selects(program->c->op))
        fprintf(out,
                "int64_t k = %" PRId64 ", length = %" PRId64 ", lines = %" PRId64
                ";\n(void)k, (void)length, (void)lines;\n",
                case_given_k(program->c), case_length(program->c), case_rows(program->c));
    fputs(body, out);
    fclose(out);
}

/* SORTFUZZ_NAN or SORTFUZZ_ODD_BOOLS, as the target was told. */
static uint32_t feature_of_keys(const Case *c) {
    const Dtype *type = case_type(c);
    int64_t count = keys_may_be_odd(c) ? case_storage_count(c) : 0;
    bool odd = count > HUGE_SIZE;
    uint8_t *storage = count && !odd ? keys_make(c) : NULL;
    for (int64_t i = 0; i < count && !odd; i++)
        odd = key_is_nan_or_odd_bool(type, key_load(storage, type->size, i));
    free(storage);
    return !odd ? 0 : type->family == FAMILY_BOOL ? SORTFUZZ_ODD_BOOLS : SORTFUZZ_NAN;
}

static void write_dims(FILE *out, const char *before, const int64_t *dims, int rank) {
    fprintf(out, "%s{", before);
    repro_write_numbers(out, dims, (int)max_of(rank, 1));
    fputc('}', out);
}

static void set_call(Program *program) {
    Parameters *parameters = &program->parameters;
    const Case *c = program->c;
    sortfuzz_call call = call_of(c, case_features(c) | feature_of_keys(c));
    const char *names[ARRAY_COUNT];
    for (Array array = 0; array < ARRAY_COUNT; array++)
        names[array] = has_array(program, array) ? ARRAY_NAMES[array] : "NULL";
    FILE *out = parameter_open(parameters, "RESULT_FIELDS");
    int64_t shape[MAX_RANK] = {0};
    for (int d = 0; d < c->rank; d++)
        shape[d] = case_result_dim(c, d);
    fprintf(out, "%u, %d", call.dtype, call.rank);
    write_dims(out, ", ", shape, call.rank);
    fclose(out);
    out = parameter_open(parameters, "CALL_LAYOUT");
    write_dims(out, "", call.shape, call.rank);
    write_dims(out, ", ", call.strides, call.rank);
    write_dims(out, ", ", call.out_strides, call.rank);
    fclose(out);
    parameter_text(parameters, "CALL_NUMBERS",
                   "%u, %u, 0x%x, %u, /* rank, axis, count */ %d, %d, %" PRId64, call.op,
                   call.dtype, call.features, call.key_size, call.rank, call.axis, call.count);
    parameter_text(parameters, "CALL_ARRAYS", "keys, %s, %s, %s, %s", names[ARRAY_SORTED],
                   names[ARRAY_INDICES], names[ARRAY_VALUES], names[ARRAY_SORTED_VALUES]);
    parameter_text(parameters, "CALL_OPTIONS", "%u, %u, /* bits */ %d, %d", call.value_size,
                   call.threads, call.begin_bit, call.end_bit);
    parameter_text(parameters, "CALL_SEGMENTS", "%" PRId64 ", %s, %s", call.segments,
                   names[ARRAY_BEGINS], has_array(program, ARRAY_BEGINS) ? "ends" : "NULL");
    parameter_text(parameters, "CALL_LINES", "/* k */ %" PRId64 ", %" PRId64 ", %" PRId64 ", %s",
                   call.k, call.length, call.lines, names[ARRAY_LENGTHS]);
}

static void set_array_rows(Program *program) {
    FILE *out = parameter_open(&program->parameters, "ARRAY_ROWS");
    int count = 0;
    for (Array array = 0; array < ARRAY_COUNT; array++) {
        const Span *span = &program->plan.spans[array];
        if (has_own_memory(program, array))
            fprintf(out, "%s{&call->%s, %" PRId64 ", %" PRId64 ", %" PRId64 ", NULL, NULL},",
                    count++ ? "\n" : "", ARRAY_NAMES[array], span->origin - span->at, span->size,
                    max_of(span->element_size, program->plan.alignment));
    }
    fclose(out);
    parameter_number(&program->parameters, "ARRAY_COUNT", count);
}

static void set_stress(Program *program) {
    Parameters *parameters = &program->parameters;
    Stress stress = program->c->stress;
    bool together = stress == STRESS_CONCURRENT && program->profile->device == SORTFUZZ_CUDA;
    bool wraps = moves_arrays(stress) || stress == STRESS_FAILING_SCRATCH || together;
    parameter_text(parameters, "INVOKE", wraps ? "invoke" : "sortfuzz_invoke");
    parameter_text(parameters, "STRESS_WORDS", "%s", stress_words(stress));
    parameter_flag(parameters, "MOVES", moves_arrays(stress));
    parameter_flag(parameters, "FENCED",
                   stress == STRESS_FENCE_AFTER || stress == STRESS_FENCE_BEFORE);
    parameter_flag(parameters, "FENCED_AFTER", stress == STRESS_FENCE_AFTER);
    parameter_flag(parameters, "MISALIGNED", stress == STRESS_MISALIGNED_SCRATCH);
    parameter_flag(parameters, "STARVED", stress == STRESS_FAILING_SCRATCH);
    parameter_flag(parameters, "TOGETHER", together);
    parameter_flag(parameters, "ON_BUSY_STREAM", stress == STRESS_BUSY_STREAM);
    parameter_flag(parameters, "IN_GRAPH", stress == STRESS_GRAPH);
    parameter_flag(parameters, "IN_TRAFFIC", stress == STRESS_TRAFFIC);
    parameter_number(parameters, "BURST_STORES", BURST_STORES);
    parameter_number(parameters, "BURST_WORDS", BURST_WORDS);
    parameter_number(parameters, "SCRATCH_ALIGNMENT", program->profile->scratch_alignment);
    set_array_rows(program);
}

/* Nothing is freed, so the rounds stop short of a gigabyte. */
static void set_rounds(Program *program, const Finding *finding) {
    enum { MOVED_BYTES = 2 << 20 };
    Stress stress = program->c->stress;
    bool moved = moves_arrays(stress), concurrent = stress == STRESS_CONCURRENT;
    bool traffic = stress == STRESS_TRAFFIC;
    int group = finding && finding->group ? (int)finding->inputs.count : 1;
    int threads = concurrent ? CONCURRENT_CALLS : moved ? 1 : group;
    int64_t each = (program->plan.size + (moved && !traffic ? MOVED_BYTES : 0)) * 4 * threads;
    int most = concurrent ? 200 : traffic ? 1000 : 2000;
    Parameters *parameters = &program->parameters;
    parameter_flag(parameters, "REPEATS",
                   stress == STRESS_REPEATS || concurrent || traffic ||
                       (finding && finding_is_flaky(finding)));
    parameter_number(parameters, "ROUNDS", max_of(min_of((1 << 30) / each, most), 2));
    parameter_flag(parameters, "THREADED", threads > 1);
    parameter_number(parameters, "THREADS", threads);
}

void repro_write_c(FILE *out, const Repro *repro) {
    const Case *c = repro->c;
    const FindingContext *context = repro->context;
    bool gpu = repro_on_gpu(context), bad = case_bad_argument(c);
    Program program = {.c = c,
                       .profile = context->profile,
                       .verdict = &context->trial->verdict,
                       .spelling = repro_spelling(context),
                       .plan = plan_of(c, context->profile),
                       .under_sanitizer = tool_is_sanitizer(repro_tool(context)),
                       .has_margins = gpu || !context->file->sanitized};
    bool judges = !program.under_sanitizer && !bad, checks_lines = judges && repro_has_lines(c);
    program.watches = judges && may_stray(c, program.verdict);
    Parameters *parameters = &program.parameters;
    repro_set_common(parameters, repro);
    set_types(&program);
    bool sums_hashes = set_contract(&program) && checks_lines;
    parameter_flag(parameters, "MIXES", sums_hashes || c_recipe_mixes(c));
    parameter_flag(parameters, "ON_GPU", gpu);
    parameter_flag(parameters, "SPELLED", program.spelling);
    parameter_flag(parameters, "UNDER_SANITIZER", program.under_sanitizer);
    parameter_flag(parameters, "HAS_MARGINS", program.has_margins);
    parameter_flag(parameters, "WATCHES", program.watches);
    parameter_flag(parameters, "CHECKS_LINES", checks_lines);
    parameter_flag(parameters, "MUST_REFUSE", bad);
    parameter_flag(parameters, "PACKED", c->segments.present && context->profile->packed_segments);
    parameter_flag(parameters, "DOUBLE_BUFFER", c->double_buffer);
    set_lines(&program);
    set_results(&program);
    set_allowed(&program);
    set_arrays(&program);
    (program.spelling ? set_spelled_call : set_call)(&program);
    set_stress(&program);
    set_rounds(&program, repro->finding);
    template_write(out, gpu ? "repro.cu" : "repro.c", parameters);
}

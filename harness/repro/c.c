/* The parameters of repro.c and repro.cu. templates/parameters.h lists them. */
#include "harness/repro/repro.h"

#include "harness/case/keys.h"
#include "harness/case/property.h"

#include <inttypes.h>

/* Up to so many keys, the check counts each one. It sums their hashes beyond that. */
enum { MOST_COUNTED = 5000 };

enum { MARGIN = 512 }; /* as in the templates' allocate() */

#define WATCHED_RULES (BIT(RULE_INPUT) | BIT(RULE_BOUNDS) | BIT(RULE_SCRATCH))

typedef struct Program {
    Parameters parameters;
    const Case *c;
    const Profile *profile;
    const Verdict *verdict;
    const sortfuzz_spelling *spelling;
    Plan plan;
    uint32_t rules;
    bool has_header;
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

static bool checks(const Program *program, Rule rule) {
    return program->rules & BIT(rule);
}

static bool has_sources(const Program *program) {
    return has_array(program, ARRAY_INDICES) || op_moves_values(program->c->op);
}

static bool has_either_zero(const Program *program) {
    return case_type(program->c)->family == FAMILY_FLOAT && case_has_bit_range(program->c) &&
           program->profile->contract.terms & SORTFUZZ_EITHER_ZERO_BITS;
}

/* Less those that the result cannot break. The watch for stray writes doubles the memory. */
static uint32_t rules_of(const Program *program, const Repro *repro) {
    const Case *c = program->c;
    uint32_t rules = case_bad_argument(c) ? 0 : repro_rules(repro);
    if (rules & LINE_RULES && has_either_zero(program))
        rules |= LINE_RULES;
    if (!program->verdict->rule && case_storage_count(c) > HUGE_SIZE)
        rules &= ~WATCHED_RULES;
    rules &=
        has_sources(program) ? ~BIT(RULE_PERMUTATION) : ~(BIT(RULE_INDICES) | BIT(RULE_PAIRING));
    rules &= has_array(program, ARRAY_SORTED) ? ~0U : ~BIT(RULE_PAIRING);
    return repro_has_lines(c) ? rules : rules & ~LINE_RULES;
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
    parameter_flag(parameters, "IS_HALF", type->family == FAMILY_FLOAT && type->size == 2);
}

/* Returns whether the check reads the input. */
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
    bool either_zero = has_either_zero(program),
         stable = promises_stability(contract, c) && checks(program, RULE_STABILITY);
    bool ties_show =
        has_floats(&order.type) || order.type.family == FAMILY_BOOL || case_has_bit_range(c);
    /* That takes a sort of the line, and 16 bytes a key. */
    bool exact = !op_selects(c->op) && stable && keys_only && ties_show &&
                 (case_length(c) <= HUGE_SIZE || program->verdict->rule == RULE_STABILITY);
    bool orders = checks(program, RULE_ORDER), by_number = OPERATIONS[c->op].gives_number;
    bool restores =
        orders && keys_only && !exact && ((any_nan && !nans_tie) || (any_zero && !zeros_tie));
    bool compares = exact || restores || checks(program, RULE_PAIRING) ||
                    (checks(program, RULE_PERMUTATION) && !by_number);
    bool sums = c->op == SORTFUZZ_SORT && !exact && checks(program, RULE_PERMUTATION) &&
                case_count(c) > MOST_COUNTED;
    parameter_flag(parameters, "USES_RANK", orders || (by_number && checks(program, RULE_PAIRING)));
    parameter_flag(parameters, "SUMS_HASHES", sums);
    parameter_flag(parameters, "MIXES", sums || formula_mixes(c, LANGUAGE_C));
    parameter_flag(parameters, "ZEROS_TIE", zeros_tie);
    parameter_flag(parameters, "NANS_TIE", nans_tie);
    parameter_bits(parameters, "NAN_PLACE", order.nan);
    parameter_flag(parameters, "HAS_BIT_RANGE", case_has_bit_range(c));
    parameter_bits(parameters, "RANK_BITS", order.bits);
    parameter_flag(parameters, "EITHER_ZERO", either_zero);
    parameter_text(parameters, "EXPECT", either_zero ? "REQUIRE_OR_RETRY" : "REQUIRE");
    parameter_flag(parameters, "REWRITES_NAN", any_nan && compares);
    parameter_flag(parameters, "REWRITES_ZERO", any_zero && compares);
    parameter_text(parameters, "SAME", "%s", any_nan || any_zero ? "same" : "");
    parameter_flag(parameters, "STABLE", stable);
    parameter_flag(parameters, "EXACT", exact);
    parameter_flag(parameters, "RESTORES", restores);
    return compares || (orders && (has_sources(program) || op_selects(c->op)));
}

/* Where line `n` starts, as a sum. */
static Path start_of(const Program *program, const int64_t *strides, int64_t first, bool at_begin) {
    Path start = {""};
    FILE *out = fmemopen(start.text, sizeof start.text - 1, "w");
    repro_write_start(out, program->c, strides, first, "/");
    if (at_begin)
        fprintf(out, " + begins[n] * %" PRId64, repro_step(program->c, strides));
    fclose(out);
    return start;
}

static void add_argument(FILE *outs[2], const char *type, const char *name, const char *given,
                         const char *start) {
    fprintf(outs[0], ", const %s *%s", type, name);
    fprintf(outs[1], strcmp(start, "0") ? ", %s + %s" : ", %s", given, start);
}

/* check_line takes only what its rules need. */
static void set_check(Program *program, bool reads_input, const char *length,
                      const char *out_start) {
    const Case *c = program->c;
    FILE *outs[2] = {parameter_open(&program->parameters, "CHECK_PARAMETERS"),
                     parameter_open(&program->parameters, "CHECK_EACH_LINE")};
    if (c->segments.present || c->range_count || case_rows(c) > 1)
        fprintf(outs[1], "for (int64_t n = 0; n < %" PRId64 "; n++) ",
                measure_of(c, MEASURE_LINES));
    fputs("int64_t length", outs[0]);
    fprintf(outs[1], "check_line(%s", length);
    if (reads_input)
        add_argument(
            outs, "Bits", "line", "input",
            start_of(program, c->strides, c->offset, c->segments.present || c->range_count).text);
    if (!has_sources(program) || checks(program, RULE_PAIRING))
        add_argument(outs, "Bits", "sorted", program->spelling ? "(Bits *)sorted" : "sorted",
                     out_start);
    if (has_array(program, ARRAY_INDICES))
        add_argument(outs, c_index_type(&program->plan), "indices", "indices", out_start);
    if (op_moves_values(c->op)) {
        add_argument(outs, "Value", "values", "sorted_values", out_start);
        fputs(", int64_t first", outs[0]);
        fprintf(outs[1], ", %s + %" PRId64, out_start,
                span_lead(&program->plan.spans[ARRAY_VALUES]));
    }
    fputs(");", outs[1]);
    fclose(outs[0]);
    fclose(outs[1]);
}

static void set_lines(Program *program, bool reads_input) {
    Parameters *parameters = &program->parameters;
    const Case *c = program->c;
    int64_t out_step = repro_step(c, case_result_strides(c).of);
    Path length = c->segments.present || c->range_count ? (Path){"ends[n] - begins[n]"}
                                                        : path_of("%" PRId64, case_length(c));
    Path out_start = start_of(program, case_result_strides(c).of, 0, c->segments.present);
    set_check(program, reads_input, length.text, out_start.text);
    parameter_text(parameters, "OUT_START", "%s", out_start.text);
    bool all = OPERATIONS[c->op].kept == KEEPS_ALL;
    int64_t kept = op_kept(c->op, c->k, 0);
    parameter_text(parameters, "RESULT_LENGTH", "%s",
                   all ? length.text : path_of("%" PRId64, kept).text);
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
    Parameters *parameters = &program->parameters;
    parameter_flag(parameters, "SELECTS", op_selects(program->c->op));
    parameter_flag(parameters, "HAS_SORTED", has_array(program, ARRAY_SORTED));
    parameter_flag(parameters, "HAS_INDICES", has_array(program, ARRAY_INDICES));
    parameter_flag(parameters, "HAS_VALUES", op_moves_values(program->c->op));
    parameter_flag(parameters, "HAS_SOURCES", has_sources(program));
    parameter_text(parameters, "INDEX_TYPE", "%s", c_index_type(&program->plan));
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
    if (array < ARRAY_SORTED || !program->under_sanitizer)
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
    /* The traffic is in host memory, and a race that it exposes is in the device's. The check reads
     * the bounds. */
    bool visits = program->spelling && program->c->stress == STRESS_TRAFFIC;
    FILE *after = parameter_open(&program->parameters, "FETCH_RESULTS");
    for (Array array = 0; array < ARRAY_COUNT; array++) {
        const Span *span = &program->plan.spans[array];
        const char *name = ARRAY_NAMES[array];
        bool bounds = array >= ARRAY_BEGINS && array <= ARRAY_LENGTHS;
        if (has_array(program, array) && (program->under_sanitizer || (visits && !bounds)))
            write_move_to_device(out, program, array);
        if (has_array(program, array) && visits && array >= ARRAY_SORTED)
            fprintf(after,
                    "%s = (decltype(%s))fetched(%s - %" PRId64 ", %" PRId64 ") + %" PRId64 ";\n",
                    name, name, name, span_lead(span), span->size, span_lead(span));
    }
    fclose(after);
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
    /* A copy would wait until the traffic is over. */
    const char *call = body;
    while (!strncmp(call, "CHECK(cudaMemcpy", strlen("CHECK(cudaMemcpy")) && strchr(call, '\n'))
        call = strchr(call, '\n') + 1;
    fprintf(out, "%.*s%s%s", (int)(call - body), body,
            program->c->stress == STRESS_TRAFFIC ? "start_traffic();\n" : "", call);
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

/* Members that are 0 are left out, and the rest are in the order that C++ demands. */
typedef struct Initializer {
    FILE *out;

    int members;
} Initializer;

static FILE *begin_member(Initializer *initializer, const char *name, const char *ending) {
    FILE *out = initializer->out;
    enum { EACH_LINE = 8 };
    int before = initializer->members++;
    fputs(!before ? "" : before % EACH_LINE ? ", " : ",\n    ", out);
    fprintf(out, ".%s%s = ", name, ending);
    return out;
}

static void put_number(Initializer *initializer, const char *name, int64_t number) {
    if (number)
        fprintf(begin_member(initializer, name, ""), "%" PRId64, number);
}

static void put_array(Initializer *initializer, const Program *program, Array array) {
    bool typed = array == ARRAY_INDICES || (array >= ARRAY_BEGINS && array <= ARRAY_LENGTHS);
    bool narrow = typed && program->has_header && program->profile->narrow_indices;
    if (has_array(program, array == ARRAY_ENDS ? ARRAY_BEGINS : array))
        fputs(ARRAY_NAMES[array],
              begin_member(initializer, ARRAY_NAMES[array], narrow ? "32" : ""));
}

static void set_call(Program *program) {
    static const Array arrays[] = {ARRAY_KEYS, ARRAY_SORTED, ARRAY_INDICES, ARRAY_VALUES,
                                   ARRAY_SORTED_VALUES};
    const Case *c = program->c;
    sortfuzz_call call = call_of(c, case_features(c) | feature_of_keys(c));
    FILE *out = parameter_open(&program->parameters, "RESULT_FIELDS");
    int64_t shape[MAX_RANK] = {0};
    for (int d = 0; d < c->rank; d++)
        shape[d] = case_result_dim(c, d);
    fprintf(out, "%u, %d", call.dtype, call.rank);
    write_dims(out, ", ", shape, call.rank);
    fclose(out);
    Initializer *members =
        &(Initializer){.out = parameter_open(&program->parameters, "CALL_DECLARATION")};
    fputs("sortfuzz_call call = {", members->out);
#define PUT_NUMBER(member) put_number(members, #member, call.member)
#define PUT_DIMS(member) write_dims(begin_member(members, #member, ""), "", call.member, call.rank)
    PUT_NUMBER(op), PUT_NUMBER(dtype), PUT_NUMBER(features), PUT_NUMBER(key_size), PUT_NUMBER(rank);
    PUT_NUMBER(axis), PUT_NUMBER(count), PUT_DIMS(shape), PUT_DIMS(strides), PUT_DIMS(out_strides);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        put_array(members, program, arrays[i]);
    PUT_NUMBER(value_size), PUT_NUMBER(threads), PUT_NUMBER(begin_bit), PUT_NUMBER(end_bit),
        PUT_NUMBER(segments);
    put_array(members, program, ARRAY_BEGINS);
    put_array(members, program, ARRAY_ENDS);
    fputs("scratch", begin_member(members, "scratch", ""));
    fputs("&result", begin_member(members, "result", ""));
    PUT_NUMBER(k), PUT_NUMBER(length), PUT_NUMBER(lines);
    put_array(members, program, ARRAY_LENGTHS);
    fputs("};", members->out);
    fclose(members->out);
}

static void set_array_rows(Program *program) {
    FILE *out = parameter_open(&program->parameters, "ARRAY_ROWS");
    int count = 0;
    for (Array array = 0; array < ARRAY_COUNT; array++) {
        const Span *span = &program->plan.spans[array];
        if (has_own_memory(program, array))
            fprintf(out,
                    "%s{(void **)&call->%s, %" PRId64 ", %" PRId64 ", %" PRId64 ", NULL, NULL},",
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
    bool moves = moves_arrays(stress) && !program->spelling;
    bool wraps = moves || stress == STRESS_FAILING_SCRATCH || together;
    parameter_text(parameters, "INVOKE", wraps ? "invoke" : "sortfuzz_invoke");
    parameter_text(parameters, "STRESS_WORDS", "%s", stress_words(stress));
    parameter_flag(parameters, "MOVES", moves);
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
    int most = concurrent ? 200 : traffic ? 4000 : 2000;
    Parameters *parameters = &program->parameters;
    parameter_flag(parameters, "REPEATS",
                   stress == STRESS_REPEATS || concurrent || STRESSES[stress].exposes_races ||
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
                       .has_header = context->file->origin.source && !repro_spelling(context),
                       .has_margins = gpu || !context->file->sanitized};
    program.rules = rules_of(&program, repro);
    program.watches = program.rules & WATCHED_RULES;
    Parameters *parameters = &program.parameters;
    repro_set_common(parameters, repro, program.rules);
    set_types(&program);
    set_lines(&program, set_contract(&program));
    parameter_flag(parameters, "HAS_HEADER", program.has_header);
    parameter_flag(parameters, "ALLOWS", program.watches && repro_has_lines(c));
    parameter_flag(parameters, "ON_GPU", gpu);
    parameter_flag(parameters, "SPELLED", program.spelling);
    parameter_flag(parameters, "UNDER_SANITIZER", program.under_sanitizer);
    parameter_flag(parameters, "HAS_MARGINS", program.has_margins);
    parameter_flag(parameters, "GAVE_ERROR", program.verdict->kind == KIND_EXCEPTION);
    parameter_flag(parameters, "WATCHES", program.watches);
    parameter_flag(parameters, "CHECKS_LINES", program.rules & LINE_RULES);
    parameter_flag(parameters, "MUST_REFUSE", bad);
    parameter_flag(parameters, "PACKED", c->segments.present && context->profile->packed_segments);
    parameter_flag(parameters, "DOUBLE_BUFFER", c->double_buffer);
    set_results(&program);
    set_allowed(&program);
    set_arrays(&program);
    (program.spelling ? set_spelled_call : set_call)(&program);
    set_stress(&program);
    set_rounds(&program, repro->finding);
    template_write(out, gpu ? "repro.cu" : "repro.c", parameters);
}

/* A reproducer and the checker give one verdict. Each is shown the same answers to the same call:
 * right ones, ones that are right under another contract, and ones with a slip or two. The
 * reproducer of a broken rule must fail those that break it, and pass the right ones. An argument
 * multiplies the number of calls, and a second names one test. */
#include "tests/support.h"

#include "harness/case/fields.h"
#include "harness/case/keys.h"
#include "harness/report/reproducer.h"
#include "harness/repro/repro.h"
#include "reference/check.h"

#include <inttypes.h>

#define PYTHON "$TREE/python/current/bin/python"

enum { IMAGE_SIZE = 4096, MOST_KEYS = 64, ANSWERS = 80, ON_CPU = 8 };

/* What tests/targets/answers.* can get wrong beside the arrays. */
typedef enum Flaw { NO_FLAW, WRONG_DTYPE, WRONG_SHAPE, OVERRUN_SCRATCH, FLOAT_INDICES } Flaw;

typedef struct Call {
    Case c;
    Plan plan;
    Profile profile;
    Trial trial; /* the failure that the reproducer is written for */
    uint8_t storage[MOST_KEYS * 8];
    uint8_t before[IMAGE_SIZE];
    char expected[ANSWERS + 1];
} Call;

typedef struct Response {
    int status;
    Flaw flaw;
    sortfuzz_result result;
    uint8_t image[IMAGE_SIZE], on_cpu[IMAGE_SIZE];
} Response;

/* The rules that some answer broke, and the parts of a contract that some verdict turned on. */
typedef struct Seen {
    uint32_t rules, focused, passing_ops, failing_ops;
    Contract decisive;
} Seen;

static int scale = 1;
static uint64_t dice;

static uint64_t roll(uint64_t sides) {
    return mix(dice++) % sides;
}

static uint64_t some_key(const Dtype *type) {
    uint64_t nan = key_quiet_nan(type), one = type->infinity >> 1 & type->infinity;
    const uint64_t floats[] = {0, 0, 0, 1, 3, one, one + 2, nan, nan, type->infinity + 1};
    uint64_t key = 0;
    for (int part = type->family == FAMILY_COMPLEX; part >= 0; part--)
        key = key << 32 | floats[roll(COUNT_OF(floats))] | (roll(2) ? type->sign : 0);
    if (has_floats(type))
        return key;
    return (roll(3) - (type->family != FAMILY_BOOL)) & type->mask;
}

static Contract some_contract(bool python) {
    Contract contract = {.nan_order = (uint32_t)roll(3), .terms = (uint32_t)roll(32)};
    const uint32_t two = BIT(SORTFUZZ_TOPK) | BIT(SORTFUZZ_TOPK_UNSORTED) | BIT(SORTFUZZ_KTHVALUE);
    contract.keys_only_ops = roll(3) ? 0 : two;
    contract.indices_only_ops = contract.keys_only_ops || roll(3) ? 0 : two;
    contract.padding = roll(2) ? -1 : 7;
    if (!python)
        return contract;
    contract.terms &= ~(uint32_t)SORTFUZZ_EITHER_ZERO_BITS;
    contract.unpromised = (uint32_t)(roll(2) * roll(16));
    contract.unpromised |= contract.unpromised & UNPROMISED_NAN_END ? UNPROMISED_NAN : 0;
    contract.by_bits_ops = roll(3) ? 0 : ~0U << SORTFUZZ_TOPK;

    contract.stable_ops = roll(3) ? BIT(SORTFUZZ_TOPK) : 0;
    contract.open_nan_ops = roll(4) ? 0 : ~0U;
    return contract;
}

static bool is_on_gpu(const Call *call) {
    return call->trial.verdict.rule == RULE_DEVICE;
}

static void draw_call(Call *call, int number, bool python) {
    static const char *const layouts[] = {
        "'shape': [5]",
        "'shape': [3, 2], 'axis': 0, 'in_place': true",
        "'shape': [2, 2, 3], 'strides': [0, -1, 3], 'offset': 4",
        "'shape': [4], 'strides': [-2], 'out_strides': [3]",
        "'shape': [2, 3], 'out_strides': [1, -2]",
        "'shape': [6], 'bit_range': [0, 8]",
        "'shape': [6], 'segments': [[0, 2], [2, 2], [3, 6]]",
        "'shape': [4], 'bit_range': [0, 8], 'stress': 'failing_scratch'",
        "'shape': [2, 3], 'double_buffer': true"};
    static const char *const rare[] = {"'shape': [], 'axis': 0", "'shape': [2, 0]",
                                       "'shape': [2], 'axis': 1"};
    static const char *const dtypes[] = {"float16", "float32",   "float64",  "float32",
                                         "int8",    "float32",   "uint64",   "float16",
                                         "bool",    "complex64", "complex64"};
    static const char *const narrow[] = {"float8_e4m3fn", "float8_e5m2"};
    static const Rule failures[] = {RULE_NONE, RULE_NONE, RULE_NONE, RULE_NAN, RULE_DEVICE};
    const char *layout = number % 11 == 10 ? rare[number / 11 % 3]
                                           : layouts[number % (python ? 5 : COUNT_OF(layouts))];
    *call =
        (Call){.c = case_from(
                   "{'dtype': '%s', %s}",
                   !python && !roll(8) ? narrow[roll(2)] : dtypes[roll(COUNT_OF(dtypes))], layout),
               .profile = any_profile()};
    Case *c = &call->c;
    c->descending = roll(2);
    c->stable = roll(2);
    c->value_size = 4 << roll(2);
    c->k = (int64_t)roll(4);
    int op = (int)roll(python || number % 2 ? OP_COUNT + 1 : SORTFUZZ_PAIRS + 1) % OP_COUNT;
    if (python && op == SORTFUZZ_PAIRS)
        op = SORTFUZZ_TOPK;
    if (roll(2) && c->rank && !(case_features(c) & SORTFUZZ_STRIDED_OUT)) {
        c->padded = roll(2);
        c->range_count = (int)roll(3);
        for (int i = 0; i < c->range_count; i++)
            c->ranges[i] = (RowRange){(int64_t)roll(2), (int64_t)roll(5)};
    }
    case_set_op(c, op);
    c->alternate = python && op >= SORTFUZZ_PARTITION && number % 3;
    Error error;
    if (!case_validate(c, &error))
        case_set_op(c, SORTFUZZ_SORT);
    if (op_selects(c->op) && number % 13 >= 11 && case_axis(c) >= 0 && !c->range_count &&
        !c->padded)
        c->k = 0, c->k_past_end = 1;
    c->storage_count = case_storage_count(c);
    c->storage = call->storage;
    for (int64_t i = 0; i < c->storage_count; i++)
        key_store(call->storage, case_type(c)->size, i,
                  python && c->dtype == SORTFUZZ_BOOL ? roll(2) : some_key(case_type(c)));
    call->profile.python = call->profile.can_spell = python;
    call->profile.dtypes = BIT(c->dtype);
    call->profile.contract = some_contract(python);
    /* answers.py takes both halves of an out=. */
    if (python && case_features(c) & SORTFUZZ_STRIDED_OUT)
        call->profile.contract.indices_only_ops = call->profile.contract.keys_only_ops = 0;
    call->profile.accepts |= c->range_count || c->padded ? ROW_FEATURES : 0;
    call->profile.narrow_indices = !python && roll(2);
    call->plan = plan_of(c, &call->profile);
    assert_true(call->plan.size <= IMAGE_SIZE);
    image_fill(c, &call->plan, call->before);

    /* The checker tells of one line only, and compares only results that have an order. */
    Rule rule = python ? failures[roll(COUNT_OF(failures))] : RULE_NONE;
    if (rule == RULE_DEVICE && (case_rows(c) > 1 || c->range_count || c->padded ||
                                c->op == SORTFUZZ_TOPK_UNSORTED || c->op >= SORTFUZZ_PARTITION))
        rule = RULE_NONE;
    call->trial.verdict = (Verdict){.kind = rule ? kind_of_rule(rule) : KIND_PASS, .rule = rule};
}

static uint64_t load(const Call *call, const uint8_t *image, Array array, int64_t at) {
    const Span *span = &call->plan.spans[array];
    return key_load(image + span->origin, (int)span->element_size, at);
}

static void store(const Call *call, uint8_t *image, Array array, int64_t at, uint64_t bits) {
    const Span *span = &call->plan.spans[array];
    if (span->element_size)
        key_store(image + span->origin, (int)span->element_size, at, bits);
}

/* A key that some contract takes for this one, and now and then any key. */
static uint64_t rewritten(const Dtype *type, uint64_t key) {
    uint64_t magnitude = key & ~type->sign;
    if (type->family != FAMILY_FLOAT || !roll(6))
        return some_key(type);
    if (key_is_nan(type, key))
        return roll(2) ? key ^ type->sign : key_quiet_nan(type);
    return !magnitude                         ? key ^ type->sign
           : magnitude >> type->fraction_bits ? key
                                              : key & type->sign;
}

/* The line's positions in the contract's order or one that is near it, ties perhaps shuffled. */
static void sort_line(const Call *call, const Line *line, int64_t *sources) {
    const Case *c = &call->c;
    Contract other = some_contract(call->profile.python);
    Order order = order_of(c, roll(4) ? &call->profile.contract : &other);
    order.flushed = roll(6) ? 0 : (UINT64_C(1) << order.type.fraction_bits) - 1;
    order.nan ^= roll(6) ? 0 : order.type.mask;
    if (!roll(6))
        order.negative_zero = order.positive_zero = order.type.sign - 1;
    Ranked items[MOST_KEYS], spare[MOST_KEYS];
    bool backwards = !roll(3);
    for (int64_t i = 0; i < line->length; i++) {
        int64_t from = backwards ? line->length - 1 - i : i;
        uint64_t key = load(call, call->before, ARRAY_KEYS, line->key_at + from * line->key_step);
        items[i] = (Ranked){rank_of(&order, key), from};
    }
    const Ranked *sorted = reference_sort(items, spare, line->length);
    for (int64_t i = 0; i < line->length; i++)
        sources[i] = sorted[c->op == SORTFUZZ_KTHVALUE && !i ? c->k - 1 : i].source;
}

static void answer_line(const Call *call, const Line *line, const sortfuzz_result *result,
                        uint8_t *image, bool slips) {
    const Case *c = &call->c;
    int64_t sources[MOST_KEYS], kept = min_of(op_kept(c->op, c->k, line->length), line->length);
    for (int64_t i = kept; c->padded && i < c->k; i++)
        store(call, image, ARRAY_INDICES, line->out_at + i * line->out_step,
              slips && !roll(6) ? 0 : (uint64_t)call->profile.contract.padding);
    if (!line->length)
        return;
    sort_line(call, line, sources);
    uint64_t slip = slips ? roll(8) : 0;
    int64_t a = (int64_t)roll((uint64_t)line->length), b = (int64_t)roll((uint64_t)line->length);
    int64_t displaced = sources[a];
    sources[a] = slip == 1 || slip == 2 || slip == 3 ? sources[b] : displaced;
    sources[b] = slip == 1 || slip == 2 ? displaced : sources[b];
    for (int64_t i = 0; i < kept; i++) {
        int64_t from = sources[i], at = line->out_at + i * line->out_step;
        uint64_t key = load(call, call->before, ARRAY_KEYS, line->key_at + from * line->key_step);
        if ((slip == 4 || slip == 5) && roll(2))
            key = rewritten(case_type(c), key);
        if (slip == 6 && i == a)
            from = (int64_t)roll((uint64_t)line->length + 2) - 1;
        const Span *values = &call->plan.spans[ARRAY_VALUES];
        store(call, image, result->in_keys ? ARRAY_KEYS : ARRAY_SORTED, at, key);
        store(call, image, ARRAY_INDICES, at, (uint64_t)from);
        store(call, image, result->in_values ? ARRAY_VALUES : ARRAY_SORTED_VALUES, at,
              value_at((values->origin - values->at) / c->value_size + line->out_at +
                       from * line->out_step));
    }
}

static void answer_lines(const Call *call, const sortfuzz_result *result, uint8_t *image,
                         bool slips) {
    memcpy(image, call->before, IMAGE_SIZE);
    LineWalk walk = lines_of(&call->c);
    int64_t slipping = slips && walk.count ? (int64_t)roll((uint64_t)walk.count) : -1;
    while (!case_bad_argument(&call->c) && lines_next(&walk))
        answer_line(call, &walk.line, result, image, walk.line.number == slipping);
}

/* In Python a result that the call makes for itself has nothing around it, and a storage has
 * margins only if the reproducer is for no other failure. */
static void write_astray(const Call *call, Response *answer) {
    Array array = (Array[]){ARRAY_KEYS, ARRAY_SORTED, ARRAY_INDICES, ARRAY_VALUES}[roll(4)];
    const Span *span = &call->plan.spans[array];
    bool given = array == ARRAY_KEYS || case_features(&call->c) & SORTFUZZ_STRIDED_OUT;
    if (!span->size || (call->profile.python && !given))
        return;
    int64_t beside = !call->profile.python || !call->trial.verdict.rule,
            lead = span->origin - span->at;
    int64_t at = (int64_t)roll((uint64_t)(span->size / span->element_size + beside * 2)) - beside;
    bool whole = array == ARRAY_INDICES || array == ARRAY_VALUES;
    uint64_t bits = whole ? 0 : some_key(case_type(&call->c));
    store(call, answer->image, array, at - lead / span->element_size, bits);
}

static void draw_answer(const Call *call, Response *answer) {
    const Case *c = &call->c;
    bool python = call->profile.python;
    answer->status = case_bad_argument(c)               ? (int)roll(2) * SORTFUZZ_ERROR
                     : roll(30) || (python && !c->rank) ? SORTFUZZ_OK
                                                        : 1 + (int)roll(2);
    answer->flaw = roll(12) ? NO_FLAW : (Flaw)(1 + roll(3));
    if (python && answer->flaw == OVERRUN_SCRATCH)
        answer->flaw = gives_indices(&call->profile.contract, c->op) ? FLOAT_INDICES : NO_FLAW;
    if (case_bad_argument(c) ||
        (python && (c->in_place ||
                    (!gives_keys(&call->profile.contract, c->op) && answer->flaw == WRONG_DTYPE))))
        answer->flaw = NO_FLAW;
    answer->result = (sortfuzz_result){.dtype = (uint32_t)c->dtype ^ (answer->flaw == WRONG_DTYPE),
                                       .rank = c->rank + (answer->flaw == WRONG_SHAPE),
                                       .in_keys = c->double_buffer && roll(2),
                                       .in_values = c->double_buffer && roll(2)};
    for (int d = 0; d < c->rank; d++)
        answer->result.shape[d] = case_result_dim(c, d);
    answer_lines(call, &answer->result, answer->image, true);
    answer_lines(call, &answer->result, answer->on_cpu, false);
    if (!roll(8))
        write_astray(call, answer);
}

static Rule rule_under(const Contract *contract, const Call *call, const Response *answer) {
    uint8_t before[IMAGE_SIZE];
    Error detail;
    memcpy(before, call->before, IMAGE_SIZE);
    return check_outcome(&(Outcome){&call->c, contract, &call->plan, before, answer->image,
                                    &answer->result, is_on_gpu(call) ? answer->on_cpu : NULL, false,
                                    false},
                         &detail, NULL);
}

/* A divergence fails only the reproducer of one. */
static bool is_failure(const Call *call, Rule rule) {
    return rule && (!rule_is_divergence(rule) || rule == RULE_DEVICE ||
                    call->trial.verdict.rule == RULE_NAN);
}

static void note_decisive(const Call *call, const Response *answer, bool fails, Seen *seen) {
    static const size_t fields[] = {
        offsetof(Contract, nan_order),  offsetof(Contract, terms),
        offsetof(Contract, unpromised), offsetof(Contract, by_bits_ops),
        offsetof(Contract, stable_ops), offsetof(Contract, open_nan_ops)};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        for (int bit = 0; bit < OP_COUNT; bit++) {
            Contract without = call->profile.contract;
            *(uint32_t *)((char *)&without + fields[i]) &= ~BIT(bit);
            if (is_failure(call, rule_under(&without, call, answer)) != fails)
                *(uint32_t *)((char *)&seen->decisive + fields[i]) |= BIT(bit);
        }
}

static bool is_checked(const Call *call, Rule rule) {
    Rule own = call->trial.verdict.rule;
    return !own || rule == own ||
           (rule_is_divergence(own) && (rule < RULE_INPUT || rule_is_divergence(rule)));
}

/* The reproducer's exit status, or '?' if either will do. */
static char status_due(const Call *call, const Response *answer, Seen *seen) {
    if (answer->status)
        return case_bad_argument(&call->c) ? '0' : '1';
    Rule rule = answer->flaw == OVERRUN_SCRATCH ? RULE_SCRATCH
                : answer->flaw == FLOAT_INDICES ? RULE_DTYPE
                                                : rule_under(&call->profile.contract, call, answer);
    bool fails = is_failure(call, rule);
    seen->rules |= fails ? BIT(rule) : 0;
    *(fails ? &seen->failing_ops : &seen->passing_ops) |= BIT(call->c.op);
    if (!answer->flaw)
        note_decisive(call, answer, fails, seen);
    seen->focused |= fails && rule == call->trial.verdict.rule ? BIT(rule) : 0;
    return !fails ? '0' : is_checked(call, rule) ? '1' : '?';
}

static void write_changes(FILE *out, const Call *call, const uint8_t *image, int first_array) {
    for (Array array = 0; array < ARRAY_COUNT; array++) {
        const Span *span = &call->plan.spans[array];
        int64_t size = span->element_size, first = size ? (span->at - span->origin) / size : 0;
        for (int64_t at = first - 1; size && at <= first + span->size / size; at++)
            if (load(call, image, array, at) != load(call, call->before, array, at))
                fprintf(out, " %d %" PRId64 " %" PRId64 " %" PRIu64, first_array + (int)array, size,
                        at, load(call, image, array, at));
    }
}

static void write_answers(FILE *out, Call *call, Seen *seen) {
    for (int i = 0; i < ANSWERS; i++) {
        Response answer;
        draw_answer(call, &answer);
        call->expected[i] = status_due(call, &answer, seen);
        fprintf(out, "%d %d %u %u", answer.status, answer.flaw, answer.result.in_keys,
                answer.result.in_values);
        write_changes(out, call, answer.image, 0);
        if (is_on_gpu(call))
            write_changes(out, call, answer.on_cpu, ON_CPU);
        fputc('\n', out);
    }
    fclose(out);
}

static void write_reproducer(const char *path, const Call *call, const TargetFile *file) {
    sortfuzz_spelling spelling;
    Runner *runner = runner_create(file, &call->profile, 0, 60);
    assert_int_equal(runner_spell(runner, &call->c, &spelling), call->profile.python);
    runner_destroy(runner);
    FILE *out = fopen(path, "w");
    reproducer_write(out, &call->c,
                     &(FindingContext){file, &call->profile, "CPU", &call->trial,
                                       call->profile.python ? &spelling : NULL, false},
                     NULL);
    fclose(out);
}

static void assert_agreement(const char *expected, const char *outcomes, const char *reproducer,
                             const char *answers, int first_line) {
    for (int i = 0; i < ANSWERS; i++)
        if (outcomes[i] != expected[i] && expected[i] != '?') {
            char outcome = outcomes[i];
            shell("cat %s; sed -n %dp %s", reproducer, first_line + i, answers);
            puts(printed());
            fail_msg("on that answer, the status is %c and not %c", outcome, expected[i]);
        }
}

/* Makes it the reproducer of the rule that some wrong answer breaks, if one does. */
static void focus(Call *call, const Seen *seen) {
    Rule found = RULE_NONE;
    call->trial.verdict = (Verdict){.kind = KIND_MISMATCH, .rule = RULE_ORDER};
    for (int i = 0; i < ANSWERS; i++) {
        Response answer;
        draw_answer(call, &answer);
        Rule rule = rule_under(&call->profile.contract, call, &answer);
        found =
            rule && rule <= RULE_DTYPE && (!found || !(seen->focused & BIT(rule))) ? rule : found;
    }
    call->trial.verdict.rule = found ? found : RULE_ORDER;
}

static const uint32_t FOCUSED_RULES = BIT(RULE_AXIS) - BIT(RULE_ORDER) - BIT(RULE_SCRATCH);
static const uint32_t COMMON_RULES = BIT(RULE_K) - BIT(RULE_ORDER) - BIT(RULE_SCRATCH);

static void in_c(void **state) {
    (void)state;
    Seen seen = {0};
    TargetFile file = {.name = "answers"};
    dice = 0;
    assert_status(0, "gcc -c -D_GNU_SOURCE -I$TREE/include $SOURCE/tests/targets/answers.c");
    for (int number = 0; number < 232 * scale; number++) {
        Call call;
        draw_call(&call, number, false);
        if (number >= 132 * scale)
            focus(&call, &seen);
        write_reproducer("repro.c", &call, &file);
        write_answers(fopen("answers", "w"), &call, &seen);
        assert_status(0, "gcc -Wall -Wextra -Werror repro.c answers.o -o repro && ./repro");
        assert_agreement(call.expected, printed(), "repro.c", "answers", 1);
    }
    assert_int_equal(seen.rules, COMMON_RULES | BIT(RULE_SCRATCH) | BIT(RULE_K));
    assert_int_equal(seen.passing_ops & seen.failing_ops, BIT(OP_COUNT) - 1);
    assert_int_equal(seen.focused & FOCUSED_RULES, FOCUSED_RULES);
    assert_int_equal(seen.decisive.nan_order, SORTFUZZ_NAN_LAST | SORTFUZZ_NAN_BY_BITS);
    assert_int_equal(seen.decisive.terms, SORTFUZZ_MAY_REWRITE_ZERO * 2 - 1);
}

static void write_layout(FILE *out, const Case *c) {
    for (int list = 0; list < 2; list++) {
        fputs(list ? "], [" : "[[", out);
        for (int d = 0; d < c->rank; d++)
            fprintf(out, "%s%" PRId64, d ? ", " : "",
                    list ? case_result_strides(c).of[d] : case_result_dim(c, d));
    }
    fputs("]]\n", out);
}

static void in_python(void **state) {
    (void)state;
    if (!path_exists(path_in_tree("python/current/ready").text))
        skip_without("the Python that ci/python installs");
    Seen seen = {0};
    TargetFile file = {0};
    Error error;
    int count = 300 * scale;
    char(*expected)[ANSWERS + 1] = allocate((size_t)count, sizeof *expected);
    dice = 0;
    assert_true(target_file_named(path_of("%s/tests/targets/answers.py", getenv("SOURCE")).text,
                                  &file, &error));
    file.fork_server = fork_server_create(path_in_tree("python/current").text, 0);
    for (int number = 0; number < count; number++) {
        Call call;
        draw_call(&call, number, true);
        if (number >= 165 * scale)
            focus(&call, &seen);
        write_reproducer(path_of("%d.py", number).text, &call, &file);
        FILE *out = fopen(path_of("%d.answers", number).text, "w");
        write_layout(out, &call.c);
        write_answers(out, &call, &seen);
        memcpy(expected[number], call.expected, sizeof call.expected);
    }
    fork_server_stop(file.fork_server);
    assert_status(0, PYTHON " -B $SOURCE/tests/targets/answers.py %d", count);
    for (int number = 0; number < count; number++)
        assert_agreement(expected[number], printed() + number * (ANSWERS + 1),
                         path_of("%d.py", number).text, path_of("%d.answers", number).text, 2);
    free(expected);
    assert_int_equal(seen.rules, COMMON_RULES | (BIT(RULE_REFUSAL) - BIT(RULE_K)));
    assert_int_equal(seen.passing_ops & seen.failing_ops, BIT(OP_COUNT) - 1 - BIT(SORTFUZZ_PAIRS));
    assert_int_equal(seen.focused & FOCUSED_RULES, FOCUSED_RULES);
    assert_int_equal(seen.decisive.nan_order, SORTFUZZ_NAN_LAST | SORTFUZZ_NAN_BY_BITS);
    assert_int_equal(seen.decisive.terms,
                     SORTFUZZ_MAY_REWRITE_ZERO * 2 - 1 - SORTFUZZ_EITHER_ZERO_BITS);
    assert_int_equal(seen.decisive.unpromised, UNPROMISED_KEY_BITS * 2 - 1);
    assert_true(seen.decisive.by_bits_ops && seen.decisive.stable_ops &&
                seen.decisive.open_nan_ops);
}

static Case draw_recipe(int number) {
    static const int64_t levels[] = {0, 0, 1, 3, 40, 700};
    Case c = case_from("{'dtype': '%s', 'shape': [%d]}", dtype_name((int)roll(DTYPE_COUNT)),
                       49 + (int)roll(3000));
    c.recipe = (Recipe){number % PATTERN_COUNT, (int)roll(PALETTE_COUNT),
                        roll(UINT64_MAX),       levels[roll(COUNT_OF(levels))],
                        .odd = roll(2),         .override_count = (int)roll(3)};
    for (int i = 0; i < c.recipe.override_count; i++)
        c.recipe.overrides[i] =
            (Override){(int64_t)roll(100) - 50, key_from_number(case_type(&c), (int64_t)roll(9))};
    c.recipe.run_length = c.recipe.override_count ? (int64_t)roll(2) * 7 : 0;
    c.recipe.run_period = c.recipe.run_length ? (int64_t)roll(2) * 20 : 0;
    return c;
}

static void write_bytes(FILE *out, const uint8_t *bytes, int64_t size) {
    for (int64_t i = 0; i < size; i++)
        fprintf(out, "%02x", bytes[i]);
    fputc('\n', out);
}

/* Each language prints the bytes of the keys that it makes, beside the helpers of a real
 * reproducer. */
static void keys_are_those_of_the_recipe(void **state) {
    (void)state;
    if (!path_exists(path_in_tree("python/current/ready").text))
        skip_without("the Python that ci/python installs");
    FILE *in_c = fopen("keys.c", "w"), *in_python = fopen("keys.py", "w"),
         *expected = fopen("expected", "w");
    fputs("#include \"helpers.c\"\nint main(void) {\n", in_c);
    fputs("from helpers import mix\nimport numpy as np\n", in_python);
    dice = 0;
    for (int number = 0; number < 400 * scale; number++) {
        Case c = draw_recipe(number);
        const Dtype *type = case_type(&c);
        if (c.dtype == SORTFUZZ_BFLOAT16 && !keys_need_bits(&c))
            continue; /* NumPy has no such dtype. */
        Profile profile = any_profile();
        Plan plan = plan_of(&c, &profile);
        uint8_t *keys = keys_make(&c);
        write_bytes(expected, keys, c.shape[0] * type->size);
        free(keys);
        fprintf(in_c, "{\ntypedef uint%d_t Bits;\n", type->size * 8);
        c_write_tables(in_c, &c, &plan);
        c_write_arrays(in_c, &c, &plan, "Bits");
        fprintf(in_c,
                "for (int i = 0; i < %d; i++) printf(\"%%02x\", ((uint8_t "
                "*)keys)[i]);\nputs(\"\");\n}\n",
                (int)c.shape[0] * type->size);
        python_write_keys(in_python, &c);
        fprintf(in_python, "print(np.array(%s, '%s').tobytes().hex())\n",
                keys_need_bits(&c) ? "bits" : "keys",
                keys_need_bits(&c) ? path_of("u%d", type->size).text : type->name);
    }
    fputs("}\n", in_c);
    fclose(in_c), fclose(in_python), fclose(expected);
    assert_status(0, "echo '{\"dtype\": \"int32\", \"shape\": [9999], \"recipe\": {\"palette\": "
                     "\"bits\"}}' >case.json && "
                     "sortfuzz show case.json --as repro --target tensor.cpu | sed '/^static "
                     "uint64_t rank/,$d' >helpers.c && "
                     "gcc -w keys.c -o keys && ./keys | cmp - expected");
    assert_status(0,
                  "sortfuzz show case.json --as repro --target numpy --python " PYTHON
                  " | sed '/^def run/,$d' >helpers.py && " PYTHON " -B keys.py | cmp - expected");
}

int main(int argc, char **argv) {
    scale = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1;
    if (argc > 2)
        cmocka_set_test_filter(argv[2]);
    const struct CMUnitTest tests[] = {FOLDER_TEST(in_c), FOLDER_TEST(in_python),
                                       FOLDER_TEST(keys_are_those_of_the_recipe)};
    return run_group(tests);
}

/* The checker on cases that are large enough to be spread over the cores. */
#include "tests/support.h"

#include "harness/case/keys.h"
#include "harness/case/lines.h"
#include "reference/check.h"

/* Ascending keys are their own result, so no test here needs a sort. */
typedef struct Run {
    Case c;
    Contract contract;
    Plan plan;
    uint8_t *after;
    Error detail;
} Run;

static uint8_t *array_of(const Run *run, Array array) {
    return run->after + run->plan.spans[array].origin;
}

static Run filled(Case c) {
    Run run = {.c = c, .plan = plan_of(&c, &(Profile){.device = SORTFUZZ_CPU})};
    run.after = allocate((size_t)run.plan.size, 1);
    image_fill(&run.c, &run.plan, run.after);
    return run;
}

static Run sorted_already(const char *op, const char *shape) {
    Run run = filled(case_from("{'op': '%s', 'dtype': 'uint8', 'shape': %s, 'stable': true, "
                               "'recipe': {'pattern': 'ascending', 'distinct': 200}}",
                               op, shape));
    int64_t count = case_count(&run.c), length = case_length(&run.c);
    assert_true(count > HUGE_SIZE);
    memcpy(array_of(&run, ARRAY_SORTED), array_of(&run, ARRAY_KEYS), (size_t)count);
    for (int64_t i = 0; run.c.op == SORTFUZZ_BOTH && i < count; i++)
        key_store(array_of(&run, ARRAY_INDICES), 8, i, (uint64_t)(i % length));
    return run;
}

static Rule verdict_on(Run *run) {
    uint8_t *before = allocate((size_t)run->plan.size, 1);
    image_fill(&run->c, &run->plan, before);
    sortfuzz_result result = {.dtype = (uint32_t)run->c.dtype, .rank = run->c.rank};
    for (int d = 0; d < run->c.rank; d++)
        result.shape[d] = case_result_dim(&run->c, d);
    Evidence evidence;
    Rule rule = check_outcome(&(Outcome){.c = &run->c,
                                         .contract = &run->contract,
                                         .plan = &run->plan,
                                         .before = before,
                                         .after = run->after,
                                         .result = &result},
                              &run->detail, &evidence);
    free(before);
    return rule;
}

static void swap(const Run *run, Array array, int64_t first, int64_t second) {
    int size = (int)run->plan.spans[array].element_size;
    uint8_t *items = array_of(run, array);
    uint64_t kept = key_load(items, size, first);
    key_store(items, size, first, key_load(items, size, second));
    key_store(items, size, second, kept);
}

static void a_long_line_is_held_to_each_rule(void **state) {
    (void)state;
    Run run = sorted_already("both", "[8400000]");
    assert_int_equal(verdict_on(&run), RULE_NONE);
    swap(&run, ARRAY_INDICES, 8000001, 8000002);
    assert_int_equal(verdict_on(&run), RULE_STABILITY);
    assert_contains(run.detail.text, "at index 8000001");
    swap(&run, ARRAY_INDICES, 0, 8399999);
    assert_int_equal(verdict_on(&run), RULE_PAIRING);
    swap(&run, ARRAY_SORTED, 0, 8399999);
    assert_int_equal(verdict_on(&run), RULE_ORDER);
    key_store(array_of(&run, ARRAY_INDICES), 8, 8399999, 5);
    assert_int_equal(verdict_on(&run), RULE_INDICES);
    free(run.after);
}

static void ties_with_no_indices_are_followed_through_a_long_line(void **state) {
    (void)state;
    Run run = sorted_already("sort", "[8400000]");
    run.c.low_bits_ignored = 1;
    assert_int_equal(verdict_on(&run), RULE_NONE);
    /* Each level has 42,000 keys, and levels 150 and 151 tie. */
    swap(&run, ARRAY_SORTED, 151 * 42000 - 1, 151 * 42000);
    assert_int_equal(verdict_on(&run), RULE_STABILITY);
    array_of(&run, ARRAY_SORTED)[8399999]++;
    assert_int_equal(verdict_on(&run), RULE_PERMUTATION);
    free(run.after);
}

/* Every piece of the input has keys for every run. */
static void ties_from_all_over_a_long_line_keep_their_turns(void **state) {
    (void)state;
    Run run = sorted_already("sort", "[8400000]");
    run.c.recipe.pattern = PATTERN_RANDOM;
    run.c.low_bits_ignored = 6;
    image_fill(&run.c, &run.plan, run.after);
    const uint8_t *keys = array_of(&run, ARRAY_KEYS);
    uint8_t *sorted = array_of(&run, ARRAY_SORTED);
    int64_t count = 0;
    for (int rank = 0; rank < 4; rank++)
        for (int64_t i = 0; i < case_count(&run.c); i++)
            if (keys[i] >> 6 == rank)
                sorted[count++] = keys[i];
    assert_int_equal(verdict_on(&run), RULE_NONE);
    for (int64_t at = 0; at < count; at += count / 3 - 10) {
        while (sorted[at] == sorted[at + 1] || sorted[at] >> 6 != sorted[at + 1] >> 6)
            at++;
        swap(&run, ARRAY_SORTED, at, at + 1);
        assert_int_equal(verdict_on(&run), RULE_STABILITY);
        assert_contains(run.detail.text, path_of("at index %lld", (long long)at).text);
        swap(&run, ARRAY_SORTED, at, at + 1);
    }
    free(run.after);
}

static void the_first_wrong_line_of_many_is_named(void **state) {
    (void)state;
    Run run = sorted_already("sort", "[7, 300, 4000]");
    assert_int_equal(verdict_on(&run), RULE_NONE);
    array_of(&run, ARRAY_SORTED)[8400000]++;
    assert_int_equal(verdict_on(&run), RULE_BOUNDS);
    array_of(&run, ARRAY_SORTED)[2099 * 4000]++;
    array_of(&run, ARRAY_SORTED)[1234 * 4000]++;
    assert_int_equal(verdict_on(&run), RULE_PERMUTATION);
    assert_contains(run.detail.text, " of row 1234");
    free(run.after);
}

/* A line that is sorted in place has no input left once it has been accepted. */
static void a_broken_promise_outranks_an_earlier_divergence(void **state) {
    (void)state;
    Run run = filled(case_from("{'dtype': 'float16', 'shape': [2100, 4000], 'in_place': true, "
                               "'recipe': {'pattern': 'ascending', 'distinct': 1}}"));
    run.contract.unpromised = UNPROMISED_KEY_BITS;
    uint8_t *keys = array_of(&run, ARRAY_KEYS);
    assert_int_equal(key_load(keys, 2, 0), 0);
    assert_int_equal(verdict_on(&run), RULE_NONE);
    key_store(keys, 2, 2000 * 4000, 0x8000);
    key_store(keys, 2, 7 * 4000, 0x8000);
    assert_int_equal(verdict_on(&run), RULE_KEY_BITS);
    assert_contains(run.detail.text, " of row 7");
    keys[-1]++;
    assert_int_equal(verdict_on(&run), RULE_BOUNDS);
    key_store(keys, 2, 1234 * 4000, 0x3c00);
    assert_int_equal(verdict_on(&run), RULE_PERMUTATION);
    assert_contains(run.detail.text, " of row 1234");
    free(run.after);
}

static void a_selection_is_held_against_all_of_a_long_line(void **state) {
    (void)state;
    Run run = sorted_already("sort", "[8400000]");
    run.c.op = SORTFUZZ_PARTITION;
    run.c.k = 4200000;
    assert_int_equal(verdict_on(&run), RULE_NONE);
    swap(&run, ARRAY_SORTED, 4100000, 8399999);
    assert_int_equal(verdict_on(&run), RULE_ORDER);
    assert_contains(run.detail.text, "at index 4100000");
    free(run.after);

    /* Each level has 42,000 keys, so the k-th is the first of its level. */
    run = filled(case_from("{'op': 'kthvalue', 'k': 8358001, 'dtype': 'uint8', 'shape': "
                           "[8400000], 'recipe': {'pattern': 'ascending', 'distinct': 200}}"));
    for (int64_t source = 8357999; source <= 8358000; source++) {
        array_of(&run, ARRAY_SORTED)[0] = array_of(&run, ARRAY_KEYS)[source];
        key_store(array_of(&run, ARRAY_INDICES), 8, 0, (uint64_t)source);
        assert_int_equal(verdict_on(&run), source == 8358000 ? RULE_NONE : RULE_ORDER);
    }
    free(run.after);
}

static void a_walk_can_start_at_any_line(void **state) {
    (void)state;
    const Case cases[] = {
        case_from("{'dtype': 'int8', 'shape': [3, 4, 5], 'strides': [1, -30, 3], 'axis': 1}"),
        case_from(
            "{'dtype': 'int8', 'shape': [90], 'segments': {'count': 9, 'spread': 'random'}}")};
    for (const Case *c = cases; c < cases + COUNT_OF(cases); c++)
        for (LineWalk walk = lines_of(c); lines_next(&walk);) {
            LineWalk later = lines_from(c, walk.line.number);
            assert_true(lines_next(&later));
            assert_memory_equal(&later.line, &walk.line, sizeof walk.line);
        }
}

static void values_that_would_repeat_are_refused(void **state) {
    (void)state;
    for (int64_t past = 0; past < 2; past++) {
        Case c = case_from("{'op': 'pairs', 'dtype': 'int8', 'shape': [%lld]}", (1LL << 32) + past);
        Plan plan = plan_of(&c, &(Profile){.device = SORTFUZZ_CPU});
        assert_int_equal(plan_fits(&plan, INT64_MAX), !past);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_line_is_held_to_each_rule),
        cmocka_unit_test(ties_with_no_indices_are_followed_through_a_long_line),
        cmocka_unit_test(ties_from_all_over_a_long_line_keep_their_turns),
        cmocka_unit_test(the_first_wrong_line_of_many_is_named),
        cmocka_unit_test(a_broken_promise_outranks_an_earlier_divergence),
        cmocka_unit_test(a_selection_is_held_against_all_of_a_long_line),
        cmocka_unit_test(a_walk_can_start_at_any_line),
        cmocka_unit_test(values_that_would_repeat_are_refused),
    };
    return run_group(tests);
}

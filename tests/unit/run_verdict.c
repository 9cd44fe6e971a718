/* What a pass needs, judged on made-up targets that check or decline the mutator's cases. */
#include "tests/support.h"

#include "harness/case/input.h"
#include "harness/case/property.h"
#include "harness/engine/mutator.h"
#include "harness/report/run_verdict.h"
#include "harness/report/scope_json.h"

typedef bool Declines(const Case *c);

static Profile two_dtypes(void) {
    Profile profile = any_profile();
    profile.dtypes = BIT(SORTFUZZ_INT32) | BIT(SORTFUZZ_FLOAT32);
    profile.ops = BIT(SORTFUZZ_SORT) | BIT(SORTFUZZ_ARGSORT);
    profile.accepts = SORTFUZZ_DESCENDING | SORTFUZZ_STABLE;
    return profile;
}

static Scope scope_after(const Profile *profile, Declines *declines, int cases, uint64_t seed) {
    FuzzShared *fuzz = allocate(1, sizeof *fuzz);
    fuzz->profile = *profile;
    fuzz->unmet_dtypes = profile->dtypes;
    fuzz->unmet_ops = profile->ops;
    Mutator *mutator = mutator_create(fuzz, 0, seed);
    for (int i = 0; i < cases; i++) {
        Case c = input_case(mutator_next(mutator, (Bytes){0}, (Bytes){0}, MAX_ENGINE_INPUT));
        bool declined = declines && declines(&c);
        fuzz_shared_count(fuzz, 0, &c, case_features(&c),
                          declined ? DISPOSITION_DECLINED : DISPOSITION_CHECKED);
        refusals_count(&fuzz->refusals, &c, !declined, false);
    }
    Scope scope = fuzz->lanes[0].scope;
    free(mutator);
    free(fuzz);
    return scope;
}

/* The first thing that it lacks, or "passed". */
static Error judged(TargetFacts target) {
    RunFacts facts = {0};
    Error words;
    if (facts_add_target(&facts, &target, &words))
        error_set(&words, "%s",
                  facts.missing.count ? (char *)facts.missing.items[0].data
                                      : run_verdict(&facts).label);
    else
        error_prefix(&words, "left out");
    facts_free(&facts);
    return words;
}

static TargetFacts fuzzed(const Profile *profile, const Scope *scope) {
    return (TargetFacts){"t", profile, scope, CASES_FUZZED, .named = true};
}

static void assert_judged(Profile profile, Declines *declines, int cases, const char *expected) {
    for (uint64_t seed = 0; seed < 20; seed++) {
        Scope scope = scope_after(&profile, declines, cases, seed);
        Error words = judged(fuzzed(&profile, &scope));
        assert_contains(words.text, expected);
    }
}

#define DECLINES(name, condition)                                                                  \
    static bool name(const Case *c) {                                                              \
        return condition;                                                                          \
    }
DECLINES(floats, c->dtype == SORTFUZZ_FLOAT32)
DECLINES(argsorts, c->op == SORTFUZZ_ARGSORT)
DECLINES(descents, c->descending)
DECLINES(long_lines, case_length(c) > 256)
DECLINES(two_keys, case_count(c) > 1)
DECLINES(ragged_tiles, case_count(c) % 32 != 0)
DECLINES(empties, case_count(c) == 0)
DECLINES(one_size, case_count(c) >= 1024 && case_count(c) < 1030)
DECLINES(one_call, c->dtype == SORTFUZZ_FLOAT32 && c->op == SORTFUZZ_ARGSORT)
DECLINES(two_flags, c->descending && c->stable)

static void what_is_declared_and_declined_is_named_with_its_declaration(void **state) {
    (void)state;
    assert_judged(two_dtypes(), floats, 3000, "target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);");
    assert_judged(two_dtypes(), argsorts, 3000, "target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);");
    assert_judged(two_dtypes(), descents, 3000, "target->accepts &= ~(SORTFUZZ_DESCENDING);");
    assert_judged(two_dtypes(), long_lines, 3000, "target->max_count = 256;");
    assert_judged(two_dtypes(), two_keys, 3000, "every case with keys to sort");
    assert_judged(two_dtypes(), ragged_tiles, 3000, "declined");
    Profile python = two_dtypes();
    python.python = true;
    assert_judged(python, floats, 3000, "DTYPES = [\"int32\"]");
    assert_judged(python, long_lines, 3000, "MAX_COUNT = 256");
    assert_judged(python, descents, 3000, "passed");
}

static void a_corner_that_is_declined_passes(void **state) {
    (void)state;
    Declines *const corners[] = {NULL, empties, one_size, one_call, two_flags};
    for (size_t i = 0; i < COUNT_OF(corners); i++)
        for (int cases = 100; cases <= 10000; cases *= 10)
            assert_judged(two_dtypes(), corners[i], cases, "passed");
    Profile rows = two_dtypes();
    rows.accepts |= SORTFUZZ_BATCHED;
    rows.max_count = 256 * 8;
    assert_judged(rows, long_lines, 3000, "passed");
}

static void few_cases_are_enough_for_every_dtype_and_fewer_are_not(void **state) {
    (void)state;
    assert_judged(any_profile(), NULL, 100, "passed");
    assert_judged(two_dtypes(), NULL, 6, "only 6 cases were checked");
}

static void many_cases_of_one_shape_are_too_few(void **state) {
    (void)state;
    Profile profile = two_dtypes();
    profile.dtypes = BIT(SORTFUZZ_INT32);
    profile.ops = BIT(SORTFUZZ_SORT);
    Scope scope = {0};
    Case c = case_from("{'dtype': 'int32', 'shape': [40]}");
    for (int i = 0; i < 500; i++)
        scope_count(&scope, &c, 0, DISPOSITION_CHECKED);
    TargetFacts target = fuzzed(&profile, &scope);
    assert_contains(judged(target).text, "too few different sizes");
    target.named = false;
    assert_contains(judged(target).text, "left out");
    target.fixed_sizes = true;
    assert_string_equal(judged(target).text, "passed");
}

static void what_was_left_undone_is_no_pass(void **state) {
    (void)state;
    Profile profile = two_dtypes();
    Scope scope = scope_after(&profile, NULL, 200, 1);
    TargetFacts unjudged = fuzzed(&profile, &scope), reports_late = unjudged, killed = unjudged;
    unjudged.unjudged = 1;
    reports_late.seeds_left = 2;
    killed.kills = 10;
    assert_contains(judged(unjudged).text, "1 case had not finished");
    assert_contains(judged(reports_late).text, "2 inputs of its corpus never ran");
    assert_contains(judged(killed).text, "killed 10 times");
}

static void a_bad_file_outranks_a_finding_and_that_a_gap(void **state) {
    (void)state;
    RunFacts facts = {0};
    assert_int_equal(run_verdict(&facts).status, EXIT_BROKEN);
    assert_string_equal(run_verdict(&facts).label, "idle");
    facts.checked = facts.excused = 1;
    assert_int_equal(run_verdict(&facts).status, EXIT_CLEAN);
    assert_string_equal(run_verdict(&facts).text, "passed; 1 finding that does not fail the run");
    facts_lack(&facts, "a gap");
    assert_int_equal(run_verdict(&facts).status, EXIT_BROKEN);
    facts.regressed = 1;
    assert_int_equal(run_verdict(&facts).status, EXIT_FINDING);
    facts.bad_file = true;
    assert_int_equal(run_verdict(&facts).status, EXIT_USAGE);
    facts_free(&facts);
}

static void merged_runs_never_tried_only_what_none_covered(void **state) {
    (void)state;
    Profile profile = two_dtypes();
    profile.max_count = 2000;
    json_object *sum = json_object_new_object();
    for (int i = 0; i < 2; i++) {
        Scope scope = {0};
        Case c = case_from("{'dtype': '%s', 'shape': [%d]}", i ? "int32" : "float32", i ? 9 : 2000);
        scope_count(&scope, &c, i ? SORTFUZZ_DESCENDING : 0, DISPOSITION_CHECKED);
        json_object *entry = json_object_new_object();
        scope_put(entry, &scope, &profile);
        scope_merge(sum, entry);
        json_object_put(entry);
    }
    Error words = scope_words(sum);
    assert_contains(words.text, "Covered sort of float32, int32, up to 2000 elements");
    assert_contains(words.text,
                    "max_count is 2000); argsort, sort with indices, key-value sort; bool, ");
    assert_contains(words.text,
                    "uint16, uint32, int64, uint64, float16, bfloat16, float64; stable,");
    json_object_put(sum);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_declared_and_declined_is_named_with_its_declaration),
        cmocka_unit_test(a_corner_that_is_declined_passes),
        cmocka_unit_test(few_cases_are_enough_for_every_dtype_and_fewer_are_not),
        cmocka_unit_test(many_cases_of_one_shape_are_too_few),
        cmocka_unit_test(what_was_left_undone_is_no_pass),
        cmocka_unit_test(a_bad_file_outranks_a_finding_and_that_a_gap),
        cmocka_unit_test(merged_runs_never_tried_only_what_none_covered),
    };
    return run_group(tests);
}

/* What a known finding excuses. */
#include "tests/unit/record.h"

#include "harness/finding/known.h"
#include "harness/generate/rng.h"

static const Verdict LOST_KEY = {KIND_MISMATCH, RULE_PERMUTATION, .where = "permutation"};

static Finding known_with(const char *trigger) {
    Finding known = finding_of("mismatch", "permutation", trigger);
    known.kept = true;
    known.recheck = RECHECK_FAILS;
    return known;
}

static void only_its_trigger_and_its_signatures_are_excused(void **state) {
    (void)state;
    Finding known = known_with("'length': {'least': 4097}");
    Case inside = case_from("{'dtype': 'int32', 'shape': [4097]}");
    Case outside = case_from("{'dtype': 'int32', 'shape': [4096]}");
    assert_true(known_excuses(&known, &inside, &LOST_KEY));
    assert_false(known_excuses(&known, &outside, &LOST_KEY));
    assert_false(known_excuses(&known, NULL, &LOST_KEY));
    const Verdict others[] = {{KIND_MISMATCH, RULE_ORDER, .where = "order"},
                              {KIND_MISMATCH, RULE_BOUNDS, .where = "bounds"},
                              {KIND_MEMORY_FAULT, .where = "sort"},
                              {.kind = KIND_HANG}};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_false(known_excuses(&known, &inside, &others[i]));
}

static void only_a_kept_finding_whose_case_fails_as_before_excuses(void **state) {
    (void)state;
    Finding known = known_with("");
    for (Recheck recheck = RECHECK_NONE; recheck <= RECHECK_PASSES; recheck++) {
        known.recheck = recheck;
        assert_int_equal(known_excuses(&known, &CASE_DEFAULTS, &LOST_KEY),
                         recheck == RECHECK_FAILS);
    }
    known.recheck = RECHECK_FAILS;
    known.kept = false;
    assert_false(known_excuses(&known, &CASE_DEFAULTS, &LOST_KEY));
}

static void a_race_excuses_what_no_case_repeats_if_it_has_shown_that(void **state) {
    (void)state;
    Finding race = known_with("'stress': ['traffic']");
    assert_true(known_excuses(&race, NULL, &LOST_KEY));
    assert_false(known_excuses(&race, NULL, &(Verdict){.kind = KIND_CUDA_ERROR}));
    assert_false(known_excuses(&race, &CASE_DEFAULTS, &LOST_KEY));
}

static Rate draw_rate(Rng *rng, int one_in, int failures) {
    Rate rate = {0};
    for (; rate.failures < failures && rate.tries < 10000; rate.tries++)
        rate.failures += rng_below(rng, one_in) == 0;
    return rate;
}

static void a_rate_is_higher_at_five_times_and_never_by_chance(void **state) {
    (void)state;
    Rng rng = {1};
    for (int round = 0; round < 300; round++) {
        int one_in = 5 * (int)rng_magnitude(&rng, 30);
        Rate saved = draw_rate(&rng, one_in, RATE_FAILURES);
        assert_false(rate_is_higher(draw_rate(&rng, one_in, COMPARED_FAILURES), saved));
        assert_true(rate_is_higher(draw_rate(&rng, one_in / 5, COMPARED_FAILURES), saved));
    }
    assert_true(rate_is_higher((Rate){1000, 1000}, (Rate){100, 50}));
    assert_false(rate_is_higher((Rate){1000, 1000}, (Rate){10, 10}));
    assert_false(rate_is_higher((Rate){3, 3}, (Rate){3, 1}));
    assert_false(rate_is_higher((Rate){1000, 1000}, (Rate){0}));
}

static void only_a_numbered_release_is_provably_earlier(void **state) {
    (void)state;
    static const char *const earlier[][2] = {{"PyTorch 2.1.0.post103", "PyTorch 2.4.1"},
                                             {"PyTorch 2.9.0+cu130", "PyTorch 2.11.0a0+git12ab"},
                                             {"v 1.9", "v 1.10"},
                                             {"1.2", "1.2.1"}};
    static const char *const unproven[][2] = {{"sort 1.0", "sort 1.0"},
                                              {"sort 1.0", "sort 1.0.0"},
                                              {"sort 1.10", "sort 1.9"},
                                              {"sort 1a2b3c4", "sort 9f8e7d6"},
                                              {"sort 1234567", "sort 7654321"},
                                              {"sort 1.0", "sort 9f8e7d6"},
                                              {"sort 1.0-5-g1a2b3c4", "sort 1.1"},
                                              {"sort 1.0+1a2b3c4", "sort 1.1"},
                                              {"sort 1.1rc1", "sort 1.2"},
                                              {"other 1.0", "sort 2.0"},
                                              {"s.py on NumPy 1.26.4", "s.py on NumPy 2.0.0"},
                                              {"", "sort 1.0"}};
    for (size_t i = 0; i < COUNT_OF(earlier); i++)
        assert_true(release_is_before(earlier[i][0], earlier[i][1]));
    for (size_t i = 0; i < COUNT_OF(unproven); i++)
        if (release_is_before(unproven[i][0], unproven[i][1]))
            fail_msg("%s | %s", unproven[i][0], unproven[i][1]);
}

static void a_source_file_whose_version_is_unchanged_proves_nothing(void **state) {
    (void)state;
    Finding fixed = {.library = "sort 1.0", .fixed_in = "sort 1.1"};
    assert_true(known_predates_fix(&fixed, "sort 1.0", false));
    assert_false(known_predates_fix(&fixed, "sort 1.0", true));
    assert_true(known_predates_fix(&fixed, "sort 0.9", true));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_its_trigger_and_its_signatures_are_excused),
        cmocka_unit_test(only_a_kept_finding_whose_case_fails_as_before_excuses),
        cmocka_unit_test(a_race_excuses_what_no_case_repeats_if_it_has_shown_that),
        cmocka_unit_test(a_rate_is_higher_at_five_times_and_never_by_chance),
        cmocka_unit_test(only_a_numbered_release_is_provably_earlier),
        cmocka_unit_test(a_source_file_whose_version_is_unchanged_proves_nothing),
    };
    return run_group(tests);
}

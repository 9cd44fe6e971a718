/* Which triggers are one bug, and which are two. */
#include "tests/unit/record.h"

#include "harness/finding/finding_set.h"
#include "harness/finding/match.h"

/* A mismatch of order, whose trigger has these members. */
static Finding finding_with(const char *members) {
    return finding_of("mismatch", "order", members);
}

static bool are_alike(const char *first, const char *second) {
    Finding known = finding_with(first), fresh = finding_with(second);
    return findings_are_alike(&known, &fresh, &CASE_DEFAULTS);
}

static void assert_each(const char *const (*pairs)[2], size_t count, bool alike) {
    for (size_t i = 0; i < count * 2; i++)
        if (are_alike(pairs[i / 2][i % 2], pairs[i / 2][1 - i % 2]) != alike)
            fail_msg("%s | %s", pairs[i / 2][i % 2], pairs[i / 2][1 - i % 2]);
}

static void other_ways_into_one_bug_are_alike(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"'dtype': ['int64'], 'length': {'least': 513}",
         "'dtype': ['int8'], 'length': {'least': 4097}"},
        {"'keys': ['greatest'], 'descending': ['no']", "'keys': ['least'], 'descending': ['yes']"},
        {"'keys': ['-0'], 'length': {'least': 1025}",
         "'keys': ['-0'], 'bit_range': ['yes'], 'length': {'least': 1025}"},
        {"'keys': ['least'], 'descending': ['yes'], 'length': {'least': 65}",
         "'keys': ['negative'], 'descending': ['yes'], 'length': {'least': 65}"},
        {"'rank': {'least': 5}, 'layout': ['gapped']",
         "'rank': {'least': 5}, 'placement': ['strided']"},
    };
    assert_each(pairs, COUNT_OF(pairs), true);
}

static void the_wrong_shapes_of_empty_results_are_one_bug(void **state) {
    (void)state;
    for (int shape = 0; shape < 2; shape++) {
        const char *rule = shape ? "shape" : "bounds";
        Finding batch = finding_of("mismatch", rule, "'emptiness': ['batch']"),
                axis = finding_of("mismatch", rule, "'emptiness': ['axis'], 'axis': ['inner']");
        assert_int_equal(findings_are_alike(&batch, &axis, &CASE_DEFAULTS), shape);
    }
}

static void other_causes_are_other_bugs(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"'keys': ['nan']", "'keys': ['subnormal']"},
        {"'layout': ['zero']", "'layout': ['negative']"},
        {"'keys': ['nan'], 'length': {'least': 1025}",
         "'placement': ['in-place'], 'length': {'least': 1025}"},
        {"'descending': ['yes'], 'keys': ['nan']",
         "'descending': ['yes'], 'length': {'least': 1001}"},
        {"'length': {'least': 33, 'below': 34}", "'length': {'least': 65537}"},
        {"'emptiness': ['axis']", "'rank': {'least': 0, 'below': 1}"},
    };
    assert_each(pairs, COUNT_OF(pairs), false);
}

static void one_threshold_in_other_forms_is_alike(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"'length': {'least': 197, 'below': 200}", "'length': {'least': 997, 'below': 1000}"},
        {"'length': {'least': 1025}", "'segments': ['packed', 'gap'], 'elements': {'least': 1025}"},
        {"'length': {'least': 30}, 'lines': {'least': 100}", "'elements': {'least': 3000}"},
        {"'dtype': ['int8'], 'op': ['argsort'], 'length': {'least': 129}",
         "'dtype': ['int16'], 'op': ['argsort'], 'length': {'least': 32769}"},
        /* Shrinking stopped where the known trigger begins. */
        {"'placement': ['strided'], 'length': {'least': 2, 'below': 33}",
         "'placement': ['strided'], 'segments': ['gap'], 'length': {'least': 33}"},
    };
    assert_each(pairs, COUNT_OF(pairs), true);
}

static void sizes_that_are_merely_near_are_other_bugs(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"'length': {'least': 3000}",
         "'segments': ['empty'], 'length': {'least': 20}, 'lines': {'least': 300}"},
        {"'length': {'least': 500, 'below': 510}", "'length': {'least': 1536, 'period': 1536}"},
        {"'length': {'least': 3000}", "'placement': ['in-place'], 'length': {'least': 900}"},
        {"'lines': {'least': 300}", "'layout': ['gapped'], 'lines': {'least': 100}"},
        {"'dtype': ['int8'], 'length': {'least': 129}",
         "'dtype': ['int16'], 'length': {'least': 32769}"},
    };
    assert_each(pairs, COUNT_OF(pairs), false);
}

static void a_threshold_on_one_side_is_another_bug(void **state) {
    (void)state;
    static const char *const pairs[][2] = {
        {"'keys': ['least'], 'descending': ['yes'], 'length': {'least': 2}",
         "'keys': ['greatest'], 'descending': ['no'], 'length': {'least': 65}"},
        {"'keys': ['nan'], 'dtype': ['float16'], 'length': {'least': 2}",
         "'keys': ['nan'], 'dtype': ['float64'], 'length': {'least': 257}"},
        {"'keys': ['nan'], 'op': ['partition', 'argpartition'], 'length': {'least': 2}",
         "'keys': ['nan'], 'op': ['topk'], 'length': {'least': 1024}"},
        {"'layout': ['permuted'], 'lines': {'least': 4}",
         "'layout': ['permuted', 'gapped'], 'lines': {'least': 200}"},
    };
    assert_each(pairs, COUNT_OF(pairs), false);
}

static void a_known_length_beside_a_longer_segment_is_covered(void **state) {
    (void)state;
    Finding known = finding_with("'length': {'least': 100, 'period': 100}");
    /* An even spread gives 200 and 201, and then 201 twice. */
    for (int count = 401; count <= 402; count++) {
        Case shrunk =
            case_from("{'dtype': 'int8', 'shape': [%d], 'segments': {'count': 2}}", count);
        assert_int_equal(finding_covers(&known, &shrunk), count == 401);
    }
}

static void a_direction_alone_joins_nothing(void **state) {
    (void)state;
    assert_false(are_alike("'descending': ['yes']", "'descending': ['yes'], 'keys': ['inf']"));
    assert_true(are_alike("'descending': ['yes'], 'op': ['sort']", "'descending': ['yes']"));
}

static void odd_layouts_in_one_op_are_alike(void **state) {
    (void)state;
    assert_true(are_alike("'op': ['argsort'], 'layout': ['zero']",
                          "'op': ['argsort', 'both'], 'layout': ['permuted']"));
    assert_false(are_alike("'op': ['argsort'], 'layout': ['zero']",
                           "'op': ['topk'], 'layout': ['permuted']"));
    assert_false(are_alike("'op': ['sort', 'both'], 'layout': ['zero']",
                           "'op': ['sort', 'both'], 'layout': ['permuted']"));
}

static void a_bug_that_ignores_strides_takes_in_the_other_layouts(void **state) {
    (void)state;
    const char *fresh = "'layout': ['permuted'], 'rank': {'least': 3}";
    assert_true(are_alike("'layout': ['zero', 'gapped']", fresh));
    assert_false(are_alike("'layout': ['zero', 'overlapping']", fresh));
    assert_false(are_alike("'layout': ['zero', 'gapped']", "'placement': ['strided']"));
    assert_false(
        are_alike("'layout': ['gapped', 'permuted'], 'rank': {'least': 5}", "'layout': ['zero']"));
}

static void a_higher_rank_counts_only_with_another_layout(void **state) {
    (void)state;
    const char *known = "'layout': ['permuted'], 'rank': {'least': 3}";
    assert_true(are_alike(known, "'layout': ['permuted'], 'rank': {'least': 6}"));
    assert_false(are_alike(known, "'layout': ['permuted', 'gapped'], 'rank': {'least': 6}"));
}

static void ranks_do_not_creep_up_from_way_to_way(void **state) {
    (void)state;
    Finding known = finding_with("'layout': ['permuted'], 'rank': {'least': 3}}, "
                                 "{'layout': ['permuted'], 'rank': {'least': 4}");
    Finding fresh = finding_with("'placement': ['strided'], 'rank': {'least': 5}");
    assert_false(findings_are_alike(&known, &fresh, &CASE_DEFAULTS));
}

static void a_threshold_in_a_new_dtype_is_another_bug(void **state) {
    (void)state;
    Finding known = finding_with("'keys': ['nan'], 'dtype': ['float16']");
    Finding fresh =
        finding_with("'keys': ['nan'], 'dtype': ['float16', 'float32'], 'length': {'least': 300}");
    for (int half = 0; half < 2; half++) {
        Case shrunk = case_from("{'dtype': 'float%d', 'shape': [300]}", half ? 16 : 32);
        assert_int_equal(findings_are_alike(&known, &fresh, &shrunk), half);
    }
}

static void exceptions_from_two_places_are_two_bugs(void **state) {
    (void)state;
    Finding known = finding_of("exception", "KeyError", "");
    Finding same = known, other = finding_of("exception", "IndexError", "");
    assert_true(findings_are_alike(&known, &same, &CASE_DEFAULTS));
    assert_false(findings_are_alike(&known, &other, &CASE_DEFAULTS));
}

static void exceptions_that_need_one_odd_call_are_one_bug(void **state) {
    (void)state;
    static const struct {
        const char *first, *second;
        bool alike;
    } pairs[] = {
        {"'whole_k': ['yes'], 'length': {'least': 2}", "'whole_k': ['yes'], 'length': {'least': 5}",
         true},
        {"'emptiness': ['batch']", "'emptiness': ['batch'], 'length': {'least': 2}", true},
        {"'whole_k': ['yes']", "'whole_k': ['yes'], 'length': {'least': 5000}", false},
        {"'emptiness': ['batch'], 'op': ['sort']", "'emptiness': ['batch'], 'op': ['topk']", false},
        {"'emptiness': ['batch']", "'emptiness': ['axis']", false},
        {"'dtype': ['int8']", "'dtype': ['int8']", false}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Finding a = finding_of("exception", "KeyError", pairs[i].first),
                b = finding_of("exception", "IndexError", pairs[i].second);
        assert_int_equal(findings_are_alike(&a, &b, &CASE_DEFAULTS), pairs[i].alike);
        assert_int_equal(findings_are_alike(&b, &a, &CASE_DEFAULTS), pairs[i].alike);
    }
}

static void sizes_do_not_part_two_aborts_of_the_allocator(void **state) {
    (void)state;
    Finding known =
        finding_of("crash", "the allocator", "'placement': ['strided'], 'length': {'least': 54}");
    Finding fresh = finding_of("crash", "the allocator",
                               "'descending': ['yes'], 'length': {'least': 3, 'below': 8}");
    Case strided = case_from("{'dtype': 'int32', 'shape': [3], 'out_strides': [7]}"),
         dense = case_from("{'dtype': 'int32', 'shape': [3]}");
    assert_true(findings_are_alike(&known, &fresh, &strided));
    assert_false(findings_are_alike(&known, &fresh, &dense));
    known.kept = true;
    assert_false(findings_are_alike(&known, &fresh, &strided));
}

static void a_size_parts_two_mismatches_but_not_two_divergences(void **state) {
    (void)state;
    const char
        *small = "'keys': ['nan'], 'length': {'least': 3}",
        *large =
            "'keys': ['nan'], 'other_keys': ['positive'], 'length': {'least': 671, 'below': 840}";
    Finding known = finding_of("divergence", "nan-order", small),
            fresh = finding_of("divergence", "nan-order", large);
    assert_true(findings_are_alike(&known, &fresh, &CASE_DEFAULTS));
    assert_false(are_alike(small, large));
}

static void a_bad_argument_that_is_accepted_accounts_for_its_fault(void **state) {
    (void)state;
    Finding accepted = finding_of("mismatch", "k", "'bad_k': ['yes']"),
            fault = finding_of("memory-fault", "select", "'bad_k': ['yes']");
    Case bad = case_from("{'op': 'kthvalue', 'dtype': 'int32', 'shape': [1], 'k_past_end': 9000}"),
         good = case_from("{'op': 'kthvalue', 'dtype': 'int32', 'shape': [1], 'k': 1}");
    const Verdict verdict = {KIND_MEMORY_FAULT, .where = "select"};
    assert_true(finding_matches(&accepted, &bad, &verdict));
    assert_false(finding_matches(&accepted, &good, &verdict));
    assert_true(findings_are_alike(&fault, &accepted, &bad));
}

static void a_known_finding_has_no_alike(void **state) {
    (void)state;
    Finding known = finding_with("'keys': ['nan']"), same = known;
    FindingSet findings = {(Finding *[]){&known}, .count = 1};
    Case c = case_from("{'dtype': 'float32', 'shape': [1], 'storage': ['nan']}");
    const Verdict wrong = {KIND_MISMATCH, RULE_ORDER, .where = "order"};
    for (int kept = 0; kept < 2; kept++) {
        known.kept = kept;
        assert_int_equal(findings_are_alike(&known, &same, &c), !kept);
        assert_int_equal(finding_set_match(&findings, "t", &c, &wrong) != NULL, !kept);
    }
}

static void a_crash_is_apart_from_a_lost_key_at_other_sizes(void **state) {
    (void)state;
    Finding lost = finding_of("mismatch", "permutation", "'length': {'least': 4097}");
    Finding apart = finding_of("memory-fault", "sort", "'length': {'least': 600, 'below': 1025}");
    Finding beside = finding_of("memory-fault", "sort", "'length': {'least': 600, 'below': 4097}");
    assert_false(findings_are_alike(&lost, &apart, &CASE_DEFAULTS));
    assert_true(findings_are_alike(&lost, &beside, &CASE_DEFAULTS));
}

static void another_way_in_keeps_only_the_bugs_own_key(void **state) {
    (void)state;
    Finding first = finding_with("'keys': ['-nan'], 'dtype': ['float16', 'bfloat16']");
    Finding duplicate = finding_with(
        "'keys': ['subnormal'], 'other_keys': ['nan'], 'dtype': ['float16'], 'bit_range': ['yes']");
    Finding wide =
        finding_with("'keys': ['nan'], 'dtype': ['float16', 'bfloat16'], 'bit_range': ['yes']");
    Trigger trigger = trigger_of_duplicate(&first, duplicate.triggers[0]);
    assert_memory_equal(trigger.values, wide.triggers[0].values, sizeof trigger.values);
}

static void sizes_that_came_by_chance_part_nothing(void **state) {
    (void)state;
    Finding low = finding_with("'length': {'least': 128}"),
            high = finding_with("'length': {'least': 15105}");
    assert_false(findings_are_alike(&low, &high, &CASE_DEFAULTS));
    low.needs_pattern = high.needs_pattern = true;
    assert_true(findings_are_alike(&low, &high, &CASE_DEFAULTS));
}

static void ties_that_are_swapped_on_plain_keys_are_one_bug(void **state) {
    (void)state;
    Finding flipped =
        finding_of("mismatch", "stability", "'descending': ['yes'], 'rank': {'least': 3}");
    Finding quick = finding_of("mismatch", "stability", "'length': {'least': 17}");
    Finding zeros = finding_of("mismatch", "stability", "'keys': ['-0'], 'length': {'least': 17}");
    assert_true(findings_are_alike(&flipped, &quick, &CASE_DEFAULTS));
    assert_false(findings_are_alike(&flipped, &zeros, &CASE_DEFAULTS));
}

static void a_key_that_is_only_compared_with_joins_nothing(void **state) {
    (void)state;
    assert_false(
        are_alike("'keys': ['-inf'], 'other_keys': ['positive'], 'length': {'least': 512}",
                  "'keys': ['subnormal'], 'other_keys': ['positive'], 'length': {'least': 129}"));
}

static void an_unrepeated_failure_joins_its_like_only_if_that_is_unfinished(void **state) {
    (void)state;
    Finding known = finding_of("exception", "KeyError", "'dtype': ['int8']");
    FindingSet findings = {(Finding *[]){&known}, .count = 1};
    const Verdict same = {KIND_EXCEPTION, .where = "KeyError"},
                  other = {KIND_EXCEPTION, .where = "IndexError"};
    known.seen = true;
    assert_null(finding_set_cause(&findings, "t", &same));
    known.explained = false;
    assert_ptr_equal(finding_set_cause(&findings, "t", &same), &known);
    assert_null(finding_set_cause(&findings, "t", &other));
}

static void a_race_in_traffic_accounts_for_any_wrong_result_that_is_not_repeated(void **state) {
    (void)state;
    Finding race = finding_of("cuda-error", "", "'stress': ['traffic']");
    FindingSet findings = {(Finding *[]){&race}, .count = 1};
    const Verdict wrong = {KIND_MISMATCH, RULE_ORDER, .where = "order"}, hang = {.kind = KIND_HANG};
    Case c = case_from("{'dtype': 'int8', 'shape': [9000], 'stress': 'traffic'}");
    assert_ptr_equal(finding_set_match(&findings, "t", &c, &wrong), &race);
    c.stress = STRESS_NONE;
    assert_null(finding_set_match(&findings, "t", &c, &wrong));
    assert_null(finding_set_cause(&findings, "t", &wrong));
    race.seen = true;
    assert_ptr_equal(finding_set_cause(&findings, "t", &wrong), &race);
    assert_null(finding_set_cause(&findings, "t", &hang));
    race.recheck = RECHECK_PASSES;
    assert_true(finding_stands(&race));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(other_ways_into_one_bug_are_alike),
        cmocka_unit_test(the_wrong_shapes_of_empty_results_are_one_bug),
        cmocka_unit_test(other_causes_are_other_bugs),
        cmocka_unit_test(one_threshold_in_other_forms_is_alike),
        cmocka_unit_test(sizes_that_are_merely_near_are_other_bugs),
        cmocka_unit_test(a_threshold_on_one_side_is_another_bug),
        cmocka_unit_test(a_known_length_beside_a_longer_segment_is_covered),
        cmocka_unit_test(a_direction_alone_joins_nothing),
        cmocka_unit_test(odd_layouts_in_one_op_are_alike),
        cmocka_unit_test(a_bug_that_ignores_strides_takes_in_the_other_layouts),
        cmocka_unit_test(a_higher_rank_counts_only_with_another_layout),
        cmocka_unit_test(ranks_do_not_creep_up_from_way_to_way),
        cmocka_unit_test(a_threshold_in_a_new_dtype_is_another_bug),
        cmocka_unit_test(exceptions_from_two_places_are_two_bugs),
        cmocka_unit_test(exceptions_that_need_one_odd_call_are_one_bug),
        cmocka_unit_test(sizes_do_not_part_two_aborts_of_the_allocator),
        cmocka_unit_test(a_size_parts_two_mismatches_but_not_two_divergences),
        cmocka_unit_test(a_bad_argument_that_is_accepted_accounts_for_its_fault),
        cmocka_unit_test(a_known_finding_has_no_alike),
        cmocka_unit_test(a_crash_is_apart_from_a_lost_key_at_other_sizes),
        cmocka_unit_test(another_way_in_keeps_only_the_bugs_own_key),
        cmocka_unit_test(sizes_that_came_by_chance_part_nothing),
        cmocka_unit_test(ties_that_are_swapped_on_plain_keys_are_one_bug),
        cmocka_unit_test(a_key_that_is_only_compared_with_joins_nothing),
        cmocka_unit_test(an_unrepeated_failure_joins_its_like_only_if_that_is_unfinished),
        cmocka_unit_test(a_race_in_traffic_accounts_for_any_wrong_result_that_is_not_repeated),
    };
    return run_group(tests);
}

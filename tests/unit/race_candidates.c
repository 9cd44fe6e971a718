/* The cases in which triage looks for a race. */
#include "tests/support.h"

#include "harness/case/input.h"
#include "harness/case/lines.h"
#include "harness/finding/race_candidates.h"

static void assert_lengths(const char *const *cases, size_t count, const char *expected) {
    BytesList inputs = {0};
    for (size_t i = 0; i < count; i++) {
        Case c = case_from("{'dtype': 'int32', %s}", cases[i]);
        bytes_list_add(&inputs, input_of(&c));
    }
    BytesList candidates = race_candidates(inputs.items, inputs.count);
    char lengths[256] = "";
    for (size_t i = 0; i < candidates.count; i++) {
        Case c = input_case(candidates.items[i]);
        assert_int_equal(c.stress, STRESS_NONE);
        snprintf(lengths + strlen(lengths), sizeof lengths - strlen(lengths), "%s%ld", i ? " " : "",
                 (long)lines_longest(&c).length);
    }
    assert_string_equal(lengths, expected);
    bytes_list_free(&inputs);
    bytes_list_free(&candidates);
}

static void small_cases_take_no_time_from_large_ones(void **state) {
    (void)state;
    static const char *const cases[] = {"'shape': [6], 'stress': 'repeats'", "'shape': [16928]",
                                        "'shape': [1023]", "'shape': [0, 7]",
                                        "'shape': [4366], 'stress': 'traffic'"};
    assert_lengths(cases, COUNT_OF(cases), "16928 67712 4366 17464");
}

static void rows_count_and_only_the_sorted_axis_grows(void **state) {
    (void)state;
    static const char *const cases[] = {"'shape': [10, 500], 'axis': 0", "'shape': [900]"};
    assert_lengths(cases, COUNT_OF(cases), "10 40");
}

static void an_expensive_case_is_not_grown_and_a_huge_one_is_left_out(void **state) {
    (void)state;
    static const char *const cases[] = {"'shape': [2147483649]", "'shape': [500000]"};
    assert_lengths(cases, COUNT_OF(cases), "500000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_cases_take_no_time_from_large_ones),
        cmocka_unit_test(rows_count_and_only_the_sorted_axis_grows),
        cmocka_unit_test(an_expensive_case_is_not_grown_and_a_huge_one_is_left_out),
    };
    return run_group(tests);
}

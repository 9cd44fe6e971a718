/* Triggers as sentences. */
#include "tests/unit/record.h"

#include "harness/reduce/words.h"

static void assert_words(const char *members, const char *expected) {
    Finding finding = finding_of("hang", "", members);
    Profile profile = any_profile();
    trigger_words(&finding.triggers[0], &profile, finding.words, sizeof finding.words);
    assert_string_equal(finding.words, expected);
}

static void what_only_cures_a_bug_is_no_need(void **state) {
    (void)state;
    assert_words("'stable': ['yes'], 'placement': ['apart', 'in-place', 'double-buffer']",
                 "needs a stable sort; any dtype, either direction; passes with a strided out=");
    assert_words("'layout': ['zero'], 'emptiness': ['none', 'axis']",
                 "needs a stride of 0; any dtype, either direction; passes with a dimension of "
                 "size 0 other than the sort axis");
    assert_words(
        "'stable': ['yes'], 'alternate': ['no']",
        "needs a stable sort; any dtype, either direction; passes with the alternate form of "
        "the call");
    assert_words("'placement': ['apart']",
                 "needs a separate contiguous output; any dtype, either direction");
}

static void what_only_moves_a_guard_page_is_no_cure(void **state) {
    (void)state;
    assert_words("'stress': ['fence_after'], 'segments': ['none', 'packed', 'empty', 'late']",
                 "needs an unmapped page after each buffer; any dtype, either direction");
}

static void stresses_that_only_move_the_arrays_are_not_blamed(void **state) {
    (void)state;
    assert_words("'stress': ['fence_after', 'fence_before', 'busy_stream']",
                 "needs arrays in device memory (which host code cannot touch); any dtype, either "
                 "direction");
}

static void a_race_in_traffic_claims_nothing_of_the_rest(void **state) {
    (void)state;
    assert_words("'stress': ['traffic']", "needs heavy memory traffic");
}

static void keys_that_go_together_have_one_name(void **state) {
    (void)state;
    assert_words("'keys': ['nan', '-nan'], 'dtype': ['float16', 'bfloat16', 'float32', 'float64']",
                 "needs a NaN of either sign; any float dtype, either direction");
    assert_words("'keys': ['subnormal'], 'other_keys': ['zero', '-0', 'subnormal'],"
                 "'dtype': ['bfloat16', 'float32', 'float64']",
                 "needs a subnormal key together with a zero of either sign or a subnormal key, "
                 "and a float dtype "
                 "other than float16; either direction");
    assert_words("'dtype': ['int64', 'uint64', 'float64']",
                 "needs a dtype of 64 bits; either direction");
    assert_words("'emptiness': ['axis', 'batch'], 'wide_values': ['yes'], 'op': ['pairs']",
                 "needs a dimension of size 0 and 8-byte values; any dtype, either direction");
    assert_words("'keys': ['zero', 'negative', 'least', '-inf', '-0'], 'other_keys': ['-0']",
                 "needs a key of -0 together with certain other keys; any dtype, either direction");
    assert_words("'keys': ['odd-bool'], 'dtype': ['bool']",
                 "needs a bool byte above 1; either direction");
    assert_words("'keys': ['-0'], 'other_keys': ['-0'], 'descending': ['yes']",
                 "needs a key of -0 together with another and descending order; any dtype");
}

static void a_choice_is_set_off_from_the_next_need(void **state) {
    (void)state;
    assert_words("'op': ['topk', 'partition'], 'dtype': ['int8', 'int16', 'int32', 'int64']",
                 "needs topk or partition, and a signed integer dtype; either direction");
    assert_words("'stable': ['yes'], 'dtype': ['int8', 'uint8', 'int32'], 'rank': {'below': 2}",
                 "needs a stable sort, int8, uint8 or int32, and rank 1; either direction");
    assert_words("'op': ['argsort', 'both'], 'lines': {'least': 4}",
                 "needs a sort that returns indices and 4 or more rows; any dtype, either "
                 "direction");
}

static void the_smallest_sizes_have_names(void **state) {
    (void)state;
    assert_words("'length': {'below': 2}, 'lines': {'below': 2}",
                 "needs a single element; any dtype, either direction");
    assert_words("'length': {'least': 100}, 'lines': {'below': 2}",
                 "needs a row of length 100 or more and a single row; any dtype, either direction");
    assert_words("'length': {'least': 2}",
                 "needs only a row of 2 or more keys; any dtype, either direction");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_only_cures_a_bug_is_no_need),
        cmocka_unit_test(what_only_moves_a_guard_page_is_no_cure),
        cmocka_unit_test(stresses_that_only_move_the_arrays_are_not_blamed),
        cmocka_unit_test(a_race_in_traffic_claims_nothing_of_the_rest),
        cmocka_unit_test(keys_that_go_together_have_one_name),
        cmocka_unit_test(a_choice_is_set_off_from_the_next_need),
        cmocka_unit_test(the_smallest_sizes_have_names),
    };
    return run_group(tests);
}

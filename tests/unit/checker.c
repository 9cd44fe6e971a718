/* Each rule has a result that trips it, and a legal one beside it that does not. */
#include "tests/unit/call.h"

static Rule judged_showing(const Call *call, Evidence *evidence) {
    uint8_t before[IMAGE_SIZE];
    Error detail;
    image_fill(&call->c, &call->plan, before);
    return check_outcome(&(Outcome){&call->c, &call->contract, &call->plan, before, call->image,
                                    &call->result, call->on_cpu, false, false},
                         &detail, evidence);
}

static Rule judged(const Call *call) {
    Evidence evidence;
    return judged_showing(call, &evidence);
}

static Rule judged_with(Call call, Array array, int64_t at, const char *words) {
    write_words(&call, array, at, words);
    return judged(&call);
}

static Rule sorted_as(Call call, const char *words) {
    return judged_with(call, ARRAY_SORTED, 0, words);
}

static void keys_must_be_an_ordered_permutation(void **state) {
    (void)state;
    Call call = call_on("'dtype': 'int32', 'shape': [3], 'storage': [2, -1, 2]");
    assert_int_equal(sorted_as(call, "-1 2 2"), RULE_NONE);
    assert_int_equal(sorted_as(call, "2 2 -1"), RULE_ORDER);
    assert_int_equal(sorted_as(call, "-1 -1 2"), RULE_PERMUTATION);
    assert_int_equal(sorted_as(call, "-1 2 _"), RULE_PERMUTATION);
}

static void the_real_bugs_have_their_right_values(void **state) {
    (void)state;
    Call half = call_on("'dtype': 'float16', 'shape': [3], 'storage': [2, 'nan', 1]");
    assert_int_equal(sorted_as(half, "1 2 nan"), RULE_NONE);
    assert_int_equal(sorted_as(half, "2 nan 1"), RULE_ORDER);
    Call tiny = call_on("'dtype': 'float32', 'shape': [2], 'storage': [1e-42, 0]");
    assert_int_equal(sorted_as(tiny, "0 1e-42"), RULE_NONE);
    assert_int_equal(sorted_as(tiny, "1e-42 0"), RULE_ORDER);
    Call no_rows = call_on("'dtype': 'int64', 'shape': [0, 3], 'axis': 1, 'descending': true");
    assert_int_equal(judged(&no_rows), RULE_NONE);
    Call no_keys = call_on("'dtype': 'float32', 'shape': [0]");
    assert_int_equal(judged(&no_keys), RULE_NONE);
    Call expanded =
        call_on("'dtype': 'float32', 'shape': [1, 1, 1], 'strides': [0, 0, 0], 'axis': 1, "
                "'descending': true, 'stable': true, 'storage': [1]");
    assert_int_equal(sorted_as(expanded, "1"), RULE_NONE);
    assert_int_equal(judged(&expanded), RULE_PERMUTATION);
}

static void what_is_not_promised_diverges_and_excuses_nothing_else(void **state) {
    (void)state;
    Call call =
        call_on("'dtype': 'float32', 'shape': [2, 3], 'storage': [2, 'nan', 1, 1e-42, 0, 5]");
    call.contract.unpromised = UNPROMISED_NAN | UNPROMISED_SUBNORMALS;
    assert_int_equal(sorted_as(call, "1 2 nan 0 1e-42 5"), RULE_NONE);
    assert_int_equal(sorted_as(call, "2 nan 1 0 1e-42 5"), RULE_NAN);
    assert_int_equal(sorted_as(call, "nan 1 2 0 1e-42 5"), RULE_NAN);
    assert_int_equal(sorted_as(call, "1 2 nan 1e-42 0 5"), RULE_SUBNORMAL);
    assert_int_equal(sorted_as(call, "1 2 nan 0 0 5"), RULE_SUBNORMAL);
    assert_int_equal(sorted_as(call, "1 2 nan -0 1e-42 5"), RULE_PERMUTATION);
    assert_int_equal(sorted_as(call, "2 nan 2 0 1e-42 5"), RULE_PERMUTATION);
    assert_int_equal(sorted_as(call, "2 nan 1 5 0 1e-42"), RULE_ORDER);
    assert_int_equal(sorted_as(call, "2 nan 1 0 1e-42 5 7"), RULE_BOUNDS);
    call.contract.unpromised = UNPROMISED_NAN | UNPROMISED_NAN_END | UNPROMISED_KEY_BITS;
    assert_int_equal(sorted_as(call, "nan 1 2 0 1e-42 5"), RULE_NONE);
    assert_int_equal(sorted_as(call, "1 2 nan -0 1e-42 5"), RULE_KEY_BITS);
    assert_int_equal(sorted_as(call, "1 2 nan 1e-42 0 5"), RULE_ORDER);
    Call zeros = call_on("'dtype': 'float32', 'shape': [2], 'stable': true, 'storage': [0, '-0']");
    zeros.contract.unpromised = UNPROMISED_SUBNORMALS;
    assert_int_equal(sorted_as(zeros, "-0 0"), RULE_STABILITY);
}

static void a_gpu_is_held_against_its_cpu(void **state) {
    (void)state;
    Call gpu = call_on("'dtype': 'float32', 'shape': [4], 'storage': [2, 'nan', 0, '-0']"),
         cpu = gpu;
    gpu.contract.unpromised = UNPROMISED_NAN | UNPROMISED_NAN_END;
    gpu.on_cpu = cpu.image;
    write_words(&cpu, ARRAY_SORTED, 0, "0 -0 2 nan");
    assert_int_equal(sorted_as(gpu, "-0 0 2 nan"), RULE_NONE);
    assert_int_equal(sorted_as(gpu, "nan 0 -0 2"), RULE_DEVICE);
    assert_int_equal(sorted_as(gpu, "nan 0 2 2"), RULE_PERMUTATION);
}

static void a_rewritten_nan_keeps_its_place_in_an_order_by_bits(void **state) {
    (void)state;
    Call call = call_on(
        "'op': 'topk', 'k': 2, 'dtype': 'bfloat16', 'shape': [3], 'storage': [1, '-nan', 'nan']");
    call.contract =
        (Contract){.terms = SORTFUZZ_MAY_REWRITE_NAN, .by_bits_ops = BIT(SORTFUZZ_TOPK)};
    call.result.shape[0] = 2;
    write_words(&call, ARRAY_INDICES, 0, "1 0");
    assert_int_equal(sorted_as(call, "0x7fff 1"), RULE_NONE);
    write_words(&call, ARRAY_INDICES, 0, "2 0");
    assert_int_equal(sorted_as(call, "0x7fff 1"), RULE_ORDER);
}

static void a_selection_has_its_own_shape(void **state) {
    (void)state;
    Call call = call_on("'op': 'topk', 'k': 1, 'descending': true, 'dtype': 'int8', 'shape': [2, "
                        "2], 'storage': [1, 2, 4, 3]");
    write_words(&call, ARRAY_INDICES, 0, "1 0");
    assert_int_equal(sorted_as(call, "2 4"), RULE_SHAPE);
    call.result.shape[1] = 1;
    assert_int_equal(sorted_as(call, "2 4"), RULE_NONE);
    assert_int_equal(sorted_as(call, "2 4 1"), RULE_BOUNDS);
}

static void complex_keys_go_by_their_real_part_first(void **state) {
    (void)state;
    Call call = call_on(
        "'dtype': 'complex64', 'shape': [5], 'storage': ['nan+0j', '2-1j', '1+nanj', '(1+5j)', 1]");
    assert_int_equal(sorted_as(call, "1 1+5j 1+nanj 2-1j nan"), RULE_NONE);
    assert_int_equal(sorted_as(call, "1+5j 1 1+nanj 2-1j nan"), RULE_ORDER);
    assert_int_equal(sorted_as(call, "1 1+5j 1+nanj 2+1j nan"), RULE_PERMUTATION);
    assert_int_equal(sorted_as(call, "1 1+5j 2-1j 1+nanj nan"), RULE_ORDER);
    call.contract.nan_order = SORTFUZZ_NAN_LAST;
    assert_int_equal(sorted_as(call, "1 1+5j 2-1j 1+nanj nan"), RULE_NONE);
    assert_int_equal(sorted_as(call, "1 1+5j 2-1j nan 1+nanj"), RULE_ORDER);
}

static void a_topk_is_stable_only_where_that_is_promised(void **state) {
    (void)state;
    Call call = call_on("'op': 'topk', 'k': 1, 'descending': true, 'dtype': 'int8', 'shape': [2], "
                        "'storage': [4, 4]");
    call.result.shape[0] = 1;
    write_words(&call, ARRAY_INDICES, 0, "1");
    assert_int_equal(sorted_as(call, "4"), RULE_NONE);
    call.contract.stable_ops = BIT(SORTFUZZ_TOPK);
    assert_int_equal(sorted_as(call, "4"), RULE_STABILITY);
    call.c.descending = false;
    assert_int_equal(sorted_as(call, "4"), RULE_NONE);
    call.contract.terms = SORTFUZZ_ALWAYS_STABLE;
    assert_int_equal(sorted_as(call, "4"), RULE_STABILITY);
}

static void nan_may_be_left_open_by_one_call_alone(void **state) {
    (void)state;
    Call call =
        call_on("'op': 'partition', 'dtype': 'float32', 'shape': [2], 'storage': [1, 'nan']");
    call.contract.open_nan_ops = BIT(SORTFUZZ_TOPK);
    assert_int_equal(sorted_as(call, "nan 1"), RULE_ORDER);
    call.contract.open_nan_ops = BIT(SORTFUZZ_PARTITION);
    assert_int_equal(sorted_as(call, "nan 1"), RULE_NAN);
    assert_int_equal(sorted_as(call, "nan nan"), RULE_PERMUTATION);
}

static void a_wrong_partition_is_shown_at_its_extra_key_or_its_pivot(void **state) {
    (void)state;
    static const struct {
        const char *result;
        int64_t wrong;
    } partitions[] = {{"2 1 3 -0 4", 3}, {"0 1 2 4 4", 4}, {"3 0 1 2 4", 2}, {"0 3 2 1 4", 1}};
    Call call = call_on(
        "'op': 'partition', 'k': 2, 'dtype': 'float32', 'shape': [5], 'storage': [4, 3, 2, 1, 0]");
    for (size_t i = 0; i < COUNT_OF(partitions); i++) {
        Evidence evidence;
        write_words(&call, ARRAY_SORTED, 0, partitions[i].result);
        assert_int_not_equal(judged_showing(&call, &evidence), RULE_NONE);
        assert_int_equal(evidence.wrong, partitions[i].wrong);
    }
}

static void ties_are_free_unless_stability_is_promised(void **state) {
    (void)state;
    Call call = call_on(
        "'op': 'argsort', 'dtype': 'int8', 'shape': [3], 'storage': [5, 7, 5], 'descending': true");
    assert_int_equal(judged_with(call, ARRAY_INDICES, 0, "1 2 0"), RULE_NONE);
    assert_int_equal(judged_with(call, ARRAY_INDICES, 0, "1 0 0"), RULE_INDICES);
    assert_int_equal(judged_with(call, ARRAY_INDICES, 0, "1 0 3"), RULE_INDICES);
    call.contract.terms = SORTFUZZ_ALWAYS_STABLE;
    assert_int_equal(judged_with(call, ARRAY_INDICES, 0, "1 0 2"), RULE_NONE);
    assert_int_equal(judged_with(call, ARRAY_INDICES, 0, "1 2 0"), RULE_STABILITY);
    Call zeros = call_on("'dtype': 'float32', 'shape': [2], 'storage': [0, -0.0], 'stable': true");
    assert_int_equal(sorted_as(zeros, "0 -0"), RULE_NONE);
    assert_int_equal(sorted_as(zeros, "-0 0"), RULE_STABILITY);
    assert_int_equal(sorted_as(zeros, "0 0"), RULE_PERMUTATION);
}

static void nan_payloads_are_kept_unless_the_contract_frees_them(void **state) {
    (void)state;
    Call call = call_on("'dtype': 'float32', 'shape': [2], 'storage': ['0x7f800001', 1]");
    assert_int_equal(sorted_as(call, "1 nan"), RULE_PERMUTATION);
    call.contract.terms = SORTFUZZ_MAY_REWRITE_NAN;
    assert_int_equal(sorted_as(call, "1 nan"), RULE_NONE);
    assert_int_equal(sorted_as(call, "1 inf"), RULE_PERMUTATION);
}

static const char *detail_of(Call call, const char *words) {
    static Error detail;
    uint8_t before[IMAGE_SIZE];
    write_words(&call, ARRAY_SORTED, 0, words);
    image_fill(&call.c, &call.plan, before);
    check_outcome(&(Outcome){&call.c, &call.contract, &call.plan, before, call.image, &call.result,
                             NULL, false, false},
                  &detail, NULL);
    return detail.text;
}

static void a_rewritten_key_is_told_the_term_that_it_needs(void **state) {
    (void)state;
    Call call = call_on("'dtype': 'float32', 'shape': [3], 'storage': ['-nan', 1, -0.0]");
    assert_contains(detail_of(call, "0 1 -nan"), "declares SORTFUZZ_MAY_REWRITE_ZERO (");
    assert_contains(detail_of(call, "-0 1 nan"), "declares SORTFUZZ_MAY_REWRITE_NAN (");
    assert_contains(detail_of(call, "0 1 nan"), "_ZERO and SORTFUZZ_MAY_REWRITE_NAN");
    assert_string_equal(detail_of(call, "0 2 nan"), "a key is lost or changed");
}

static void a_zero_may_change_sign_only_by_its_term(void **state) {
    (void)state;
    Call call =
        call_on("'dtype': 'float32', 'shape': [3], 'stable': true, 'storage': [0, 1e-45, -0.0]");
    assert_int_equal(sorted_as(call, "0 0 1e-45"), RULE_PERMUTATION);
    call.contract.terms = SORTFUZZ_MAY_REWRITE_ZERO;
    assert_int_equal(sorted_as(call, "0 0 1e-45"), RULE_NONE);
    assert_int_equal(sorted_as(call, "-0 0 1e-45"), RULE_NONE);
    assert_int_equal(sorted_as(call, "0 0 0"), RULE_PERMUTATION);
    assert_int_equal(sorted_as(call, "0 1e-45 0"), RULE_ORDER);
    Call whole = call_on("'dtype': 'int8', 'shape': [1], 'storage': [-128]");
    whole.contract.terms = SORTFUZZ_MAY_REWRITE_ZERO;
    assert_int_equal(sorted_as(whole, "0"), RULE_PERMUTATION);
}

static void a_rewritten_zero_is_placed_by_its_index_or_value(void **state) {
    (void)state;
    static const struct {
        const char *op;
        Array sources;
    } ops[] = {{"both", ARRAY_INDICES}, {"pairs", ARRAY_SORTED_VALUES}};
    for (size_t i = 0; i < COUNT_OF(ops); i++) {
        Call call = call_on(path_of("'op': '%s', 'dtype': 'float32', 'shape': [3], 'stable': true, "
                                    "'storage': [0, -0.0, 1]",
                                    ops[i].op)
                                .text);
        write_words(&call, ARRAY_SORTED, 0, "0 0 1");
        assert_int_equal(judged_with(call, ops[i].sources, 0, "0 1 2"), RULE_PAIRING);
        call.contract.terms = SORTFUZZ_MAY_REWRITE_ZERO;
        assert_int_equal(judged_with(call, ops[i].sources, 0, "0 1 2"), RULE_NONE);
        assert_int_equal(judged_with(call, ops[i].sources, 0, "1 0 2"), RULE_STABILITY);
        assert_int_equal(judged_with(call, ops[i].sources, 0, "0 2 1"), RULE_PAIRING);
        call.contract.terms |= SORTFUZZ_NEGATIVE_ZERO_FIRST;
        assert_int_equal(judged_with(call, ops[i].sources, 0, "1 0 2"), RULE_NONE);
        assert_int_equal(judged_with(call, ops[i].sources, 0, "0 1 2"), RULE_ORDER);
    }
}

/* The ties come out reversed, so the reference's own answer does not decide these. */
static void with_no_index_a_rewritten_key_stands_for_one_that_belongs_there(void **state) {
    (void)state;
    Call zeros = call_on("'dtype': 'float16', 'shape': [4], 'bit_range': [0, 8], "
                         "'storage': [-0.0, '0x0101', '0x0201', 0]");
    zeros.contract.terms = SORTFUZZ_MAY_REWRITE_ZERO | SORTFUZZ_NEGATIVE_ZERO_FIRST;
    assert_int_equal(sorted_as(zeros, "-0 0x0201 0x0101 0"), RULE_NONE);
    assert_int_equal(sorted_as(zeros, "0 0 0x0201 0x0101"), RULE_ORDER);
    Call nans = call_on("'dtype': 'float32', 'shape': [3], 'storage': [0, -0.0, '-nan']");
    nans.contract =
        (Contract){.nan_order = SORTFUZZ_NAN_BY_BITS, .terms = SORTFUZZ_MAY_REWRITE_NAN};
    assert_int_equal(sorted_as(nans, "nan -0 0"), RULE_NONE);
    assert_int_equal(sorted_as(nans, "-0 0 nan"), RULE_ORDER);
}

static void a_bit_range_orders_by_those_bits_alone(void **state) {
    (void)state;
    Call call = call_on("'dtype': 'uint8', 'shape': [3], 'storage': [19, 34, 1], 'bit_range': [1, "
                        "4], 'stable': true");
    assert_int_equal(sorted_as(call, "1 19 34"), RULE_NONE);
    assert_int_equal(sorted_as(call, "1 34 19"), RULE_STABILITY);
    Call zero =
        call_on("'dtype': 'float16', 'shape': [2], 'storage': [0, '0x0001'], 'bit_range': [0, 8]");
    assert_int_equal(sorted_as(zero, "0x0001 0"), RULE_ORDER);
    zero.contract.terms = SORTFUZZ_EITHER_ZERO_BITS;
    assert_int_equal(sorted_as(zero, "0x0001 0"), RULE_NONE);
    assert_int_equal(sorted_as(zero, "0 0x0001"), RULE_NONE);
}

static void values_stay_with_their_keys_and_in_their_line(void **state) {
    (void)state;
    Call call = call_on(
        "'op': 'pairs', 'dtype': 'int8', 'shape': [2, 2], 'axis': 0, 'storage': [2, 3, 1, 4]");
    write_words(&call, ARRAY_SORTED, 0, "1 3 2 4");
    assert_int_equal(judged_with(call, ARRAY_SORTED_VALUES, 0, "2 1 0 3"), RULE_NONE);
    assert_int_equal(judged_with(call, ARRAY_SORTED_VALUES, 0, "0 1 2 3"), RULE_PAIRING);
    assert_int_equal(judged_with(call, ARRAY_SORTED_VALUES, 0, "3 1 0 2"), RULE_INDICES);
}

static void nothing_but_the_result_may_be_written(void **state) {
    (void)state;
    Call call = call_on("'dtype': 'int16', 'shape': [2], 'out_strides': [2], 'storage': [2, 1]");
    write_words(&call, ARRAY_SORTED, 0, "1 _ 2");
    assert_int_equal(judged(&call), RULE_NONE);
    for (int at = -1; at <= 3; at += 2)
        assert_int_equal(judged_with(call, ARRAY_SORTED, at, "0"), RULE_BOUNDS);
    assert_int_equal(judged_with(call, ARRAY_KEYS, 0, "1 2"), RULE_INPUT);
    assert_int_equal(judged_with(call, ARRAY_KEYS, 2, "0"), RULE_BOUNDS);
    Call gap = call_on("'dtype': 'int8', 'shape': [3], 'segments': [[1, 3]], 'storage': [9, 2, 1]");
    assert_int_equal(sorted_as(gap, "_ 1 2"), RULE_NONE);
    assert_int_equal(sorted_as(gap, "9 1 2"), RULE_BOUNDS);
    Call in_place = call_on(
        "'dtype': 'int8', 'shape': [2], 'strides': [-2], 'in_place': true, 'storage': [1, 9, 2]");
    assert_int_equal(judged_with(in_place, ARRAY_KEYS, -2, "2 9 1"), RULE_NONE);
    assert_int_equal(judged_with(in_place, ARRAY_KEYS, -2, "2 0 1"), RULE_BOUNDS);
}

static void a_double_buffer_is_read_by_its_selector(void **state) {
    (void)state;
    Call call = call_on("'dtype': 'int8', 'shape': [2], 'double_buffer': true, 'storage': [2, 1]");
    write_words(&call, ARRAY_KEYS, 0, "1 2");
    write_words(&call, ARRAY_SORTED, 0, "7 7");
    assert_int_equal(judged(&call), RULE_PERMUTATION);
    call.result.in_keys = 1;
    assert_int_equal(judged(&call), RULE_NONE);
}

static void the_form_of_the_result_is_checked(void **state) {
    (void)state;
    Call call = call_on("'dtype': 'int8', 'shape': [0, 3]");
    call.result.shape[1] = 0;
    assert_int_equal(judged(&call), RULE_SHAPE);
    call.result.dtype = SORTFUZZ_INT64;
    assert_int_equal(judged(&call), RULE_DTYPE);
    Call scalar = call_on("'dtype': 'int8', 'shape': [], 'axis': 0, 'storage': [4]");
    assert_int_equal(sorted_as(scalar, "4"), RULE_NONE);
    scalar.c.axis = 1;
    assert_int_equal(sorted_as(scalar, "4"), RULE_AXIS);
    Call past = call_on("'op': 'partition', 'dtype': 'int8', 'shape': [1], 'k_past_end': 2");
    assert_int_equal(case_given_k(&past.c), 2);
    assert_int_equal(judged(&past), RULE_K);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_must_be_an_ordered_permutation),
        cmocka_unit_test(the_real_bugs_have_their_right_values),
        cmocka_unit_test(what_is_not_promised_diverges_and_excuses_nothing_else),
        cmocka_unit_test(a_gpu_is_held_against_its_cpu),
        cmocka_unit_test(a_rewritten_nan_keeps_its_place_in_an_order_by_bits),
        cmocka_unit_test(a_selection_has_its_own_shape),
        cmocka_unit_test(complex_keys_go_by_their_real_part_first),
        cmocka_unit_test(a_topk_is_stable_only_where_that_is_promised),
        cmocka_unit_test(nan_may_be_left_open_by_one_call_alone),
        cmocka_unit_test(a_wrong_partition_is_shown_at_its_extra_key_or_its_pivot),
        cmocka_unit_test(ties_are_free_unless_stability_is_promised),
        cmocka_unit_test(nan_payloads_are_kept_unless_the_contract_frees_them),
        cmocka_unit_test(a_rewritten_key_is_told_the_term_that_it_needs),
        cmocka_unit_test(a_zero_may_change_sign_only_by_its_term),
        cmocka_unit_test(a_rewritten_zero_is_placed_by_its_index_or_value),
        cmocka_unit_test(with_no_index_a_rewritten_key_stands_for_one_that_belongs_there),
        cmocka_unit_test(a_bit_range_orders_by_those_bits_alone),
        cmocka_unit_test(values_stay_with_their_keys_and_in_their_line),
        cmocka_unit_test(nothing_but_the_result_may_be_written),
        cmocka_unit_test(a_double_buffer_is_read_by_its_selector),
        cmocka_unit_test(the_form_of_the_result_is_checked),
    };
    return run_group(tests);
}

/* A finding opens with what was called, what came back, and what should have. */
#include "tests/unit/call.h"

#include "harness/case/input.h"
#include "harness/report/describe.h"

static void assert_told(const Call *call, const char *called, const char *got,
                        const char *expected) {
    uint8_t before[IMAGE_SIZE];
    Error detail;
    Evidence evidence = {0};
    image_fill(&call->c, &call->plan, before);
    Rule rule = check_outcome(&(Outcome){&call->c, &call->contract, &call->plan, before,
                                         call->image, &call->result, NULL, false, false},
                              &detail, &evidence);
    Verdict verdict = {.kind = kind_of_rule(rule), .rule = rule};
    SET_TEXT(verdict.detail, "%s", detail.text);
    Finding finding = {0};
    signatures_add(&finding.signatures, signature_of(&verdict));
    bytes_list_add(&finding.inputs, input_of(&call->c));
    finding_quote(&finding, &verdict, &evidence);
    FileDraft draft;
    describe_finding(file_draft(&draft), &finding, "", 0);
    fclose(draft.out);
    assert_string_equal(
        draft.text,
        path_of("called    %s\ngot       %s\nexpected  %s\n", called, got, expected).text);
    free(draft.text);
    bytes_list_free(&finding.inputs);
}

static void a_wrong_order_shows_nan_and_negative_zero(void **state) {
    (void)state;
    Call call = call_on("'dtype': 'float32', 'shape': [3], 'storage': [1, '0x7fc00001', -0.0]");
    write_words(&call, ARRAY_SORTED, 0, "-0 0x7fc00001 1");
    assert_told(&call, "sort of float32, shape [3], keys [1, nan(0x7fc00001), -0.0]",
                "[-0.0, nan(0x7fc00001), 1]; the result is out of order at index 1",
                "[-0.0, 1, nan(0x7fc00001)]");
}

static void poison_is_shown_in_words(void **state) {
    (void)state;
    Call call = call_on("'dtype': 'int32', 'shape': [2, 2], 'storage': [2, 1, 4, 3]");
    const char *called = "sort of int32, shape [2, 2], keys [2, 1, 4, 3], axis -1";
    write_words(&call, ARRAY_SORTED, 0, "1 2 3");
    assert_told(&call, called,
                "[3, never written]; the result was never written at index 1 of row 1", "[3, 4]");
    write_words(&call, ARRAY_SORTED, 0, "1 2 0xa1a1a1a1 3");
    assert_told(&call, called,
                "[read out of bounds, 3]; a key is lost or changed at index 0 of row 1", "[3, 4]");
}

static void a_key_that_equals_the_poison_is_a_number(void **state) {
    (void)state;
    Call call = call_on("'dtype': 'int8', 'shape': [2], 'storage': [1, -87]");
    write_words(&call, ARRAY_SORTED, 0, "1 _");
    assert_told(&call, "sort of int8, shape [2], keys [1, -87]",
                "[1, -87]; the result is out of order at index 0", "[-87, 1]");
}

static void a_long_row_is_shown_around_its_fault(void **state) {
    (void)state;
    Call call = call_on("'dtype': 'int8', 'shape': [20], 'recipe': {'pattern': 'ascending'}");
    write_words(&call, ARRAY_SORTED, 0, "0 1 2 3 4 5 6 7 8 9 11 10 12 13 14 15 16 17 18 19");
    assert_told(&call, "sort of int8, shape [20]",
                "from index 8: [8, 9, 11, 10, 12, ...]; the result is out of order at index 10",
                "from index 8: [8, 9, 10, 11, 12, ...]");
}

static void a_wrong_index_says_how_it_is_wrong(void **state) {
    (void)state;
    static const char *const slips[][2] = {
        {"1 1", "indices [1, 1]; the indices have a repeat at index 1"},
        {"1 2", "indices [1, 2]; the indices are out of range at index 1"},
        {"1 _", "indices [1, never written]; the indices were never written at index 1"}};
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        Call call = call_on("'op': 'argsort', 'dtype': 'int8', 'shape': [2], 'storage': [6, 5]");
        write_words(&call, ARRAY_INDICES, 0, slips[i][0]);
        assert_told(&call, "argsort of int8, shape [2], keys [6, 5]", slips[i][1],
                    "indices [1, 0]");
    }
}

static void a_topk_names_the_key_that_it_leaves_out(void **state) {
    (void)state;
    Call call = call_on("'op': 'topk', 'k': 2, 'descending': true, 'dtype': 'int8', 'shape': [3], "
                        "'storage': [5, 7, 6]");
    call.result.shape[0] = 2;
    write_words(&call, ARRAY_SORTED, 0, "6 5");
    write_words(&call, ARRAY_INDICES, 0, "2 0");
    assert_told(&call, "descending topk of int8, shape [3], keys [5, 7, 6], k 2",
                "[6, 5] with indices [2, 0]; it leaves out 7 at index 1, and takes 5 at index 0",
                "[7, 6] with indices [1, 2]");
}

static void a_stray_write_is_placed(void **state) {
    (void)state;
    Call call = call_on("'dtype': 'int8', 'shape': [2], 'storage': [2, 1]");
    write_words(&call, ARRAY_SORTED, 0, "1 2 0");
    assert_told(&call, "sort of int8, shape [2], keys [2, 1]",
                "a write to element 2 of the buffer `sorted`, which is past its end",
                "no write outside the result");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_order_shows_nan_and_negative_zero),
        cmocka_unit_test(poison_is_shown_in_words),
        cmocka_unit_test(a_key_that_equals_the_poison_is_a_number),
        cmocka_unit_test(a_long_row_is_shown_around_its_fault),
        cmocka_unit_test(a_wrong_index_says_how_it_is_wrong),
        cmocka_unit_test(a_topk_names_the_key_that_it_leaves_out),
        cmocka_unit_test(a_stray_write_is_placed),
    };
    return run_group(tests);
}

/* The edits that triage makes to a case. */
#include "tests/support.h"

#include "harness/case/property.h"
#include "harness/case/vary.h"
#include "harness/reduce/many_lines.h"

static void a_line_is_taken_out_of_any_layout(void **state) {
    (void)state;
    Case c =
        case_from("{'dtype': 'int8', 'shape': [3, 2], 'strides': [-2, 1], 'axis': 0, 'offset': "
                  "5, 'op': 'topk', 'k': 2, 'storage': [0, 1, 2, 3, 4, 5, 6]}");
    LineWalk walk = lines_from(&c, 1);
    assert_true(lines_next(&walk));
    Variant variant = variant_of(&c);
    Error error;
    assert_true(variant_take_line(&variant, walk.line) && case_validate(&variant.c, &error));
    assert_true(variant.c.k == 2 && case_features(&variant.c) == 0);
    assert_int_equal(case_storage_count(&variant.c), 3);
    assert_memory_equal(variant.c.storage, ((uint8_t[]){6, 4, 2}), 3);
    variant_free(&variant);
}

static void a_line_longer_than_its_storage_stays(void **state) {
    (void)state;
    Case c = case_from("{'dtype': 'int8', 'shape': [9], 'strides': [0]}");
    Variant variant = variant_of(&c);
    assert_false(variant_take_line(&variant, lines_longest(&c)));
}

static void a_row_that_starts_later_keeps_its_keys(void **state) {
    (void)state;
    Case c = case_from(
        "{'dtype': 'int8', 'shape': [2, 2], 'op': 'topk', 'k': 1, 'storage': [1, 2, 3, 4]}");
    Variant variant = variant_of(&c);
    assert_true(vary_row_ranges(&variant, ROWS_START_LATE));
    assert_true(variant.c.ranges[0].start == 1 && case_length(&variant.c) == 3);
    assert_memory_equal(variant.c.storage + 1, c.storage, 2);
    assert_memory_equal(variant.c.storage + 4, c.storage + 2, 2);
    variant_free(&variant);
}

static void nans_that_change_their_sign_stay_apart(void **state) {
    (void)state;
    Case c = case_from("{'dtype': 'complex64', 'shape': [2], 'storage': ['0xffbfffecffbfffec', "
                       "'0xffbfffedffbfffed']}");
    Variant variant = variant_of(&c);
    assert_true(variant_swap_class(&variant, KEY_NEGATIVE_NAN, KEY_NAN));
    assert_int_equal(property_of(&variant.c, PROPERTY_KEYS), BIT(KEY_NAN));
    assert_memory_not_equal(variant.c.storage, variant.c.storage + 8, 8);
    variant_free(&variant);
}

static void a_nan_in_the_imaginary_part_changes_its_sign_there(void **state) {
    (void)state;
    Case c = case_from("{'dtype': 'complex64', 'shape': [2], 'storage': ['nan+2j', '3+nanj']}");
    Case negated =
        case_from("{'dtype': 'complex64', 'shape': [2], 'storage': ['-nan+2j', '3-nanj']}");
    Variant variant = variant_of(&c);
    assert_true(variant_swap_class(&variant, KEY_NAN, KEY_NEGATIVE_NAN));
    assert_memory_equal(variant.c.storage, negated.storage, 16);
    variant_free(&variant);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_line_is_taken_out_of_any_layout),
        cmocka_unit_test(a_line_longer_than_its_storage_stays),
        cmocka_unit_test(a_row_that_starts_later_keeps_its_keys),
        cmocka_unit_test(nans_that_change_their_sign_stay_apart),
        cmocka_unit_test(a_nan_in_the_imaginary_part_changes_its_sign_there),
    };
    return run_group(tests);
}

/* What a target may declare. */
#include "tests/support.h"

static int32_t sort(sortfuzz_call *call) {
    (void)call;
    return SORTFUZZ_OK;
}

static void a_bit_that_would_never_be_tested_is_refused(void **state) {
    (void)state;
    sortfuzz_target target = {.dtypes = 1, .ops = 1, .value_sizes = 4, .sort = sort};
    const struct {
        uint32_t *field, bit;
        const char *name;
    } extras[] = {{&target.dtypes, BIT(DTYPE_COUNT), "`dtypes`"},
                  {&target.ops, BIT(OP_COUNT), "`ops`"},
                  {&target.accepts, SORTFUZZ_SHORT_ROWS << 1, "`accepts`"},
                  {&target.needs, FEATURE_ALTERNATE, "`needs`"},
                  {&target.value_sizes, 16, "`value_sizes`"},
                  {&target.contract.terms, SORTFUZZ_MAY_REWRITE_ZERO << 1, "contract"}};
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        Profile profile;
        Error error;
        assert_true(profile_of(&target, &profile, &error));
        *extras[i].field ^= extras[i].bit;
        assert_false(profile_of(&target, &profile, &error));
        assert_contains(error.text, extras[i].name);
        *extras[i].field ^= extras[i].bit;
    }
}

static void a_feature_that_none_of_its_ops_has_is_refused(void **state) {
    (void)state;
    const struct {
        uint32_t feature;
        int lacking_op, having_op;
        const char *name;
    } rows[] = {{SORTFUZZ_STABLE, SORTFUZZ_TOPK, SORTFUZZ_SORT, "SORTFUZZ_ALWAYS_STABLE"},
                {SORTFUZZ_SEGMENTS, SORTFUZZ_TOPK, SORTFUZZ_PAIRS, "SORTFUZZ_SEGMENTS"},
                {SORTFUZZ_DESCENDING, SORTFUZZ_KTHVALUE, SORTFUZZ_TOPK, "SORTFUZZ_DESCENDING"},
                {SORTFUZZ_BIT_RANGE, SORTFUZZ_PARTITION, SORTFUZZ_SORT, "SORTFUZZ_BIT_RANGE"},
                {SORTFUZZ_IN_PLACE, SORTFUZZ_TOPK, SORTFUZZ_PARTITION, "SORTFUZZ_IN_PLACE"},
                {SORTFUZZ_DOUBLE_BUFFER, SORTFUZZ_TOPK, SORTFUZZ_ARGSORT, "_DOUBLE_BUFFER"},
                {SORTFUZZ_ROW_STARTS, SORTFUZZ_SORT, SORTFUZZ_TOPK_UNSORTED, "_ROW_STARTS"},
                {SORTFUZZ_BAD_K, SORTFUZZ_SORT, SORTFUZZ_KTHVALUE, "SORTFUZZ_BAD_K"}};
    for (size_t i = 0; i < COUNT_OF(rows) * 2; i++) {
        sortfuzz_target target = {.dtypes = 1, .ops = BIT(rows[i / 2].lacking_op), .sort = sort};
        *(i % 2 ? &target.needs : &target.accepts) = rows[i / 2].feature;
        Profile profile;
        Error error;
        assert_false(profile_of(&target, &profile, &error));
        assert_contains(error.text, rows[i / 2].name);
        target.ops |= BIT(rows[i / 2].having_op);
        assert_true(profile_of(&target, &profile, &error));
    }
}

static void a_complement_means_all_the_rest(void **state) {
    (void)state;
    sortfuzz_target target = {
        .dtypes = ~0U, .ops = ~0U, .accepts = ~(uint32_t)SORTFUZZ_NAN, .sort = sort};
    Profile profile;
    Error error;
    assert_true(profile_of(&target, &profile, &error));
    assert_int_equal(profile.ops, SORTFUZZ_ALL_OPS);
    assert_int_equal(profile.accepts, SORTFUZZ_ALL_FEATURES - SORTFUZZ_NAN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bit_that_would_never_be_tested_is_refused),
        cmocka_unit_test(a_feature_that_none_of_its_ops_has_is_refused),
        cmocka_unit_test(a_complement_means_all_the_rest)};
    return run_group(tests);
}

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
        cmocka_unit_test(a_complement_means_all_the_rest)};
    return run_group(tests);
}

/* The sizes that a target is found to take are those that it takes. */
#include "tests/support.h"

#include "harness/generate/size_probe.h"

static bool takes(void *limits, const Case *c) {
    return c->descending && !profile_refused_sizes(limits, c);
}

static void assert_found(int op, Sizes length, Sizes lines, Sizes k) {
    Profile profile = any_profile(), limits = {.sizes = {length, lines, k}};
    Sizes found[SIZES_COUNT];
    assert_true(
        size_probe_run(&(SizeProbe){&profile, op, SORTFUZZ_FLOAT32, takes, &limits}, found));
    for (Dimension dimension = 0; dimension < SIZES_COUNT; dimension++)
        assert_memory_equal(&found[dimension], &limits.sizes[dimension], sizeof *found);
}

static void each_kind_of_limit_is_found(void **state) {
    (void)state;
    const Sizes any = {0};
    assert_found(SORTFUZZ_SORT, any, any, any);
    assert_found(SORTFUZZ_TOPK, any, any, any);
    assert_found(SORTFUZZ_SORT, (Sizes){.min = 1024, .power_of_two = 1}, any, any);
    assert_found(SORTFUZZ_SORT, (Sizes){.min = 96, .max = 4000, .multiple_of = 32},
                 (Sizes){.max = 6}, any);
    assert_found(SORTFUZZ_TOPK, (Sizes){.min = 16385}, (Sizes){.min = 33},
                 (Sizes){.value_count = 2, .values = {512, 2048}});
    assert_found(SORTFUZZ_TOPK, any, (Sizes){.multiple_of = 4}, (Sizes){.max = 50});
    assert_found(SORTFUZZ_TOPK, (Sizes){.value_count = 1, .values = {256}}, any,
                 (Sizes){.value_count = 1, .values = {8}});
}

static void a_target_that_takes_nothing_has_no_sizes(void **state) {
    (void)state;
    Profile profile = any_profile(), limits = {.sizes = {{.min = MAX_EXTENT}}};
    Sizes found[SIZES_COUNT];
    assert_false(size_probe_run(
        &(SizeProbe){&profile, SORTFUZZ_TOPK, SORTFUZZ_INT32, takes, &limits}, found));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_kind_of_limit_is_found),
                                       cmocka_unit_test(a_target_that_takes_nothing_has_no_sizes)};
    return run_group(tests);
}

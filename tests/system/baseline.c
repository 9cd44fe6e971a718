/* The Hypothesis test that bench/planted compares us with. It has its own copy of target.h. */
#include "tests/support.h"

#define PYTHON "$TREE/lint/bin/python"
#define BASELINE PYTHON " $SOURCE/bench/baseline/run.py --no-coverage $LIB/no-coverage.so --seed 1 "

static void it_finds_a_bug_and_passes_a_right_sort(void **state) {
    (void)state;
    assert_status(0, BASELINE "--time 100 --hang 100 $LIB/targets/planted/planted.empty-axis.so");
    assert_contains(printed(), "Floating point exception");
    assert_status(0, BASELINE "--time 1 --hang 100 $LIB/targets/tensor.cpu.so");
    assert_contains(printed(), "\"found\": false");
}

static void a_baseline_that_cannot_run_fails_the_benchmark(void **state) {
    (void)state;
    assert_status(3, "PYTHON=false $SOURCE/bench/planted -m hypothesis -s 1 planted.negate");
    assert_contains(printed(), "no summary");
}

int main(void) {
    const struct CMUnitTest tests[] = {FOLDER_TEST(it_finds_a_bug_and_passes_a_right_sort),
                                       FOLDER_TEST(a_baseline_that_cannot_run_fails_the_benchmark)};
    return tools_are_here(PYTHON " -c 'import hypothesis'") ? run_group(tests) : SKIPPED;
}

/* Both engines, through the lanes and as plain binaries. */
#include "tests/support.h"

static const char *const ENGINES[] = {"libfuzzer", "afl"};

static void each_engine_finds_the_founding_faults(void **state) {
    (void)state;
    static const char *const bugs[][2] = {{"zero-stride", "arithmetic-fault"},
                                          {"empty-radix", "arithmetic-fault"},
                                          {"over-read", "memory-fault"}};
    for (size_t i = 0; i < COUNT_OF(bugs) * 2; i++) {
        assert_status(1,
                      "rm -rf out && sortfuzz run planted.%s --engine %s --corpus empty --seed 1 "
                      "--first --out out",
                      bugs[i / 2][0], ENGINES[i % 2]);
        assert_string_equal(json_text(summary_entry("findings", 0), "kind"), bugs[i / 2][1]);
        assert_status(
            1,
            "mv %s/input saved && rm -r out && sortfuzz replay saved --target planted.%s --out out",
            finding_folder().text, bugs[i / 2][0]);
        assert_string_equal(json_text(summary_entry("findings", 0), "kind"), bugs[i / 2][1]);
    }
}

static void correct_and_legal_sorts_stay_clean(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(ENGINES); i++) {
        int runs = i ? 2000 : 10000;
        assert_status(0,
                      "sortfuzz run 'cpu.*' tensor.cpu 'legal.*' --engine %s --runs %d --seed 1 "
                      "--strict --out out",
                      ENGINES[i], runs);
        assert_true(summary_length("targets") >= 4 + 6);
        for (size_t k = 0; k < summary_length("targets"); k++)
            assert_true(json_int(summary_entry("targets", k), "checked") > runs * 9 / 10);
    }
}

/* Writes bin/afl-fuzz, which runs `first` and then the real one. Its $2 is the input folder. */
static void wrap_afl_fuzz(const char *first) {
    assert_status(0,
                  "mkdir bin && cat >bin/afl-fuzz <<END && chmod +x bin/afl-fuzz\n"
                  "#!/bin/sh\n"
                  "%s && exec $(command -v afl-fuzz) \"\\$@\"\n"
                  "END",
                  first);
}

/* Each afl-fuzz here leaves a folder in its inputs, which fails if another has done so. */
static void many_afl_lanes_start_undisturbed(void **state) {
    (void)state;
    wrap_afl_fuzz("mkdir \"\\$2/taken\"");
    assert_status(0,
                  "PATH=$PWD/bin:$PATH sortfuzz run cpu.qsort --engine afl --jobs 16 --runs 2000 "
                  "--out out");
    assert_int_equal(json_int(summary_entry("targets", 0), "checked"), 2000);
    assert_int_equal(json_int(summary_entry("targets", 0), "restarts"), 0);
}

static void a_dead_engine_is_quoted_as_plain_text(void **state) {
    (void)state;
    wrap_afl_fuzz("rm \"\\$2\"/*");
    assert_status(3, "PATH=$PWD/bin:$PATH sortfuzz run cpu.qsort --engine afl --jobs 1 --out out");
    assert_non_null(strstr(printed(), "PROGRAM ABORT : No usable test cases"));
    assert_null(strchr(printed(), '?'));
}

static void one_lane_and_a_seed_repeat_a_run(void **state) {
    (void)state;
    assert_status(0, "for out in a b; do sortfuzz run tensor.cpu --jobs 1 --seed 5 --runs 3000 "
                     "--out $out || exit; done; diff -r a/corpus b/corpus");
    assert_status(0, "test $(ls a/corpus/tensor.cpu | wc -l) -gt 50 && sortfuzz replay a/corpus "
                     "--target tensor.cpu");
}

static void the_next_run_starts_from_the_corpus(void **state) {
    (void)state;
    assert_status(0, "sortfuzz run tensor.cpu --jobs 1 --runs 10000 --corpus empty --out out");
    int64_t coverage = json_int(summary_entry("targets", 0), "coverage");
    assert_status(0, "sortfuzz run tensor.cpu --jobs 1 --runs $(ls out/corpus/tensor.cpu | wc -l) "
                     "--corpus empty --out out");
    assert_true(json_int(summary_entry("targets", 0), "coverage") >= coverage);
}

static void the_plain_libfuzzer_binary_works_alone(void **state) {
    (void)state;
    assert_status(0, "mkdir corpus && $LIB/plain/cpu.qsort-libfuzzer -runs=3000 -seed=1 corpus && "
                     "sortfuzz replay corpus --target cpu.qsort");
    assert_int_not_equal(shell("$LIB/plain/planted.zero-stride-libfuzzer -runs=1000000 -seed=1"),
                         0);
    assert_status(0, "sortfuzz shrink crash-* --target planted.zero-stride");
    assert_contains(printed(), "\"shape\": [ 1 ]");
    assert_contains(printed(), "needs a stride of 0 and a stable sort");
}

static void the_plain_afl_binary_works_with_afl_fuzz(void **state) {
    (void)state;
    assert_status(0,
                  "mkdir in && sortfuzz show $SOURCE/corpus/special-floats.json --as input >in/a &&"
                  " AFL_CUSTOM_MUTATOR_LIBRARY=$LIB/afl-mutator.so AFL_CUSTOM_MUTATOR_ONLY=1 "
                  "AFL_DISABLE_TRIM=1"
                  " SORTFUZZ_TARGET=$LIB/targets/planted/planted.zero-stride.so "
                  "AFL_BENCH_UNTIL_CRASH=1 AFL_NO_UI=1"
                  " AFL_NO_AFFINITY=1 AFL_SKIP_CPUFREQ=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1"
                  " afl-fuzz -i in -o afl -t 10000 -V 60 -- $LIB/plain/planted.zero-stride-afl");
    assert_status(0, "sortfuzz shrink \"$(ls afl/default/crashes/id* | head -n 1)\" --target "
                     "planted.zero-stride");
    assert_contains(printed(), "needs a stride of 0 and a stable sort");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(each_engine_finds_the_founding_faults),
        FOLDER_TEST(correct_and_legal_sorts_stay_clean),
        FOLDER_TEST(many_afl_lanes_start_undisturbed),
        FOLDER_TEST(a_dead_engine_is_quoted_as_plain_text),
        FOLDER_TEST(one_lane_and_a_seed_repeat_a_run),
        FOLDER_TEST(the_next_run_starts_from_the_corpus),
        FOLDER_TEST(the_plain_libfuzzer_binary_works_alone),
        FOLDER_TEST(the_plain_afl_binary_works_with_afl_fuzz),
    };
    return run_group(tests);
}

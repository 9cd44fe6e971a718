/* Delays, and large cases, on a GPU. An argument picks tests by a glob. */
#include "tests/support.h"

#define QUICK "--corpus empty --known empty --seed 1 --out out"

static const char *finding_text(const char *key) {
    assert_int_equal(summary_length("findings"), 1);
    return json_text(summary_entry("findings", 0), key);
}

static void assert_race_is_found(const char *bug, const char *file) {
    assert_status(1, "sortfuzz run planted.%s.cuda --first --time 10 " QUICK, bug);
    puts(printed());
    assert_contains(finding_text("race"), "it shows with a delay before the ");
    assert_contains(finding_text("race"), file);
    assert_null(strstr(finding_text("trigger"), "key of"));
    assert_status(1,
                  "cd %s && LD_LIBRARY_PATH=$LIB bash -c \"$(grep -m 1 'o repro &&' report.md)\"",
                  finding_folder().text);
    assert_contains(printed(), "FAIL: ");
}

static void a_race_between_warps_has_its_lines_and_can_be_known(void **state) {
    (void)state;
    assert_race_is_found("warp-barrier", "item.h:");
    assert_contains(finding_text("race"), "racecheck sees it between ");
    assert_status(0, "mv out/crashes . && sortfuzz replay crashes --out out");
    assert_string_equal(finding_text("status"), "known");
}

static void a_race_within_a_warp_needs_delays(void **state) {
    (void)state;
    assert_race_is_found("warp-race", "item.h:");
    assert_contains(finding_text("trigger"), stress_words(STRESS_DELAYS));
}

static void a_race_that_racecheck_misses_has_its_line(void **state) {
    (void)state;
    assert_race_is_found("topk-race", "select.h:");
}

static void a_steady_bug_is_not_blamed_on_delays(void **state) {
    (void)state;
    assert_status(1, "sortfuzz run planted.zero-share.cuda --first --stress delays " QUICK);
    assert_null(strstr(finding_text("trigger"), "delays"));
    assert_string_equal(finding_text("race"), "");
}

static void right_kernels_pass_under_delays(void **state) {
    (void)state;
    assert_status(0, "sortfuzz run tensor.cuda topk.cuda cub.radix 'cub.segmented*' --runs 30000 "
                     "--stress delays --strict " QUICK);
    assert_int_equal(summary_length("kernel_coverage"), summary_length("targets"));
}

static void a_bug_that_needs_millions_of_equal_keys_is_found(void **state) {
    (void)state;
    assert_status(1, "sortfuzz run $ODD/wraps.so --time 60 --first " QUICK);
    puts(printed());
    assert_true(finding_elements() > 1 << 21);
}

int main(int argc, char **argv) {
    if (!gpu_is_here() || !tools_are_here("type nvcc compute-sanitizer && ls $LIB/cuda.so"))
        return SKIPPED;

    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_race_between_warps_has_its_lines_and_can_be_known),
        FOLDER_TEST(a_race_within_a_warp_needs_delays),
        FOLDER_TEST(a_race_that_racecheck_misses_has_its_line),
        FOLDER_TEST(a_steady_bug_is_not_blamed_on_delays),
        FOLDER_TEST(right_kernels_pass_under_delays),
        FOLDER_TEST(a_bug_that_needs_millions_of_equal_keys_is_found),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return run_group(tests);
}

/* Marks, the divisor check and compute-sanitizer, on a GPU. An argument picks tests by a glob. */
#include "tests/support.h"

#define QUICK "--corpus empty --known empty --seed 1 --stress none --out out"
#define CASES "$SOURCE/targets/planted/cases/kernels"
/* The command that a finding's report gives for its reproducer. */
#define REPRODUCE "cd %s && LD_LIBRARY_PATH=$LIB bash -c \"$(grep -m 1 'o repro &&' report.md)\""

static const char *finding_text(const char *key) {
    assert_int_equal(summary_length("findings"), 1);
    return json_text(summary_entry("findings", 0), key);
}

/* nvcc moves several of these divisions above their guards. */
static void guarded_divisions_pass_and_an_unreached_change_is_listed(void **state) {
    (void)state;
    assert_status(
        0, "cp $SOURCE/tests/targets/divides.cu . && grep -v 'never reached\\|sorted.place' "
           "divides.cu | diff -u - divides.cu | SORTFUZZ_CACHE=cache sortfuzz run divides.cu "
           "--cflags=-DGUARDED --diff - --jobs 1 --runs 500 " QUICK);
    assert_contains(printed(), "1 of 2 changed kernel lines reached");
    assert_int_equal(
        json_length(json_object_object_get(summary_entry("kernel_coverage", 0), "unreached")), 1);
}

static void a_division_by_zero_is_found_behind_a_right_answer(void **state) {
    (void)state;
    assert_status(0, "sortfuzz run planted.zero-share.cuda --no-marks --runs 20000 " QUICK);
    assert_status(1, "rm -r out && sortfuzz run planted.zero-share.cuda --first " QUICK);
    assert_string_equal(finding_text("kind"), "arithmetic-fault");
    assert_string_equal(finding_text("where"), "sort_medium (divisor check)");
    assert_contains(finding_text("detail"), "divided by zero at sort.cu:");
    assert_int_equal(finding_elements(), 33);
    assert_status(1, REPRODUCE, finding_folder().text);
    assert_contains(printed(), "FAIL: ");
}

/* The case passes by itself, and under the other three. */
static void only_one_tool_finds(const char *bug, const char *where, const char *detail) {
    assert_status(1,
                  "sortfuzz replay " CASES "/%s.json --target planted.%s.cuda --sanitize --time 6 "
                  "--out out",
                  bug, bug);
    assert_string_equal(finding_text("where"), where);
    assert_contains(finding_text("detail"), detail);
    assert_int_equal(summary_length("sanitized"), 4);
    assert_status(1, REPRODUCE, finding_folder().text);
    assert_contains(printed(), "SUMMARY: ");
}

static void memcheck_finds_a_bug_that_is_then_known_and_fixed(void **state) {
    (void)state;
    only_one_tool_finds("shared-over-read", "sort_short (memcheck)", "__shared__ read");
    assert_status(0, "mv out/crashes . && sortfuzz replay crashes --time 1 --out out");
    assert_string_equal(finding_text("status"), "known");
    assert_status(0, "cp $LIB/targets/tensor.cuda.so planted.shared-over-read.cuda.so && sortfuzz "
                     "replay crashes --target ./*.so --mark-fixed --out out");
    assert_contains(printed(), "is marked as fixed");
    assert_status(1, "sortfuzz replay crashes --time 1 --out out");
    assert_string_equal(finding_text("status"), "regressed");
}

static void racecheck_finds_its_bug(void **state) {
    (void)state;
    only_one_tool_finds("warp-race", "exchange (racecheck)", "at item.h:");
}

static void initcheck_finds_its_bug(void **state) {
    (void)state;
    only_one_tool_finds("stale-scratch", "sort_tiles (initcheck)", "at sort.cu:");
}

static void synccheck_finds_its_bug(void **state) {
    (void)state;
    only_one_tool_finds("split-barrier", "sort_medium (synccheck)", "in pad_by_warp at sort.cu:");
}

static void the_tensor_sort_is_covered_and_clean_under_every_tool(void **state) {
    (void)state;
    assert_status(0, "sortfuzz run tensor.cuda --sanitize --runs 20000 " QUICK);
    json_object *coverage = summary_entry("kernel_coverage", 0);
    assert_true(json_int(coverage, "reached") * 100 >= json_int(coverage, "lines") * 95);
    for (size_t tool = 0; tool < 4; tool++)
        assert_true(json_int(summary_entry("sanitized", tool), "checked") > 50);
}

int main(int argc, char **argv) {
    if (!gpu_is_here() || !tools_are_here("type nvcc compute-sanitizer && ls $LIB/cuda.so"))
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(guarded_divisions_pass_and_an_unreached_change_is_listed),
        FOLDER_TEST(a_division_by_zero_is_found_behind_a_right_answer),
        FOLDER_TEST(memcheck_finds_a_bug_that_is_then_known_and_fixed),
        FOLDER_TEST(racecheck_finds_its_bug),
        FOLDER_TEST(initcheck_finds_its_bug),
        FOLDER_TEST(synccheck_finds_its_bug),
        FOLDER_TEST(the_tensor_sort_is_covered_and_clean_under_every_tool),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return run_group(tests);
}

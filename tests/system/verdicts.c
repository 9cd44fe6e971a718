/* No broken or untested sort exits 0, and no right one is kept from it. */
#include "tests/support.h"

#define SORT "$SOURCE/tests/targets/dialled.c"
#define QUICK " --corpus empty --seed 1 --jobs 2 --out out"
/* NEW reads its own dials. */
#define COMPARE                                                                                    \
    "sortfuzz compare " SORT " " SORT " --new-cflags -DPREFIX=\\\\\\\"NEW_\\\\\\\"" QUICK

static const char *finding_text(const char *key) {
    return json_text(summary_entry("findings", 0), key);
}

static void a_pass_says_what_it_covered_and_never_tried(void **state) {
    (void)state;
    assert_status(0, "MAX_COUNT=2000 DECLINES=0 DECLINES_TO=0 sortfuzz run " SORT
                     " --runs 3000" QUICK);
    assert_contains(printed(), "Covered sort of int32, up to ");
    assert_contains(printed(), "Never tried: more elements (its max_count is 2000); argsort");
    assert_status(0,
                  "grep '\"label\": \"passed\"' out/summary.json && sortfuzz report out --out r && "
                  "grep 'max_count is 2000' r/report.md");
}

static void a_sort_that_declines_what_it_declares_is_untested(void **state) {
    (void)state;
    assert_status(3, "DECLINES=2 sortfuzz run " SORT " --runs 3000" QUICK);
    assert_status(3, "DECLINES=129 sortfuzz run " SORT " --runs 3000" QUICK);
    assert_contains(printed(), "target->max_count = 128;");
    assert_status(3, "sortfuzz report out --out r");
    assert_contains(printed(), "target->max_count = 128;");
    assert_status(3, "DECLINES=129 sortfuzz-ci pull-request " SORT " --time 1 --out ci");
    assert_status(0, "DECLINES=129 MAX_COUNT=128 sortfuzz run " SORT " --runs 3000" QUICK);
}

static void a_python_sort_that_raises_on_a_dtype_is_untested(void **state) {
    (void)state;
    static const struct {
        const char *error, *setting;
        int status;
    } ways[] = {{"TypeError", "", 3},
                {"NotImplementedError", "DTYPES = ['int32', 'float32']", 3},
                {"TypeError", "DTYPES = ['int32', 'float32']", 1},
                {"NotImplementedError", "", 0}};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_status(
            ways[i].status,
            "rm -rf out; cat >s.py <<END\nimport numpy as np\nLACKS = ['descending', 'scalar']\n"
            "INDICES = False\n%s\ndef sort(x, axis, descending, stable):\n"
            "    if x.dtype.kind == 'f':\n        raise %s\n"
            "    return np.sort(x, axis, kind='stable')\nEND\n"
            "sortfuzz run s.py --python $TREE/python/current --runs 3000" QUICK,
            ways[i].setting, ways[i].error);
        assert_contains(printed(), ways[i].status == 3 ? "declare: DTYPES = [" : "float32");
    }
}

static void a_slow_sort_gets_the_time_for_enough_cases_and_no_more(void **state) {
    (void)state;
    assert_status(0, "SLOW=0 SLOW_MS=50 sortfuzz run " SORT " --time 0.1" QUICK);
    assert_status(3, "sortfuzz run " SORT " --runs 6" QUICK);
    assert_contains(printed(), "only 6 cases were checked");
}

static void a_case_in_flight_at_the_end_is_judged(void **state) {
    (void)state;
    assert_status(1, "HANGS=2000 sortfuzz run " SORT " --time 0.5 --timeout 1.5" QUICK);
    assert_string_equal(finding_text("kind"), "hang");
    assert_int_equal(finding_elements(), 2000);
    assert_status(0, "rm -r out; SLOW=2000 SLOW_MS=1000 sortfuzz run " SORT " --time 0.5" QUICK);
    assert_status(1, "rm -r out; NEW_HANGS=2000 " COMPARE " --time 0.5 --timeout 1.5");
    assert_string_equal(finding_text("kind"), "hang");
}

static void a_signal_leaves_untested_what_it_cut_short(void **state) {
    (void)state;
    const char *stop =
        "rm -rf out; %s sortfuzz run %s --time 100" QUICK " --timeout 100 & "
        "until ls out/corpus/*/* >/dev/null 2>&1; do sleep 0.1; done; sleep 0.5; kill $!; wait $!";
    assert_status(3, "%s", path_of(stop, "", "cpu.qsort tensor.cpu").text);
    assert_contains(printed(), "tensor.cpu never ran");
    assert_status(3, "%s", path_of(stop, "HANGS=500", SORT).text);
    assert_contains(printed(), "had not finished");
}

static void an_input_too_long_for_an_engine_is_still_run(void **state) {
    (void)state;
    assert_status(
        1, "mkdir start && echo '{\"dtype\": \"int32\", \"shape\": [20011], \"storage\": ['"
           "$(seq -s, 20011)']}' >start/long.json && WRONG=20011 WRONG_TO=20011 sortfuzz run " SORT
           " --runs 100 --time 1" QUICK " --corpus start");
    assert_int_equal(finding_elements(), 20011);
}

static void a_kill_that_comes_with_one_case_every_time_is_a_finding(void **state) {
    (void)state;
    assert_status(1, "KILLED=700 sortfuzz run " SORT " --runs 3000 --first" QUICK);
    assert_contains(finding_text("detail"), "SIGKILL");
    assert_int_equal(finding_elements(), 700);
}

static void to_decline_what_old_sorted_is_a_break(void **state) {
    (void)state;
    assert_status(1, "NEW_DECLINES=100 NEW_DECLINES_TO=130 " COMPARE " --runs 3000 --first");
    assert_contains(finding_text("detail"), "NEW returns unsupported for a case that it declares");
    assert_int_equal(finding_elements(), 100);
    assert_status(0, "rm -r out; NEW_MAX_COUNT=1000 " COMPARE " --runs 3000");
}

static void an_old_bug_excuses_no_crash_and_no_higher_rate(void **state) {
    (void)state;
    assert_status(1, "WRONG=100 NEW_WRONG=100 NEW_SEGFAULTS=200 " COMPARE " --runs 3000 --first");
    assert_string_equal(finding_text("kind"), "memory-fault");
    assert_status(1, "rm -r out; WRONG=5 ONE_IN=10 NEW_WRONG=5 " COMPARE " --runs 2000 --first");
    assert_status(0,
                  "rm -r out; WRONG=5 ONE_IN=10 NEW_WRONG=5 NEW_ONE_IN=10 " COMPARE " --runs 2000");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_pass_says_what_it_covered_and_never_tried),
        FOLDER_TEST(a_sort_that_declines_what_it_declares_is_untested),
        FOLDER_TEST(a_python_sort_that_raises_on_a_dtype_is_untested),
        FOLDER_TEST(a_slow_sort_gets_the_time_for_enough_cases_and_no_more),
        FOLDER_TEST(a_case_in_flight_at_the_end_is_judged),
        FOLDER_TEST(a_signal_leaves_untested_what_it_cut_short),
        FOLDER_TEST(an_input_too_long_for_an_engine_is_still_run),
        FOLDER_TEST(a_kill_that_comes_with_one_case_every_time_is_a_finding),
        FOLDER_TEST(to_decline_what_old_sorted_is_a_break),
        FOLDER_TEST(an_old_bug_excuses_no_crash_and_no_higher_rate),
    };
    return run_group(tests);
}

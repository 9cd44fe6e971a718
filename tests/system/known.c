/* What a known finding excuses, and what it does not. */
#include "tests/support.h"

#define SORT "$SOURCE/tests/targets/dialled.c"
#define RUN " sortfuzz run " SORT " --corpus empty --jobs 1 --runs 4000 --out out"
#define REPLAY " sortfuzz replay crashes --target " SORT " --out out"

static void keep(const char *dials) {
    assert_status(1, "%s" RUN " --seed 1 --first", dials);
    assert_status(0, "mv out/crashes . && rm -r out && %s" RUN " --seed 2", dials);
    assert_int_equal(summary_length("findings"), 1);
    assert_string_equal(json_text(summary_entry("findings", 0), "status"), "known");
}

static void assert_new(const char *dials, const char *kind) {
    assert_status(1, "rm -r out; %s" RUN " --seed 3 --first", dials);
    json_object *last = summary_entry("findings", summary_length("findings") - 1);
    assert_string_equal(json_text(last, "status"), "new");
    assert_string_equal(json_text(last, "kind"), kind);
    assert_status(1, "sortfuzz report out --out report");
}

static void another_signature_is_new_beside_the_trigger_or_inside_it(void **state) {
    (void)state;
    keep("WRONG=1025");
    assert_new("WRONG=1025 SEGFAULTS=200 SEGFAULTS_TO=300", "memory-fault");
    assert_new("WRONG=1025 SEGFAULTS=2000", "memory-fault");
}

static void a_bug_that_gets_worse_is_new(void **state) {
    (void)state;
    keep("WRONG=129 ONE_IN=20");
    assert_new("WRONG=129 ONE_IN=1", "mismatch");
    assert_new("WRONG=129 ONE_IN=3", "mismatch");
    assert_new("WRONG=120 ONE_IN=20", "mismatch");
    assert_status(1, "rm -r out; WRONG=129" REPLAY);
    assert_contains(printed(), "has got worse");
    assert_status(1, "rm -r out; WRONG=100 ONE_IN=20" REPLAY);
}

static void a_window_that_widens_is_new(void **state) {
    (void)state;
    keep("WRONG=100 WRONG_TO=130");
    assert_new("WRONG=100 WRONG_TO=300", "mismatch");
}

static void a_finding_whose_own_case_passes_excuses_nothing_and_says_so(void **state) {
    (void)state;
    keep("WRONG=100");
    assert_new("WRONG=200", "mismatch");
    assert_status(0, "rm -r out; sortfuzz-ci pull-request " SORT
                     " --time 1 --out ci >log && tail -4 log");
    assert_contains(printed(),
                    "no longer reproduces. Record the fix with: sortfuzz replay crashes/dialled/");
    assert_status(0, "cd ci/report && for form in report.md report.html junit.xml report.sarif; do "
                     "grep -e --mark-fixed $form || exit; done");
    assert_status(0, "eval \"$(sed -n 's/.*Record the fix with: //p' log | tail -1)\"");
    assert_contains(printed(), "is marked as fixed");
}

static void a_finding_that_the_target_now_declines_is_not_fixed(void **state) {
    (void)state;
    keep("WRONG=100");
    assert_status(3, "DECLINES=100 DECLINES_TO=100" REPLAY " --mark-fixed");
    assert_contains(printed(), "now declines it");
}

static void a_fixed_bug_that_comes_back_is_regressed_unless_it_is_an_earlier_release(void **state) {
    (void)state;
    static const struct {
        const char *fixed_in, *version;
        int status;
    } ways[] = {{"v 1.0", "v 1.0", 1},
                {"v 1.1", "v 1.0", 1},
                {"v 9f8e7d6", "v 1a2b3c4", 1},
                {"v 1.1", "v 1.0.1-dev", 1},
                {"v 1.1", "v 0.9", 0}};
    keep("VERSION='v 1.0' WRONG=5");
    assert_status(0, "mv crashes open");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        assert_status(0, "rm -rf crashes; cp -r open crashes; VERSION='%s'" REPLAY " --mark-fixed",
                      ways[i].fixed_in);
        assert_status(ways[i].status, "VERSION='%s' WRONG=5" RUN, ways[i].version);
        assert_string_equal(json_text(summary_entry("findings", 0), "status"),
                            ways[i].status ? "regressed" : "known");
    }
}

static void no_command_makes_its_own_findings_known(void **state) {
    (void)state;
    for (int round = 0; round < 2; round++)
        assert_status(1, "WRONG=5" RUN " --first --out .");
    assert_status(1, "WRONG=5" RUN " --first");
    assert_status(0, "rm unaccepted-*.txt && WRONG=5" RUN);

    assert_status(1, "mkdir -p other/empty && cd other && WRONG=5" RUN
                     " --first; sortfuzz report out --out .");
    assert_status(1, "cd other && WRONG=5" RUN " --first");
    assert_status(0, "cd other && cp -r crashes accepted && WRONG=5" RUN " --known accepted");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(another_signature_is_new_beside_the_trigger_or_inside_it),
        FOLDER_TEST(a_bug_that_gets_worse_is_new),
        FOLDER_TEST(a_window_that_widens_is_new),
        FOLDER_TEST(a_finding_whose_own_case_passes_excuses_nothing_and_says_so),
        FOLDER_TEST(a_finding_that_the_target_now_declines_is_not_fixed),
        FOLDER_TEST(a_fixed_bug_that_comes_back_is_regressed_unless_it_is_an_earlier_release),
        FOLDER_TEST(no_command_makes_its_own_findings_known),
    };
    return run_group(tests);
}

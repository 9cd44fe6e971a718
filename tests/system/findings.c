/* What becomes of failures: grouping, reports, reproducers, and known findings. */
#include "tests/support.h"

#define QUICK "--corpus empty --seed 1 --out out"

static const char *finding_text(const char *key) {
    return json_text(summary_entry("findings", 0), key);
}

static void two_bugs_with_one_signature_are_two_findings(void **state) {
    (void)state;
    static const char *const targets[] = {"two-bugs", "two-faults", "layered"};
    for (size_t i = 0; i < COUNT_OF(targets) * 2; i++) {
        assert_status(
            1, "rm -rf out && sortfuzz run planted.%s --runs 25000 --jobs 1 " QUICK " --seed %zu",
            targets[i / 2], i % 2);
        if (summary_length("findings") != 2)
            fail_msg("%s", printed());
    }
}

static void a_shallow_crash_is_steered_past(void **state) {
    (void)state;
    assert_status(1, "sortfuzz run planted.empty-axis --runs 30000 " QUICK);
    json_object *target = summary_entry("targets", 0);
    assert_true(json_int(target, "checked") > 29800 && json_int(target, "steered") > 300);
}

static void each_misdeed_has_its_kind_and_a_reproducer(void **state) {
    (void)state;
    static const char *const misdeeds[][4] = {
        {"exits", "crash", "", "exited with status 0"},
        {"asserts", "crash", "misbehave", "call->count < 5"},
        {"segfaults", "memory-fault", "misbehave", "SIGSEGV"},
        {"hangs", "hang", "", "no result"},
        {"errs", "exception", "", "<b>"},
        {"misspeaks", "exception", "", "status 103"},
        {"overruns_scratch", "mismatch", "scratch", "outside a block of scratch"},
        {"wraps_scratch", "exception", "", "-8 bytes of scratch"},
        {"changes_input", "mismatch", "input", "element 4"},
        {"copies_too_much", "mismatch", "bounds", "element 5"},
        {"wrong_shape", "mismatch", "shape", "dimension 0"},
    };
    for (size_t i = 0; i < COUNT_OF(misdeeds); i++) {
        assert_status(1, "rm -rf out && sortfuzz run $ODD/%s.so --runs 3000 --timeout 0.5 " QUICK,
                      misdeeds[i][0]);
        assert_int_equal(summary_length("findings"), 1);
        assert_true(json_int(summary_entry("targets", 0), "checked") > 2900);
        assert_string_equal(finding_text("kind"), misdeeds[i][1]);
        assert_string_equal(finding_text("where"), misdeeds[i][2]);
        assert_contains(finding_text("detail"), misdeeds[i][3]);
        assert_string_equal(finding_text("trigger"),
                            "needs descending order and a row of length 5 or more");
        assert_status(0,
                      "cp %s/repro.c . && gcc repro.c $ODD/none.so -o fixed && ./fixed && gcc "
                      "repro.c $ODD/%s.so -o broken",
                      finding_folder().text, misdeeds[i][0]);
        assert_int_not_equal(shell("./broken"), 0);
    }
}

static void an_exception_is_caught(void **state) {
    (void)state;
    assert_status(1, "sortfuzz run $ODD/throws.so --runs 2000 " QUICK);
    assert_string_equal(finding_text("kind"), "exception");
    assert_string_equal(finding_text("detail"), "one key is too few");
    assert_string_equal(finding_text("trigger"), "needs a row of length 1");
}

static void a_sanitizer_finding_reproduces_under_the_sanitizer(void **state) {
    (void)state;
    assert_status(1, "sortfuzz run planted.over-read --first " QUICK);
    assert_int_not_equal(shell("cd %s && $(setarch -R echo setarch -R 2>/dev/null) bash -c "
                               "\"$(grep 'gcc ' report.md)\"",
                               finding_folder().text),
                         0);
    assert_contains(printed(), "heap-buffer-overflow");
    assert_status(
        0,
        "gcc -fsanitize=address,undefined %s/repro.c $LIB/targets/cpu.std-asan.so -o fixed &&"
        " $(setarch -R echo setarch -R 2>/dev/null) ./fixed",
        finding_folder().text);
}

static void a_report_has_what_a_maintainer_needs(void **state) {
    (void)state;
    assert_status(1, "sortfuzz replay $SOURCE/targets/planted/cases/negate.json --target "
                     "planted.negate --out out");
    assert_status(0, "cat %s/report.md", finding_folder().text);
    static const char *const parts[] = {
        ("mismatch (`order`)\n\n"
         "    called    descending sort of int32, shape [2], keys [-2147483648, 1]\n"
         "    got       [-2147483648, 1]; the result is out of order at index 0\n"
         "    expected  [1, -2147483648]\n\n## Trigger"),
        "| index | input | expected | actual |",
        "| 1 | -2147483648 | **first difference** |",
        "A caller can expect the right keys in the right order, according to",
        "the dtype's lowest value",
        "Library: "};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_contains(printed(), parts[i]);
    assert_status(1, "cd %s && eval \"$(grep 'sortfuzz replay' report.md)\"",
                  finding_folder().text);
    assert_status(1, "rm -r out && sortfuzz run planted.zero-stride --first " QUICK);
    assert_status(0, "grep -E '#0 +distance at .*zero-stride.c:[0-9]+' %s/report.md",
                  finding_folder().text);
}

static void assert_told_everywhere(const char *called, const char *got, const char *expected) {
    assert_contains(printed(),
                    path_of("  called    %s\n  got       %s\n  expected  %s\n  trigger   needs ",
                            called, got, expected)
                        .text);
    assert_status(1, "sortfuzz report out --out r");
    const Path files[] = {path_of("%s/report.md", finding_folder().text),
                          {"r/report.md"},
                          {"r/report.html"},
                          {"r/junit.xml"},
                          {"r/report.sarif"}};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_status(0, "cat %s", files[i].text);
        assert_contains(printed(), called);
        assert_contains(printed(), got);
        assert_contains(printed(), expected);
    }
}

static void a_crash_says_what_was_called_and_expected(void **state) {
    (void)state;
    assert_status(1, "echo '{\"dtype\": \"int32\", \"shape\": [3, 0]}' >case.json && sortfuzz "
                     "replay case.json --target planted.empty-axis --out out");
    assert_told_everywhere("sort of int32, shape [0]",
                           "an arithmetic fault: the target died of SIGFPE",
                           "an empty result of shape [0]");
}

/* A finding from an earlier release has no values on record. */
static void a_wrong_result_is_quoted_when_found_shrunk_or_regressed(void **state) {
    (void)state;
    const char *called = "descending sort of int32, shape [2], keys [-2147483648, 1]",
               *got = "[-2147483648, 1]; the result is out of order at index 0";
    assert_status(1, "sortfuzz replay $SOURCE/targets/planted/cases/negate.json --target "
                     "planted.negate --out out");
    assert_told_everywhere(called, got, "[1, -2147483648]");
    assert_status(0, "sortfuzz shrink %s --target planted.negate", finding_folder().text);
    assert_contains(printed(), got);
    assert_status(1, "mv out/crashes . && sed -i '/\"actual\"\\|\"expected\"/d; s/the result is "
                     "out.*0/in the only line/; s/\"fixed_in\": \"/&x/' crashes/*/*/finding.json "
                     "&& sortfuzz replay crashes --out out");
    assert_contains(printed(), "regressed finding");
    assert_contains(printed(), got);
}

/* The bug needs indices, or else keys that are equal and can be told apart. */
static void a_joined_failure_keeps_its_case(void **state) {
    (void)state;
    static const char *const members[] = {
        "\"dtype\": \"int8\", \"op\": \"argsort\", \"storage\": [1, 1]",
        "\"dtype\": \"float32\", \"storage\": [0, -0.0]",
        "\"dtype\": \"bool\", \"storage\": [1, \"0x02\"]"};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        assert_status(
            0, "echo '{\"shape\": [2], \"stable\": true, \"descending\": true, %s}' >%zu.json",
            members[i], i);
    assert_status(1, "sortfuzz replay ?.json --target planted.reverse-ties --out out");
    assert_int_equal(summary_length("findings"), 1);
    Path folder = finding_folder();
    assert_status(0, "test $(grep -c '## Other ways' %s/report.md) = 1 && cat %s/report.md",
                  folder.text, folder.text);
    assert_contains(printed(), ".json needs a key of -0");
    assert_contains(printed(), ".json needs a bool byte above 1");
    for (int duplicate = 2; duplicate <= 3; duplicate++)
        assert_status(1, "sortfuzz replay %s/case-%d.json --target planted.reverse-ties --out o",
                      folder.text, duplicate);
}

static void a_targets_words_stay_text(void **state) {
    (void)state;
    assert_status(
        1, "cp $ODD/errs.so \"it's \\$(touch pwned).so\" && sortfuzz run ./it*.so --first " QUICK);
    assert_null(strchr(printed(), '\033'));
    Path folder = finding_folder();
    assert_status(
        0, "grep -F '    got       an error: <b>`x`</b> */ $(touch pwned) # ?\\' %s/report.md",
        folder.text);
    assert_status(1, "cd %s && eval \"$(grep 'sortfuzz replay' report.md)\"", folder.text);
    assert_status(1, "cd %s && eval \"$(grep 'gcc ' report.md)\"", folder.text);
    assert_status(0, "test -z \"$(find . -name pwned)\"");
}

static void a_flaky_failure_is_kept_and_marked(void **state) {
    (void)state;
    assert_status(1, "sortfuzz run $ODD/flaky.so --runs 3000 " QUICK);
    assert_int_equal(summary_length("findings"), 1);
    assert_true(
        json_object_get_boolean(json_object_object_get(summary_entry("findings", 0), "flaky")));
    assert_int_equal(finding_elements(), 5);
}

static void a_failure_that_never_repeats_fails_a_run_only_on_request(void **state) {
    (void)state;
    assert_status(
        0, "touch fail-once && sortfuzz run $ODD/once.so --runs 1000 --time 1 --jobs 1 " QUICK);
    assert_contains(finding_text("trigger"), "did not happen again");
    assert_status(
        1, "touch fail-once && sortfuzz run $ODD/once.so --runs 1000 --time 1 --jobs 1 " QUICK);
    assert_contains(finding_text("trigger"), "came again");
    assert_status(
        1, "rm -r out && touch fail-once && sortfuzz run $ODD/once.so --runs 1000 --time 1 --jobs "
           "1 --strict " QUICK);
    assert_status(0, "cp out/crashes/*/*/input saved && rm -r out && touch fail-once && sortfuzz "
                     "replay saved --target $ODD/once.so --time 1 --out out");
    assert_false(json_object_get_boolean(
        json_object_object_get(summary_entry("findings", 0), "reproduced")));
}

static void a_race_is_saved_as_its_group(void **state) {
    (void)state;
    assert_status(1, "sortfuzz run $ODD/races.so --jobs 4 --runs 400 " QUICK);
    assert_int_equal(summary_length("findings"), 1);
    assert_true(json_int(summary_entry("findings", 0), "group") >= 2);
    Path folder = finding_folder();
    assert_status(1, "sortfuzz replay %s --target $ODD/races.so --out again", folder.text);
    assert_status(0,
                  "cp %s/input alone && sortfuzz replay alone --target $ODD/races.so --out again",
                  folder.text);
}

static void a_finding_is_known_then_fixed_then_regressed(void **state) {
    (void)state;
    assert_status(1, "cp $ODD/segfaults.so mine.so && UNRULY_VERSION='v 1.9' sortfuzz run mine.so "
                     "--first " QUICK);
    Path id = path_of("%s", finding_text("id"));
    assert_status(1, "sortfuzz run mine.so --runs 500 " QUICK " --seed 2");
    assert_string_equal(finding_text("id"), id.text);
    assert_status(0, "mv out/crashes . && sortfuzz run mine.so --runs 2000 " QUICK
                     " && sortfuzz replay crashes/ --target mine.so --out out");
    assert_string_equal(finding_text("status"), "known");

    assert_status(0, "cp $ODD/none.so mine.so && UNRULY_VERSION='v 1.2' sortfuzz replay crashes "
                     "--target mine.so --mark-fixed --out out && grep '\"fixed_in\": \"\"' "
                     "crashes/*/*/finding.json");
    assert_contains(printed(), "does not reproduce in this earlier release");

    assert_status(0, "cp $ODD/none.so mine.so && UNRULY_VERSION='v 1.10' sortfuzz replay crashes "
                     "--target mine.so --mark-fixed --out out");
    assert_contains(printed(), "no longer reproduces");
    assert_true(summary_length("findings") == 0 && summary_length("gone") == 1);

    assert_status(0, "cp $ODD/segfaults.so mine.so && UNRULY_VERSION='v 1.9' sortfuzz replay "
                     "crashes --target mine.so --out out");
    assert_status(1, "UNRULY_VERSION='v 1.11' sortfuzz replay crashes --target mine.so --out out");
    assert_string_equal(finding_text("status"), "regressed");
    assert_status(1, "UNRULY_VERSION='v 1.10' sortfuzz run mine.so --runs 500 " QUICK);
    assert_string_equal(finding_text("id"), id.text);
}

static void a_known_finding_hides_no_other(void **state) {
    (void)state;
    assert_status(
        1,
        "cp $LIB/targets/planted/planted.negate.so mine.so && sortfuzz run mine.so --first " QUICK
        " && exit 9; mv out/crashes . && exit 1");
    assert_status(1, "cp $LIB/targets/planted/planted.two-bugs.so mine.so && sortfuzz run mine.so "
                     "--first " QUICK);
    assert_string_equal(finding_text("status"), "known");
    assert_contains(json_text(summary_entry("findings", 1), "trigger"), "subnormal");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(two_bugs_with_one_signature_are_two_findings),
        FOLDER_TEST(a_shallow_crash_is_steered_past),
        FOLDER_TEST(each_misdeed_has_its_kind_and_a_reproducer),
        FOLDER_TEST(an_exception_is_caught),
        FOLDER_TEST(a_sanitizer_finding_reproduces_under_the_sanitizer),
        FOLDER_TEST(a_report_has_what_a_maintainer_needs),
        FOLDER_TEST(a_crash_says_what_was_called_and_expected),
        FOLDER_TEST(a_wrong_result_is_quoted_when_found_shrunk_or_regressed),
        FOLDER_TEST(a_joined_failure_keeps_its_case),
        FOLDER_TEST(a_targets_words_stay_text),
        FOLDER_TEST(a_flaky_failure_is_kept_and_marked),
        FOLDER_TEST(a_failure_that_never_repeats_fails_a_run_only_on_request),
        FOLDER_TEST(a_race_is_saved_as_its_group),
        FOLDER_TEST(a_finding_is_known_then_fixed_then_regressed),
        FOLDER_TEST(a_known_finding_hides_no_other),
    };
    return run_group(tests);
}

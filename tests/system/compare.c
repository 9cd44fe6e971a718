/* `compare`. */
#include "tests/support.h"

#define QUICK " --corpus empty --seed 1 --timeout 20 --out out"
#define EDITED "$SOURCE/tests/targets/edited.c"

static json_object *comparison(void) {
    return summary_entry("comparisons", 0);
}

static json_object *first_of(const char *list) {
    json_object *items = json_object_object_get(comparison(), list);
    if (json_length(items) == 0)
        fail_msg("nothing is under \"%s\":\n%s", list, printed());
    return json_object_array_get_idx(items, 0);
}

/* As "broke fixed both changed dropped". */
static void assert_counts(const char *expected) {
    static const char *const lists[] = {"broke", "fixed", "both", "changed", "dropped"};
    char counts[16] = "";
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        snprintf(counts + strlen(counts), sizeof counts - strlen(counts), "%s%zu", i ? " " : "",
                 json_length(json_object_object_get(comparison(), lists[i])));
    if (strcmp(counts, expected) != 0)
        fail_msg("%s, not %s:\n%s", counts, expected, printed());
}

/* `old` and `new` are definitions for edited.c. */
static void compare(int status, const char *old, const char *new, const char *options) {
    assert_status(status,
                  "rm -rf out; sortfuzz compare " EDITED " " EDITED QUICK
                  " --old-cflags '%s' --new-cflags '%s' --runs 1000 --jobs 1 %s",
                  old, new, options);
}

static void a_refactor_passes_and_both_get_every_case(void **state) {
    (void)state;
    assert_status(
        0, "mkdir old new && sortfuzz new old/s.c && sed 's/at > 0/at >= 1/' old/s.c >new/s.c");
    static const char *const engines[] = {"libfuzzer", "afl"};
    for (size_t i = 0; i < COUNT_OF(engines); i++) {
        assert_status(0, "sortfuzz compare old/s.c new/s.c --runs 2000 --jobs 2 --engine %s" QUICK,
                      engines[i]);
        assert_counts("0 0 0 0 0");
        assert_int_equal(json_int(comparison(), "compared"), 2000);
    }
}

static void a_break_is_a_finding_whose_reproducer_passes_on_old(void **state) {
    (void)state;
    assert_status(1,
                  "mkdir old new && sortfuzz new old/s.c && sed 's/at > 0/at > 1/' old/s.c >new/s.c"
                  " && sortfuzz compare old/s.c new/s.c --first" QUICK);
    assert_counts("1 0 0 0 0");
    assert_string_equal(json_text(summary_entry("findings", 0), "status"), "new");
    assert_int_equal(finding_elements(), 2);
    assert_status(0, "cp %s/repro.c . && grep '^    gcc' %s/report.md >command",
                  finding_folder().text, finding_folder().text);
    assert_status(1, "sh command");
    assert_status(0, "sed s,/new/,/old/, command | sh");
    /* The next comparison replays it. */
    assert_status(0, "sortfuzz compare new/s.c old/s.c --runs 100" QUICK);
    assert_counts("0 1 0 0 0");
    assert_string_equal(json_text(first_of("replayed"), "old"), "mismatch");
    assert_string_equal(json_text(first_of("replayed"), "new"), "pass");
}

static void old_failures_do_not_fail_a_comparison(void **state) {
    (void)state;
    compare(0, "-DWRONG=descending -DFAULTS=n==1", "-DWRONG=descending", "");
    assert_counts("0 1 1 0 0");
    assert_string_equal(json_text(first_of("fixed"), "kind"), "memory-fault");
    assert_contains(json_text(first_of("both"), "trigger"), "descending");
    assert_int_equal(summary_length("findings"), 0);
    assert_status(0, "test -z \"$(ls out/crashes)\" && test -e out/%s/repro.c",
                  json_text(first_of("both"), "path"));
    compare(0, "-DFAULTS=n==3", "-DWRONG=n==3", "");
    assert_counts("0 0 1 0 0");
}

/* No trigger can tell these old bugs from the breaks beside them, whose signature is the same. */
static void a_break_inside_an_old_bugs_trigger_is_found(void **state) {
    (void)state;
    static const char *const macros[] = {"WRONG", "FAULTS"};
    static const char *const pairs[][2] = {{"n>=5", "n>=4"},
                                           {"n>=2&&(k[0]^n)%2", "n>=2&&((k[0]^n)%2||n>20)"}};
    for (size_t i = 0; i < COUNT_OF(macros) * COUNT_OF(pairs); i++) {
        char old[80], new[80];
        SET_TEXT(old, "-D%s=\"%s\"", macros[i % 2], pairs[i / 2][0]);
        SET_TEXT(new, "-D%s=\"%s\"", macros[i % 2], pairs[i / 2][1]);
        compare(1, old, new, "--first --runs 100000000 --time 200");
        assert_true(i < 2 ? finding_elements() == 4 : finding_elements() > 20);
        assert_status(0, "sortfuzz replay %s --target " EDITED " --cflags '%s' --out again",
                      finding_folder().text, old);
    }
}

static void another_order_of_ties_is_shown(void **state) {
    (void)state;
    compare(0, "", "-DTIES_TURN=1", "");
    assert_counts("0 0 0 1 0");
    assert_contains(printed(), "OLD       indices [0, 1]\n    NEW       indices [1, 0]");
    assert_true(json_int(first_of("changed"), "hits") > 30);
    assert_null(strstr(printed(), "varies"));
    compare(3, "-DTIES_TURN=\"LUCK(50)\"", "-DTIES_TURN=\"LUCK(50)\"", "");
    assert_contains(printed(), "OLD itself varies");
}

static void what_is_no_longer_accepted_is_reported(void **state) {
    (void)state;
    compare(0, "", "-DACCEPTS=0", "");
    compare(1, "", "-DACCEPTS=0 -DREFUSES=\"n>9\"", "");
    assert_counts("1 0 0 0 1");
    assert_contains(printed(), "NEW does not declare descending order");
    assert_contains(printed(), "argsort of int32, shape [10]");
    compare(1, "", "-DACCEPTS=0", "--strict");
    compare(1, "", "-DREFUSES=1", "--first");
    compare(3, "-DREFUSES=1", "-DREFUSES=2", "");
    /* What is new, and wrong, is broken. */
    compare(1, "-DACCEPTS=0", "-DWRONG=descending", "");
}

static void a_flaky_bug_in_both_is_no_break(void **state) {
    (void)state;
    compare(3, "-DWRONG=\"n==7&&LUCK(30)\"", "-DWRONG=\"n==7&&LUCK(30)\"", "");
    assert_non_null(first_of("both"));
    assert_int_equal(json_length(json_object_object_get(comparison(), "fixed")), 0);
    compare(1, "", "-DWRONG=\"n==7&&LUCK(30)\"", "--first --runs 100000");
}

static void installed_targets_compare_by_name_or_library(void **state) {
    (void)state;
    assert_status(0,
                  "sortfuzz compare $LIB/targets/tensor.cpu.so legal.other-half --runs 3000" QUICK);
    assert_counts("0 0 0 1 0");
    assert_string_equal(json_text(first_of("changed"), "what"), "double-buffer");
}

static void bad_operands_are_refused(void **state) {
    (void)state;
    static const char *const mistakes[][2] = {
        {"tensor.cpu", "usage"},
        {"'cpu.*' tensor.cpu", "OLD and NEW are one each"},
        {"tensor.cpu gone.c", "gone.c: No such file"},
        {"empty empty", "must be a CCCL tree"},
        {"cccl tensor.cpu", "cccl is a CCCL tree, but tensor.cpu is a target"},
        {"cccl ./cccl", "--target cub.radix"},
        {"cccl ./cccl --target tensor.cpu", "not built against a CCCL tree"},
        {"python3 python3.12 --target tensor.cpu", "not a Python target"},
        {"tensor.cpu tensor.cpu --target numpy", "--target is for"},
        {"tensor.cpu bad.c", "bad.c does not compile"},
    };
    assert_status(0,
                  "mkdir -p cccl/cub cccl/thrust && touch cccl/cub/cub.cuh cccl/thrust/sort.h && "
                  "echo bad >bad.c");
    for (size_t i = 0; i < COUNT_OF(mistakes); i++) {
        assert_status(2, "sortfuzz compare %s", mistakes[i][0]);
        assert_contains(printed(), mistakes[i][1]);
    }
    assert_false(path_exists("sortfuzz-out"));
}

int main(void) {
    setenv("SORTFUZZ_CACHE", "cache", 1);
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_refactor_passes_and_both_get_every_case),
        FOLDER_TEST(a_break_is_a_finding_whose_reproducer_passes_on_old),
        FOLDER_TEST(old_failures_do_not_fail_a_comparison),
        FOLDER_TEST(a_break_inside_an_old_bugs_trigger_is_found),
        FOLDER_TEST(another_order_of_ties_is_shown),
        FOLDER_TEST(what_is_no_longer_accepted_is_reported),
        FOLDER_TEST(a_flaky_bug_in_both_is_no_break),
        FOLDER_TEST(installed_targets_compare_by_name_or_library),
        FOLDER_TEST(bad_operands_are_refused),
    };
    return run_group(tests);
}

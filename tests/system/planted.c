/* Every planted bug with a CPU form is found, shrunk, kept as one finding, and reproduced. */
#include "tests/support.h"

#include "harness/case/casefile.h"
#include "harness/case/input.h"

static int64_t least_elements(const char *bug) {
    Bytes input;
    Error error;
    assert_true(casefile_load(
        path_of("%s/targets/planted/cases/%s.json", getenv("SOURCE"), bug).text, &input, &error));
    Case c = input_case(input);
    int64_t count = case_count(&c);
    bytes_free(&input);
    return count;
}

static void the_bug_becomes_one_small_finding(void **state) {
    const char *bug = *state, *example = strncmp(bug, "topk-", 5) ? "tensor.cpu" : "topk.cpu";
    const char *run = "--jobs 1 --corpus empty --out out";
    assert_status(1, "sortfuzz run planted.%s --seed 1 --first --runs 3000000 %s", bug, run);
    assert_in_range(finding_elements(), 0, least_elements(bug) * 2);
    Path folder = finding_folder();

    /* The reproducer is short, fails on the bug, and passes on the sort without it. */
    assert_status(0,
                  "cp %s/repro.c . && test $(wc -l <repro.c) -le 110 && for so in "
                  "planted/planted.%s %s; do"
                  " gcc -Wall -Werror -Wno-unused repro.c $LIB/targets/$so.so -o $(basename $so) "
                  "|| exit; done",
                  folder.text, bug, example);
    assert_int_not_equal(shell("./planted.%s", bug), 0);
    assert_status(0, "./%s", example);

    /* Another seed knows it again, in all its forms. */
    assert_status(0,
                  "mkdir crashes && mv %s crashes && rm -r out && sortfuzz run planted.%s --seed 2 "
                  "--runs 6000 %s",
                  folder.text, bug, run);
    assert_int_equal(summary_length("findings"), 1);
    assert_string_equal(json_text(summary_entry("findings", 0), "status"), "known");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate_setup_teardown(
        the_bug_becomes_one_small_finding, enter_folder, leave_folder, argv[argc - 1])};
    return run_group(tests);
}

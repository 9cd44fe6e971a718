/* The stresses that need no GPU, and --huge. */
#include "tests/support.h"

#include "harness/case/casefile.h"
#include "harness/case/input.h"
#include "harness/case/keys.h"

#define QUICK "--jobs 1 --corpus empty --seed 1 --timeout 20 --out out"
#define CASES "$SOURCE/targets/planted/cases"
#define BUILD "gcc -O1 -pthread -Wall -Werror -Wno-unused "

static void assert_reproducer_tells(const char *broken, const char *fixed) {
    assert_status(0,
                  BUILD "%s/repro.c $LIB/targets/%s.so -o fixed && ./fixed && " BUILD
                        "%s/repro.c $LIB/targets/planted/planted.%s.so -o broken",
                  finding_folder().text, fixed, finding_folder().text, broken);
    assert_int_not_equal(shell("./broken"), 0);
}

static void each_bug_is_found_by_its_stress_and_needs_it(void **state) {
    (void)state;
    static const struct {
        const char *name;
        Stress stress;
        int64_t least;
    } bugs[] = {{"read-after", STRESS_FENCE_AFTER, 1},
                {"read-before", STRESS_FENCE_BEFORE, 1},
                {"align-scratch", STRESS_MISALIGNED_SCRATCH, 1537},
                {"no-scratch", STRESS_FAILING_SCRATCH, 1025}};
    for (size_t i = 0; i < COUNT_OF(bugs); i++) {
        const char *bug = bugs[i].name;
        assert_status(1, "rm -rf out && sortfuzz run planted.%s --first --runs 500000 " QUICK, bug);
        assert_contains(json_text(summary_entry("findings", 0), "trigger"),
                        stress_words(bugs[i].stress));
        assert_in_range(finding_elements(), 1, bugs[i].least * 2);
        assert_reproducer_tells(bug, "tensor.cpu");
        assert_status(0, "rm -r out && sortfuzz run planted.%s --stress none --runs 3000 " QUICK,
                      bug);
    }
}

static void scratch_ends_at_the_fence(void **state) {
    (void)state;
    assert_status(1, "sortfuzz replay " CASES
                     "/stress/read-scratch.json --target planted.read-scratch --time 2 --out out");
    assert_string_equal(json_text(summary_entry("findings", 0), "kind"), "memory-fault");
    assert_reproducer_tells("read-scratch", "tensor.cpu");
}

static void a_stress_that_plays_no_part_is_shrunk_away(void **state) {
    (void)state;
    assert_status(1, "sortfuzz run planted.negate --stress fence_after,repeats --first " QUICK);
    assert_status(1, "grep stress %s/case.json %s/finding.json", finding_folder().text,
                  finding_folder().text);
}

static void right_sorts_bear_every_stress(void **state) {
    (void)state;
    assert_status(
        0,
        "sortfuzz run tensor.cpu cpu.qsort cpu.std-asan legal.shuffled-ties legal.other-half "
        "legal.serial "
        "--stress fence_after,fence_before,misaligned_scratch,failing_scratch,repeats,concurrent "
        "--runs 600 --strict " QUICK);
    for (size_t i = 0; i < summary_length("targets"); i++)
        assert_int_equal(json_int(summary_entry("targets", i), "unsupported"), 0);
}

static void cases_that_miss_the_named_stress_are_counted(void **state) {
    (void)state;
    static const struct {
        const char *command;
        int unstressed;
    } runs[] = {{"run cpu.qsort --stress repeats --sizes 300000:1", 4},
                {"run cpu.qsort --stress repeats --sizes 300:1", 0},
                {"run cpu.qsort --stress repeats,none --sizes 300000:1", 0},
                {"run cpu.qsort --sizes 300:1", 0}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_status(3, "rm -rf out && sortfuzz %s --runs 4 " QUICK, runs[i].command);
        assert_int_equal(json_int(summary_entry("targets", 0), "unstressed"), runs[i].unstressed);
        assert_int_equal(strstr(printed(), "no stress in 4 of") != NULL, runs[i].unstressed > 0);
    }
    assert_status(0,
                  "mkdir start && echo '{\"dtype\": \"int32\", \"shape\": [9]}' >start/c.json && "
                  "sortfuzz compare tensor.cpu cpu.qsort --stress repeats --runs 50 --jobs 1 "
                  "--corpus start --seed 1 --timeout 20 --out compared");
    assert_contains(printed(), "no stress in 1 of");
}

/* `flaky` is wrong in every third call, and `races` in any call that overlaps another. */
static void the_rare_result_is_the_one_that_is_checked(void **state) {
    (void)state;
    static const char *const pairs[][2] = {{"flaky", "repeats"}, {"races", "concurrent"}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const char *form =
            "echo '{\"dtype\": \"int32\", \"shape\": [9], \"descending\": true, \"stress\": "
            "\"%s\"}' >c.json && "
            "rm -rf out && sortfuzz replay c.json --target $ODD/%s.so --time 1 --out out";
        assert_status(0, form, "none", pairs[i][0]);
        assert_status(1, form, pairs[i][1], pairs[i][0]);
    }
}

static void bad_options_are_refused(void **state) {
    (void)state;
    assert_status(2, "sortfuzz run tensor.cpu --stress repeats,fence");
    assert_contains(printed(), "\"fence\" is not one of none, fence_after");
    assert_status(2, "sortfuzz run tensor.cpu --huge --memory 20");
    assert_status(2, "sortfuzz run tensor.cpu --huge --memory 999999999G");
    assert_contains(printed(), "more than this machine's");
    assert_status(3, "sortfuzz run cpu.qsort --stress graph --out out");
    assert_contains(printed(), "--stress");
}

static void a_huge_bug_is_found_within_its_memory(void **state) {
    (void)state;
    assert_status(1, "sortfuzz run planted.float-count --huge --memory 256M --runs 20 " QUICK);
    assert_contains(printed(), "2^31: skipped");
    assert_int_equal(finding_elements(), (1 << 24) + 1);
    assert_contains(json_text(summary_entry("findings", 0), "trigger"),
                    "16777217 or more elements");
    assert_status(0,
                  "test $(wc -l <%s/repro.c) -le 110 && sed 's/(float)//' "
                  "$SOURCE/targets/planted/float-count.c >fixed.c && " BUILD
                  "-I$SOURCE/harness/include %s/repro.c fixed.c -o fixed && ./fixed && " BUILD
                  "%s/repro.c $LIB/targets/planted/planted.float-count.so -o broken",
                  finding_folder().text, finding_folder().text, finding_folder().text);
    assert_status(1, "./broken");
    assert_status(0, "mv out/crashes known && sortfuzz run planted.float-count --huge --memory "
                     "256M --runs 2 --known known " QUICK);

    /* With no time left, it still gets its first case. */
    assert_status(
        1, "rm -r out && sortfuzz run planted.float-count --huge --memory 256M --time 1e-9 " QUICK);

    /* Its arrays fit, and its scratch does not. */
    assert_status(3, "sortfuzz replay " CASES
                     "/huge/float-count.json --target tensor.cpu --memory 256M --out again");
    assert_contains(printed(), "unsupported");
    assert_status(0, "sortfuzz run tensor.cpu --huge --memory 128M --runs 20 --out again --seed 1");
    assert_contains(printed(), "no room for its arrays and scratch");

    const char *replay = "sortfuzz replay " CASES "/huge/float-count.json --target "
                         "planted.float-count --known known --out again --memory %s";
    assert_status(3, replay, "64M");
    assert_contains(printed(), "its arrays need --memory 65M");
    assert_status(0, replay, "65M");
}

/* The reproducer is linked with a "sort" that writes out the keys that it is given. */
static void a_large_reproducer_makes_the_keys_of_its_recipe(void **state) {
    (void)state;
    static const struct {
        size_t count;
        const char *recipe;
    } cases[] = {
        {4200000,
         "\"pattern\": \"random\", \"palette\": \"bits\", \"seed\": 7, \"overrides\": [[-1, 3]]"},
        {4200000, "\"pattern\": \"nearly_sorted\", \"palette\": \"edges\", \"distinct\": 300, "
                  "\"odd\": true"},
        {4200000, "\"pattern\": \"organ_pipe\", \"palette\": \"mixed\", \"distinct\": 40"},
        {5000,
         "\"pattern\": \"random\", \"palette\": \"bits\", \"seed\": 7, \"overrides\": [[-1, 3]]"}};
    assert_status(
        0,
        "echo '#include <stdio.h>\n#include <stdlib.h>\n#include <sortfuzz/target.h>\n"
        "static int32_t dump(sortfuzz_call *c) { fwrite(c->keys, 2, c->count, stdout); exit(0); }\n"
        "SORTFUZZ_TARGET(t) { t->sort = dump; }' >dump.c && gcc -c -I$SOURCE/harness/include "
        "dump.c");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_status(
            0,
            "echo '{\"dtype\": \"float16\", \"shape\": [%zu], \"recipe\": {%s}}' >c.json && "
            "sortfuzz show c.json --as repro --target tensor.cpu >r.c && test $(wc -l <r.c) -le "
            "200 && " BUILD "r.c dump.o -o r && ./r >keys",
            cases[i].count, cases[i].recipe);
        Bytes input = {0}, made = {0};
        Error error;
        assert_true(casefile_load("c.json", &input, &error) &&
                    file_read("keys", 1 << 24, &made, &error));
        Case c = input_case(input);
        uint8_t *keys = keys_make(&c);
        assert_int_equal(made.size, cases[i].count * 2);
        assert_true(made.data && !memcmp(made.data, keys, made.size));
        free(keys);
        bytes_free(&made);
        bytes_free(&input);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(each_bug_is_found_by_its_stress_and_needs_it),
        FOLDER_TEST(scratch_ends_at_the_fence),
        FOLDER_TEST(a_stress_that_plays_no_part_is_shrunk_away),
        FOLDER_TEST(right_sorts_bear_every_stress),
        FOLDER_TEST(cases_that_miss_the_named_stress_are_counted),
        FOLDER_TEST(the_rare_result_is_the_one_that_is_checked),
        FOLDER_TEST(bad_options_are_refused),
        FOLDER_TEST(a_huge_bug_is_found_within_its_memory),
        FOLDER_TEST(a_large_reproducer_makes_the_keys_of_its_recipe),
    };
    return run_group(tests);
}

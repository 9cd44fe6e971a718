/* Whatever happens to a run, what it saved stays whole, nothing is left behind, and the next
 * resumes. */
#include "tests/support.h"

/* Starts a run as $run, and waits until it has saved a finding and is fuzzing again. */
#define START                                                                                      \
    "sortfuzz run planted.negate --engine %s --jobs 2 --time %d --out out >log 2>&1 & run=$!;"     \
    " until compgen -G 'out/crashes/*/*' >/dev/null; do kill -0 $run || exit 99; sleep 0.05; "     \
    "done; sleep 0.5; "

/* Our processes are those that work in this test's folder. */
#define OURS(name)                                                                                 \
    "$(for p in /proc/[0-9]*; do [[ $p/cwd -ef . && $(<$p/comm) == " name                          \
    " ]] && echo ${p#/proc/}; done 2>/dev/null)"

static const char *const ENGINES[] = {"libfuzzer", "afl"};

static void assert_all_is_well(const char *shared_memory) {
    assert_status(
        0, "for i in {1..100}; do [ -z \"" OURS(
               "@(sortfuzz|executor|engine-*|afl-fuzz)") "\" ] && exit; sleep 0.05; done; exit 1");
    assert_status(0, "(ls /dev/shm; ipcs -m) | cksum");
    assert_string_equal(printed(), shared_memory);
    assert_status(0, "sortfuzz replay out/corpus --target tensor.cpu --out whole >/dev/null");
    assert_status(0, "ls out/crashes/planted.negate >before");
    assert_status(1, "sortfuzz run planted.negate --runs 1000 --out out");
    assert_status(
        0, "ls out/crashes/planted.negate | cmp - before && test ! -e out/.work && rm -r out");
}

static Path shared_memory_now(void) {
    assert_status(0, "(ls /dev/shm; ipcs -m) | cksum");
    return path_of("%s", printed());
}

static void a_signal_ends_the_run_with_its_summary(void **state) {
    (void)state;
    Path before = shared_memory_now();
    for (size_t i = 0; i < 4; i++) {
        assert_status(1, "set -m; " START "kill -%s -- -$run; wait $run", ENGINES[i % 2], 600,
                      i / 2 ? "INT" : "TERM");
        assert_int_equal(summary_length("findings"), 1);
        assert_all_is_well(before.text);
    }
}

static void killing_sortfuzz_takes_the_rest_with_it(void **state) {
    (void)state;
    Path before = shared_memory_now();
    for (size_t i = 0; i < COUNT_OF(ENGINES); i++) {
        assert_status(137, START "kill -9 $run; wait $run", ENGINES[i], 600);
        assert_all_is_well(before.text);
    }
}

static void the_run_outlives_any_of_its_children(void **state) {
    (void)state;
    static const char *const victims[][2] = {{"libfuzzer", "executor"},
                                             {"libfuzzer", "engine-libfuzze"},
                                             {"afl", "afl-fuzz"},
                                             {"afl", "engine-afl"}};
    Path before = shared_memory_now();
    for (size_t i = 0; i < COUNT_OF(victims); i++) {
        assert_status(1,
                      START "victims=" OURS("%s") "; kill -9 $victims || exit 98; sleep 1.5;"
                                                  " test -n \"" OURS(
                                                      "%s") "\" || exit 97; kill $run; wait $run",
                      victims[i][0], 600, victims[i][1], victims[i][1]);
        assert_int_equal(summary_length("findings"), 1);
        assert_string_equal(json_text(summary_entry("targets", 0), "error"), "");
        assert_all_is_well(before.text);
    }
}

static void a_second_run_in_the_folder_is_refused(void **state) {
    (void)state;
    Path before = shared_memory_now();
    assert_status(
        3, START "sortfuzz run cpu.qsort --out out; status=$?; kill $run; wait $run; exit $status",
        "libfuzzer", 600);
    assert_contains(printed(), "another sortfuzz is using it");
    assert_int_equal(summary_length("findings"), 1);
    assert_all_is_well(before.text);
}

static void a_full_disk_is_an_error_and_spoils_nothing(void **state) {
    (void)state;
    /* Wherever it fills up: in the corpus, in a finding, or at the summary. */
    for (int room = 1; room <= 64; room *= 4) {
        assert_int_not_equal(
            shell("rm -rf out whole; ROOM=%d LD_PRELOAD=$TREE/tests/full_disk.so sortfuzz run "
                  "planted.negate --jobs 1 --seed 1 --corpus empty --runs 5000 --out out",
                  room),
            0);
        assert_contains(printed(), "No space left on device");
        assert_status(
            0, "sortfuzz replay $SOURCE/corpus/no-keys.json out --target tensor.cpu --out whole");
    }
    assert_status(1, "sortfuzz run planted.negate --first --out out");
}

static void a_noisy_leaky_or_scribbling_target_is_no_finding(void **state) {
    (void)state;
    static const char *const targets[] = {"floods", "scribbles", "leaks"};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        assert_status(0, "sortfuzz run $ODD/%s.so --runs 4000 --jobs 2 --seed 1 --strict --out out",
                      targets[i]);
        assert_true(strlen(printed()) < 1000 &&
                    json_int(summary_entry("targets", 0), "checked") == 4000);
    }
    assert_true(json_int(summary_entry("targets", 0), "restarts") > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_signal_ends_the_run_with_its_summary),
        FOLDER_TEST(killing_sortfuzz_takes_the_rest_with_it),
        FOLDER_TEST(the_run_outlives_any_of_its_children),
        FOLDER_TEST(a_second_run_in_the_folder_is_refused),
        FOLDER_TEST(a_full_disk_is_an_error_and_spoils_nothing),
        FOLDER_TEST(a_noisy_leaky_or_scribbling_target_is_no_finding),
    };
    return run_group(tests);
}

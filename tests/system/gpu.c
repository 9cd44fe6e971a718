/* What needs a GPU. With the argument "compile", only what needs no more than nvcc. Any other picks
 * tests by a glob. */
#include "tests/support.h"

#define QUICK "--corpus empty --known empty --seed 1 --out out"
#define NVCC "nvcc -std=c++17 -cudart shared -Xlinker -rpath=$LIB "

static const char *nvcc_options = "-arch=native";

static void assert_reproducer_tells(const char *bug) {
    assert_status(0,
                  NVCC "-c %s/repro.cu && " NVCC
                       "repro.o $LIB/targets/tensor.cuda.so -o fixed && ./fixed && " NVCC
                       "repro.o $LIB/targets/planted/planted.%s.so -o broken",
                  finding_folder().text, bug);
    assert_status(1, "./broken");
}

static void a_launch_with_no_blocks_is_found_and_reproduced(void **state) {
    (void)state;
    assert_status(1, "sortfuzz run planted.empty-grid --first "
                     "$(type afl-fuzz >/dev/null && echo --engine afl) " QUICK);
    assert_string_equal(json_text(summary_entry("findings", 0), "kind"), "cuda-error");
    assert_contains(json_text(summary_entry("findings", 0), "trigger"),
                    "a dimension of size 0 other than the sort axis");
    assert_status(1, "sortfuzz replay %s --out again", finding_folder().text);
    assert_reproducer_tells("empty-grid");
}

static void faults_on_the_device_are_pinned_and_the_run_goes_on(void **state) {
    (void)state;
    static const char *const faults[][3] = {{"wild_write", "cuda-error", "rank_keys"},
                                            {"spins", "hang", ""},
                                            {"scratch_overrun", "mismatch", "scratch"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_status(1, "rm -rf out && sortfuzz run $ODD/%s.so --runs 20000 --timeout 1 " QUICK,
                      faults[i][0]);
        assert_int_equal(summary_length("findings"), 1);
        assert_string_equal(json_text(summary_entry("findings", 0), "kind"), faults[i][1]);
        assert_string_equal(json_text(summary_entry("findings", 0), "where"), faults[i][2]);
        assert_int_equal(finding_elements(), 5);
        assert_true(json_int(summary_entry("targets", 0), "checked") > 19000);
    }
}

static void an_error_that_is_returned_as_a_status_is_a_finding(void **state) {
    (void)state;
    assert_status(1, "sortfuzz run $SOURCE/tests/targets/faulty.cu --cflags -DFAULT=RETURNS_ERROR "
                     "--runs 2000 " QUICK);
    assert_int_equal(finding_elements(), 5);
    assert_int_equal(json_int(summary_entry("targets", 0), "unsupported"), 0);
}

static void each_stress_finds_its_bug(void **state) {
    (void)state;
    static const struct {
        const char *name;
        Stress stress;
    } bugs[] = {{"read-after", STRESS_FENCE_AFTER},
                {"read-before", STRESS_FENCE_BEFORE},
                {"read-scratch", STRESS_FENCE_AFTER},
                {"align-scratch", STRESS_MISALIGNED_SCRATCH},
                {"no-scratch", STRESS_FAILING_SCRATCH},
                {"wrong-stream", STRESS_BUSY_STREAM},
                {"host-wait", STRESS_GRAPH},
                {"global-state", STRESS_CONCURRENT}};
    for (size_t i = 0; i < COUNT_OF(bugs); i++) {
        const char *run = "rm -rf out && sortfuzz run planted.%s.cuda --jobs 1 --first --stress %s "
                          "--runs %d " QUICK;
        assert_status(0, run, bugs[i].name, "none", 5000);
        assert_status(1, run, bugs[i].name, stress_name(bugs[i].stress), 50000);
        assert_contains(json_text(summary_entry("findings", 0), "trigger"),
                        stress_words(bugs[i].stress));
        assert_reproducer_tells(path_of("%s.cuda", bugs[i].name).text);
    }
}

static void a_store_that_is_read_too_early_shows_in_traffic(void **state) {
    (void)state;
    const char *run =
        "rm -rf out && sortfuzz run planted.early-read.cuda --jobs 1 --first --runs 50 "
        "--sizes 50000:1 --stress %s " QUICK;
    assert_status(0, run, "none");
    if (shell("grep -E 'sm_(9[0-9]|[0-9]{3})' out/summary.json"))
        skip_without("a GPU of sm_90 or later");
    assert_status(1, run, "traffic");
    assert_contains(json_text(summary_entry("findings", 0), "trigger"), "heavy memory traffic");
    assert_reproducer_tells("early-read.cuda");
}

static void real_sorts_stay_clean(void **state) {
    (void)state;
    assert_status(0, "sortfuzz run cub.radix 'cub.segmented*' tensor.cuda --runs 50000 " QUICK);
    assert_status(
        0, "sortfuzz run cub.radix 'cub.segmented*' tensor.cuda --runs 10000 --stress fence_after,"
           "fence_before,misaligned_scratch,failing_scratch,repeats,concurrent,busy_stream,"
           "graph " QUICK);
    assert_status(0, "sortfuzz run cub.radix 'cub.segmented*' tensor.cuda --runs 100 --jobs 1 "
                     "--sizes 30000:1 --stress traffic --strict " QUICK);
}

static void each_librarys_reproducer_builds(void **state) {
    (void)state;
    static const char *const calls[][2] = {{"cub.radix", "ties-past-a-tile"},
                                           {"cub.segmented", "ragged-segments"},
                                           {"thrust.sort", "ties-past-a-tile"}};
    bool running = strcmp(nvcc_options, "-ptx") != 0;
    assert_status(0,
                  "sortfuzz show $SOURCE/corpus/transposed.json --as repro --target tensor.cuda "
                  ">r.cu && " NVCC "r.cu $LIB/targets/tensor.cuda.so -o r %s",
                  running ? "&& ./r" : "");
    assert_status(0,
                  "sortfuzz show $SOURCE/targets/planted/cases/stress/early-read.json --as repro "
                  "--target tensor.cuda >r.cu && " NVCC "-c r.cu");
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        assert_status(0,
                      "sortfuzz show $SOURCE/corpus/%s.json --as repro --target %s >r.cu && " NVCC
                      "%s r.cu -o r %s",
                      calls[i][1], calls[i][0], nvcc_options, running ? "&& ./r" : "");
}

int main(int argc, char **argv) {
    bool compiling = argc > 1 && !strcmp(argv[1], "compile");
    if ((!compiling && !gpu_is_here()) || !tools_are_here("type nvcc && ls $LIB/cuda.so"))
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_launch_with_no_blocks_is_found_and_reproduced),
        FOLDER_TEST(faults_on_the_device_are_pinned_and_the_run_goes_on),
        FOLDER_TEST(an_error_that_is_returned_as_a_status_is_a_finding),
        FOLDER_TEST(each_stress_finds_its_bug),
        FOLDER_TEST(a_store_that_is_read_too_early_shows_in_traffic),
        FOLDER_TEST(real_sorts_stay_clean),
        FOLDER_TEST(each_librarys_reproducer_builds),
    };
    if (compiling) {
        nvcc_options = "-ptx"; /* the later stages take longest, and find no error of ours */
        cmocka_set_test_filter("each_librarys_reproducer_builds");
    } else if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    return run_group(tests);
}

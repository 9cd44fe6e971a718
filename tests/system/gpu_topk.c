/* Top-k kernels on a GPU. */
#include "tests/support.h"

#define QUICK "--corpus empty --known empty --seed 1 --jobs 4 --out out"
#define NVCC "nvcc -std=c++17 -cudart shared -Xlinker -rpath=$LIB "

static void right_kernels_raise_no_alarm(void **state) {
    (void)state;
    assert_status(0, "sortfuzz new my_topk.cu && sortfuzz run my_topk.cu topk.cuda --runs 10000 "
                     "--strict " QUICK);
}

static void each_planted_bug_is_found_and_reproduced(void **state) {
    (void)state;
    static const char *const bugs[][2] = {{"bucket", "many close but unequal keys"},
                                          {"ragged", "rows with lengths of their own"},
                                          {"padding", "a row shorter than k"},
                                          {"nan-row", "NaN"},
                                          {"zeros", "-0"}};
    for (size_t i = 0; i < COUNT_OF(bugs); i++) {
        assert_status(1, "rm -rf out && sortfuzz run planted.topk-%s.cuda --first --time 60 " QUICK,
                      bugs[i][0]);
        assert_contains(json_text(summary_entry("findings", 0), "trigger"), bugs[i][1]);
        assert_status(0,
                      NVCC "-c %s/repro.cu && " NVCC
                           "repro.o $LIB/targets/topk.cuda.so -o fixed && ./fixed && " NVCC
                           "repro.o $LIB/targets/planted/planted.topk-%s.cuda.so -o broken",
                      finding_folder().text, bugs[i][0]);
        assert_status(1, "./broken");
    }
}

int main(void) {
    if (!gpu_is_here() || !tools_are_here("type nvcc && ls $LIB/cuda.so"))
        return SKIPPED;
    const struct CMUnitTest tests[] = {FOLDER_TEST(right_kernels_raise_no_alarm),
                                       FOLDER_TEST(each_planted_bug_is_found_and_reproduced)};
    return run_group(tests);
}

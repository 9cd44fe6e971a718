/* The GPU adapters of Paddle and TensorFlow, as far as their CPU builds can show: where a result
 * is, the wait, and what each error means. `ci/python large` installs the two. */
#include "tests/support.h"

static const char *const FRAMEWORKS[] = {"paddle", "tensorflow"};

/* The founding report's argsort, and one with keys. */
static int replay(const char *framework, const char *fault, const char *shape) {
    return shell(
        "cp $SOURCE/tests/targets/cpu_as_gpu.py sitecustomize.py && rm -rf out && "
        "echo '{\"op\": \"argsort\", \"dtype\": \"int32\", \"shape\": %s, \"axis\": -2, "
        "\"descending\": true}' >case.json && FRAMEWORK=%s FAULT=%s PYTHONPATH=$PWD sortfuzz "
        "replay case.json --target %s.gpu --python $TREE/python/large --time 1 --out out",
        shape, framework, fault, framework);
}

static void a_right_result_passes_only_if_it_is_on_the_gpu(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(FRAMEWORKS); i++) {
        assert_int_equal(replay(FRAMEWORKS[i], "", "[2, 3, 4]"), 0);
        assert_int_equal(replay(FRAMEWORKS[i], "fallback", "[2, 3, 4]"), 3);
        assert_contains(printed(), "a result is not on the GPU");
    }
}

static void a_refused_launch_and_a_late_fault_are_cuda_errors(void **state) {
    (void)state;
    for (size_t i = 0; i < COUNT_OF(FRAMEWORKS) * 2; i++) {
        assert_int_equal(replay(FRAMEWORKS[i / 2], i % 2 ? "async" : "launch", "[0, 3, 4]"), 1);
        assert_string_equal(json_text(summary_entry("findings", 0), "kind"), "cuda-error");
    }
}

static void an_op_with_no_gpu_kernel_is_no_finding(void **state) {
    (void)state;
    assert_int_equal(replay("tensorflow", "no-kernel", "[2, 3, 4]"), 3);
    assert_string_equal(json_text(summary_entry("results", 0), "result"), "unsupported");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_right_result_passes_only_if_it_is_on_the_gpu),
        FOLDER_TEST(a_refused_launch_and_a_late_fault_are_cuda_errors),
        FOLDER_TEST(an_op_with_no_gpu_kernel_is_no_finding),
    };
    return tools_are_here("ls $TREE/python/large/ready") ? run_group(tests) : SKIPPED;
}

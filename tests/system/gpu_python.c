/* Python targets on a GPU, in the python3 on PATH. */
#include "tests/support.h"

#define QUICK "--corpus empty --seed 1 --jobs 4 --out out"
#define SLIPS "$SOURCE/tests/targets/gpu_slips.py"

static void only_a_fault_on_the_device_costs_an_executor(void **state) {
    (void)state;
    static const char *const slips[] = {"refused", "strays"};
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        assert_status(1, "rm -rf out; SLIP=%s sortfuzz run " SLIPS " --runs 300 " QUICK, slips[i]);
        assert_int_equal(summary_length("findings"), 1);
        assert_string_equal(json_text(summary_entry("findings", 0), "kind"), "cuda-error");
        assert_int_equal(json_int(summary_entry("targets", 0), "restarts") > 0, i == 1);
        assert_int_equal(finding_elements(), 5);
        assert_status(1, "SLIP=%s python3 %s/repro.py", slips[i], finding_folder().text);
        assert_status(0, "python3 %s/repro.py", finding_folder().text);
    }
}

static void pytorch_gives_only_what_is_known(void **state) {
    (void)state;
    assert_status(0, "sortfuzz run torch.cuda --runs 10000 --known $SOURCE/crashes " QUICK);
    assert_true(json_int(summary_entry("targets", 0), "checked") > 8000);
}

int main(void) {
    if (!gpu_is_here() || !tools_are_here("python3 -c 'import importlib.util as u; assert "
                                          "u.find_spec(\"cupy\") and u.find_spec(\"torch\")'"))
        return SKIPPED;
    const struct CMUnitTest tests[] = {FOLDER_TEST(only_a_fault_on_the_device_costs_an_executor),
                                       FOLDER_TEST(pytorch_gives_only_what_is_known)};
    return run_group(tests);
}

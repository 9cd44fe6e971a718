/* Calls under a framework's transforms, and targets that compile for each shape. */
#include "tests/support.h"

#define PYTHON "$TREE/python/current/bin/python"
#define RUN "sortfuzz run --python " PYTHON " --corpus empty --out out --seed 1 --jobs 2 "

static void a_transform_is_saved_by_name_and_reproduced(void **state) {
    (void)state;
    static const char *const calls[][2] = {
        {"'transform': 'compile', 'axis': 1", "jax.jit(call)(x)"},
        {"'transform': 'vmap', 'axis': 1", "jax.vmap(call, 0, 0)"},
        {"'transform': 'vmap', 'axis': -2, 'mapped_dim': 1", "jax.vmap(call, 2, 2)"},
        {"'transform': 'vmap', 'axis': 0, 'mapped_dim': 1", "jax.vmap(call, 2, 2)"},
        {"'transform': 'vmap', 'axis': -1, 'mapped_dim': 1", "jax.vmap(call, 1, 1)"}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        assert_status(
            0,
            "echo \"{'op': 'both', 'dtype': 'complex64', 'shape': [2, 3, 4], %s}\" >%zu.json && "
            "sortfuzz show %zu.json --as repro --target jax.cpu --python " PYTHON
            " | tee r.py && " PYTHON " r.py",
            calls[i][0], i, i);
        assert_contains(printed(), calls[i][1]);
    }
    assert_status(0, "sortfuzz replay ?.json --target jax.cpu --out out --python " PYTHON);
    assert_int_equal(json_int(summary_entry("targets", 0), "checked"), COUNT_OF(calls));
}

static void a_bug_in_a_transform_says_so(void **state) {
    (void)state;
    assert_status(1, "cat >sitecustomize.py <<'END'\n"
                     "import jax\n"
                     "vmap = jax.vmap\n"
                     "def turned(f, *axes, **more):\n"
                     "    if f.__name__ != 'call': return vmap(f, *axes, **more)\n"
                     "    return lambda x: vmap(f, *axes)(jax.numpy.flip(x, axes[0]))\n"
                     "jax.vmap = turned\n"
                     "END\n"
                     "echo \"{'dtype': 'int32', 'shape': [2, 2], 'transform': 'vmap', 'storage': "
                     "[1, 1, 2, 2]}\" >case.json;"
                     "PYTHONPATH=. sortfuzz replay case.json --target jax.cpu --time 8 --out out "
                     "--python " PYTHON);
    assert_contains(json_text(summary_entry("findings", 0), "trigger"), "vmap");
    assert_contains(printed(), "under vmap over dim 0");
}

static void write_target(const char *slip) {
    assert_status(0,
                  "cat >s.py <<'END'\n"
                  "import ctypes, os, time\n"
                  "import numpy as np\n"
                  "COMPILES, DTYPES, INDICES = True, ['int32'], False\n"
                  "LACKS = ['descending', 'scalar', 'batched']\n"
                  "def sort(x, axis, descending, stable):\n"
                  "    open(f'pid-{os.getpid()}', 'a').close()\n"
                  "    if x.size > 9: %s\n"
                  "    return np.sort(x, axis)\n"
                  "END",
                  slip);
}

static void each_lane_compiles_in_a_process_of_its_own(void **state) {
    (void)state;
    write_target("pass");
    assert_status(0, RUN "s.py --runs 3000 && test $(ls pid-* | wc -l) = 2");
    assert_status(0, "for file in pid-*; do test ! -e /proc/${file#pid-} || exit; done");
    write_target("ctypes.string_at(0)");
    assert_status(1, RUN "s.py --runs 3000 --first");
    assert_string_equal(json_text(summary_entry("findings", 0), "kind"), "memory-fault");
    assert_int_equal(finding_elements(), 10);
}

/* The other process would keep the run going. */
static void a_hang_in_one_process_is_noticed(void **state) {
    (void)state;
    write_target("os.path.exists('hung') or (open('hung', 'w'), time.sleep(600))");
    assert_status(1, "timeout 100 " RUN "s.py --runs 1000000000 --first --strict --timeout 0.05");
    assert_string_equal(json_text(summary_entry("findings", 0), "kind"), "hang");
}

static void jax_keeps_what_it_has_compiled(void **state) {
    (void)state;
    assert_status(0, "SORTFUZZ_CACHE=cache " RUN "jax.cpu --runs 100 --known $SOURCE/crashes");
    assert_status(0, "test $(find cache/builds -type f | wc -l) -ge 16");
}

int main(void) {
    if (!path_exists(path_in_tree("python/current/ready").text))
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_transform_is_saved_by_name_and_reproduced),
        FOLDER_TEST(a_bug_in_a_transform_says_so),
        FOLDER_TEST(each_lane_compiles_in_a_process_of_its_own),
        FOLDER_TEST(a_hang_in_one_process_is_noticed),
        FOLDER_TEST(jax_keeps_what_it_has_compiled),
    };
    return run_group(tests);
}

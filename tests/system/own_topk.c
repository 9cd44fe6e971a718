/* A user's own selections, and sorts that take only some sizes or arrays. */
#include "tests/support.h"

#define PYTHON "$TREE/python/current/bin/python"
#define RUN "sortfuzz run --python " PYTHON " --corpus empty --out out --seed 1 --jobs 1 "
#define ROWS "$SOURCE/tests/targets/rows.py"

static const char *of_finding(const char *key) {
    return json_text(summary_entry("findings", 0), key);
}

static void each_starter_passes_until_it_is_broken(void **state) {
    (void)state;
    static const char *const edits[][3] = {
        {"c", "s/ < row/ > row/", "topk of float32"},
        {"cpp", "s/ > row/ < row/", "unsorted topk of float32"},
        {"py", "s/if largest/if not largest/", "topk, unsorted topk of 12 dtypes"}};
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        const char *ending = edits[i][0];
        assert_status(
            0, "rm -rf out; sortfuzz new my_topk.%s && " RUN "my_topk.%s --runs 2000 --strict",
            ending, ending);
        assert_contains(printed(), edits[i][2]);
        assert_status(1, "sed '%s' my_topk.%s >wrong.%s && " RUN "wrong.%s --first --runs 2000",
                      edits[i][1], ending, ending, ending);
        assert_string_equal(of_finding("where"), "order");
        assert_int_equal(finding_elements(), 2);
        assert_status(1,
                      "sortfuzz compare my_topk.%s wrong.%s --runs 500 --jobs 1 --corpus empty "
                      "--out both --python " PYTHON,
                      ending, ending);
    }
}

static void a_promise_about_ties_is_checked(void **state) {
    (void)state;
    assert_status(
        0,
        "printf 'LACKS = [\"largest\", \"sorted\", \"scalar\", \"bad_k\"]\\nimport numpy as np\\n"
        "def topk(x, k, axis, largest, sorted):\\n"
        "    last = x.shape[axis] - 1 - np.flip(x, axis).argsort(axis, kind=\"stable\")\\n"
        "    return None, last.take(range(k), axis)\\n' >t.py && " RUN "t.py --runs 500");
    assert_status(1, "echo 'CONTRACT = \"always_stable\"' >>t.py; " RUN "t.py --runs 500 --first");
    assert_string_equal(of_finding("where"), "stability");
    assert_int_equal(finding_elements(), 2);
    assert_status(1, PYTHON " %s/repro.py", finding_folder().text);
    assert_contains(printed(), "left behind");
}

static void right_topks_raise_no_alarm(void **state) {
    (void)state;
    assert_status(0,
                  RUN "topk.cpu $LIB/targets/legal/legal.topk-*.so " ROWS " --runs 3000 --strict");
    assert_int_equal(json_int(summary_entry("targets", 0), "unsupported"), 0);
}

static void a_slip_in_padded_rows_is_shrunk_within_the_sizes(void **state) {
    (void)state;
    static const char *const slips[][2] = {{"padding", "a row shorter than k"},
                                           {"starts", "a row that starts after column 0"},
                                           {"rounds", "needs"}};
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        assert_status(1, "rm -rf out; SLIP=%s " RUN ROWS " --first --runs 5000", slips[i][0]);
        assert_string_equal(of_finding("kind"), "mismatch");
        assert_contains(of_finding("trigger"), slips[i][1]);
        assert_int_equal(finding_elements(), 3 * 64);
        assert_status(1, "SLIP=%s " PYTHON " %s/repro.py", slips[i][0], finding_folder().text);
        assert_contains(printed(), "AssertionError");
        assert_status(0, PYTHON " %s/repro.py", finding_folder().text);
    }
}

static void a_target_that_declines_is_told_its_sizes(void **state) {
    (void)state;
    assert_status(3, "SLIP=undeclared " RUN ROWS " --runs 2000");
    assert_contains(printed(), "SIZES = {\"length\": {\"min\": 64, \"power_of_two\": True}, "
                               "\"lines\": {\"min\": 3}, \"k\": [8, 32]}");
    assert_status(3, "sortfuzz new topk.c && sed -i '/^static int32_t topk/a if (call->lines < 33 "
                     "|| call->k != 16) return 1;' topk.c && " RUN "topk.c --runs 2000");
    assert_contains(printed(), "target->lines.min = 33; sortfuzz_allow(&target->k, 16);");
}

static void bad_sizes_are_refused(void **state) {
    (void)state;
    static const char *const sizes[][2] = {
        {"{'rows': [1]}", "SIZES has no 'rows'"},
        {"{'k': []}", "allows no value"},
        {"{'k': {'min': 1.5}}", "not a whole number"},
        {"{'length': {'min': 9, 'max': 15, 'power_of_two': True}}", "length"},
        {"{'length': [4], 'k': [8]}", "long enough"},
        {"{'length': [2**20], 'lines': [2**20]}", "limit"}};
    assert_status(0, "sortfuzz new topk.py");
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_status(2, "(cat topk.py; echo \"SIZES = %s\") >bad.py && " RUN "bad.py --runs 100",
                      sizes[i][0]);
        assert_contains(printed(), "bad.py");
        assert_contains(printed(), sizes[i][1]);
    }
}

static void a_file_may_have_every_selection(void **state) {
    (void)state;
    assert_status(0, "cat >all.py <<'END'\n"
                     "import numpy as np\n"
                     "LACKS = ['scalar', 'bad_k']\n"
                     "def partition(x, k, axis): return np.partition(x, k, axis)\n"
                     "def argpartition(x, k, axis): return np.argpartition(x, k, axis)\n"
                     "def kthvalue(x, k, axis):\n"
                     "    at = np.take(np.argsort(x, axis), [k - 1], axis)\n"
                     "    return np.take_along_axis(x, at, axis), at\n"
                     "DTYPES = ['int32', 'complex64']\n"
                     "CONTRACT = ['nan_last']\n"
                     "END\n" RUN "all.py --runs 2000");
    assert_contains(printed(), "Covered kthvalue, partition, argpartition of int32, complex64");
    assert_status(1, "sed -i 's/k - 1/k - 2/' all.py && " RUN "all.py --runs 2000 --first");
    assert_contains(of_finding("trigger"), "kthvalue");
}

static void arrays_are_packed_and_aligned_as_declared(void **state) {
    (void)state;
    assert_status(0, RUN "$ODD/picky.so --runs 5000 --strict");
    static const char *const slips[][2] = {{"SKIP_LAST", "order"}, {"OVERRUN", "scratch"}};
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        assert_status(1, "rm -rf out; %s=1 " RUN "$ODD/picky.so --runs 5000 --first --stress none",
                      slips[i][0]);
        assert_string_equal(of_finding("where"), slips[i][1]);
        assert_status(0,
                      "gcc -Wall -Werror -Wno-unused %s/repro.c $ODD/picky.so -o repro && ./repro",
                      finding_folder().text);
        assert_int_not_equal(shell("%s=1 ./repro", slips[i][0]), 0);
    }
}

int main(void) {
    if (!path_exists(path_in_tree("python/current/ready").text))
        return SKIPPED;
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(each_starter_passes_until_it_is_broken),
        FOLDER_TEST(a_promise_about_ties_is_checked),
        FOLDER_TEST(right_topks_raise_no_alarm),
        FOLDER_TEST(a_slip_in_padded_rows_is_shrunk_within_the_sizes),
        FOLDER_TEST(a_target_that_declines_is_told_its_sizes),
        FOLDER_TEST(bad_sizes_are_refused),
        FOLDER_TEST(a_file_may_have_every_selection),
        FOLDER_TEST(arrays_are_packed_and_aligned_as_declared),
    };
    return run_group(tests);
}

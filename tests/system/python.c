/* Python targets, on real interpreters and frameworks. ci/python installs them. */
#include "tests/support.h"

#define PYTHON "$PYTHONS/current/bin/python"
#define TORCH "$PYTHONS/torch-1.13/bin/python"
#define RUN "sortfuzz run --python " PYTHON " --corpus empty --out out --seed 1 --jobs 1 "
#define SLIPS "$SOURCE/tests/targets/slips.py"

static const char *of_finding(const char *key) {
    return json_text(summary_entry("findings", 0), key);
}

static void a_right_sort_is_clean_under_both_engines(void **state) {
    (void)state;
    assert_status(0, RUN SLIPS " --runs 5000 --strict");
    assert_true(json_int(summary_entry("targets", 0), "checked") > 4900);
    assert_status(0, RUN SLIPS " --runs 500 --strict --engine afl --jobs 2");
    assert_status(0, "SLIP=floods " RUN SLIPS " --runs 100");
}

static void each_slip_has_a_reproducer_that_fails_only_with_it(void **state) {
    (void)state;
    static const struct {
        const char *slip, *kind, *where;
        int64_t elements;
    } slips[] = {
        {"flips_ties", "mismatch", "stability", 2},
        {"nan_last", "mismatch", "order", 2},
        {"rounds", "mismatch", "pairing", 1},
        {"repeats_index", "mismatch", "indices", 301},
        {"in_place", "mismatch", "input", 2},
        {"squeezes", "mismatch", "shape", 1},
        {"wraps_axis", "mismatch", "axis", 1},
        {"raises", "exception", "ValueError", 0},
        {"faults", "memory-fault", NULL, 2},
        {"exits", "crash", NULL, 1},
        {"plain_zeros", "mismatch", "pairing", 1},
        {"starves", "exception", NULL, 1},
        {"float_indices", "exception", "TypeError", 1},
        {"overruns", "mismatch", "bounds", 1},
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++) {
        const char *slip = slips[i].slip;
        assert_status(1, "rm -rf out; SLIP=%s " RUN SLIPS " --first --strict --time 60", slip);
        assert_string_equal(of_finding("kind"), slips[i].kind);
        if (slips[i].where)
            assert_string_equal(of_finding("where"), slips[i].where);
        assert_true(finding_elements() <= slips[i].elements);
        Path folder = finding_folder();
        assert_true(shell("SLIP=%s " PYTHON " %s/repro.py", slip, folder.text) != 0);
        assert_null(strstr(printed(), "NameError"));
        assert_status(0, PYTHON " %s/repro.py", folder.text);
        assert_contains(printed(), "ok");
    }
}

static void a_reproducer_prints_a_long_line_from_where_it_goes_wrong(void **state) {
    (void)state;
    assert_status(0,
                  "echo '{\"op\": \"both\", \"dtype\": \"int32\", \"shape\": [900], \"recipe\": "
                  "{\"pattern\": \"ascending\"}}' >long.json; sortfuzz show long.json --as repro "
                  "--target " SLIPS " --python " PYTHON " >repro.py && " PYTHON " repro.py");
    assert_status(1, "SLIP=rounds_late " PYTHON " repro.py");
    assert_contains(printed(), "pairing: at 301, [300, 300, ");
    assert_true(strlen(printed()) < 1000);
}

static void a_reproducer_finds_its_target_wherever_the_project_lies(void **state) {
    (void)state;
    assert_status(1, "mkdir a && mv empty a && mkdir a/$'\\303\\251 \"\\\\' && cp " SLIPS
                     " a/?\\ */ && cd a && SLIP=squeezes " RUN "*/slips.py --first");
    assert_status(1, "mv a b && grep \"$PWD\" b/out/crashes/*/*/repro.py");
    assert_status(0, "cd b/out/crashes/*/* && " PYTHON " repro.py");
    assert_status(0, "mv b/out/crashes/*/*/repro.py . && cd b && " PYTHON " ../repro.py");
    assert_status(1, PYTHON " repro.py");
    assert_contains(printed(), "give the path of that file as the first argument");
    assert_status(0, PYTHON " repro.py " SLIPS);
}

static void a_file_is_imported_as_a_module_and_never_from_bytecode(void **state) {
    (void)state;
    assert_status(0, "echo '{\"op\": \"both\", \"dtype\": \"int8\", \"shape\": [2], \"storage\": "
                     "[2, 1]}' >case.json; mkdir in; echo 'STEP = +1' >in/neighbour.py");
    static const char *const names[] = {"my.sort", "colorsys", "select", "__main__"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_status(
            0,
            "f=in/%s.py; cp $SOURCE/tests/targets/module.py $f && sortfuzz show case.json "
            "--as repro --target $f --python " PYTHON " >r.py && " PYTHON " r.py && "
            "sortfuzz replay case.json --target $f --out out --python " PYTHON
            " && mv $f in/last.py",
            names[i]);
    /* An edit that keeps the size and the time. */
    assert_status(
        1, "cd in && " PYTHON " -m compileall -q . && cp -p neighbour.py old && "
           "sed -i s/+/-/ neighbour.py && touch -r old neighbour.py && cd .. && "
           "sortfuzz replay case.json --target in/last.py --time 1 --out out --python " PYTHON);
    assert_string_equal(of_finding("where"), "order");
    assert_status(1, PYTHON " %s/repro.py", finding_folder().text);
    assert_contains(printed(), "AssertionError: order");
}

static void a_slow_first_call_is_no_hang(void **state) {
    (void)state;
    assert_status(0, "SLIP=warms_up " RUN SLIPS " --timeout 0.1 --runs 300 --strict");
    assert_status(1,
                  "SLIP=hangs_at_times " RUN SLIPS " --timeout 0.1 --runs 300 --time 1 --strict");
    assert_string_equal(of_finding("kind"), "hang");
}

static void a_hang_is_reported(void **state) {
    (void)state;
    assert_status(
        1, "echo '{\"op\": \"both\", \"dtype\": \"int32\", \"shape\": [1]}' >case.json; SLIP=hangs "
           "sortfuzz replay case.json --target " SLIPS " --python " PYTHON
           " --out out --timeout 0.05 --time 2");
    assert_string_equal(of_finding("kind"), "hang");
    assert_status(0, "sed 's/later([0-9]*,/later(0.2,/' %s/repro.py >brief.py",
                  finding_folder().text);
    assert_status(1, "SLIP=hangs " PYTHON " brief.py " SLIPS);
    assert_contains(printed(), "Timeout");
    assert_status(1, "SLIP=declines " PYTHON " brief.py " SLIPS);
    assert_status(0, PYTHON " brief.py " SLIPS);
}

static void a_bug_that_only_some_compilations_have_is_flaky_and_not_gone(void **state) {
    (void)state;
    const char *replay =
        "SLIP=fickle sortfuzz replay %s --target " SLIPS " --python " PYTHON " --out out";
    shell("echo '{\"op\": \"both\", \"dtype\": \"int8\", \"shape\": [2], "
          "\"storage\": [1, 2]}' >case.json");
    assert_status(1, replay, "case.json");
    assert_contains(printed(), "flaky");
    shell("mkdir -p crashes && mv out/crashes/* crashes && rm -r out && printf .... >processes");
    assert_status(0, replay, "crashes");
    assert_string_equal(of_finding("status"), "known");
}

static void a_divergence_fails_a_run_only_on_request(void **state) {
    (void)state;
    assert_status(
        0,
        "cp $SOURCE/crashes/jax.cpu/4ab73e741e/case.json . && sortfuzz replay case.json --time 1 "
        "--target jax.cpu --out out --python " PYTHON);
    assert_string_equal(of_finding("kind"), "divergence");
    assert_status(1, "sortfuzz replay out/crashes --strict --out again --python " PYTHON);
}

static void a_rewritten_key_is_a_mismatch_until_it_is_declared(void **state) {
    (void)state;
    static const char *const kinds[][2] = {{"y == 0, 0", "may_rewrite_zero"},
                                           {"y != y, np.nan", "may_rewrite_nan"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        assert_status(
            1,
            "rm -rf out; printf '%%s\\n' 'import numpy as np' 'DTYPES = \"float32\"' "
            "'LACKS = \"descending\"' 'INDICES = False' 'def sort(x, axis, down, stable):' "
            "' y = np.sort(x, axis, kind=\"stable\")' ' return np.where(%s, y)' >s.py; " RUN
            "s.py --first --runs 3000",
            kinds[i][0]);
        assert_string_equal(of_finding("where"), "permutation");
        assert_status(0, "grep %s %s/report.md", kinds[i][1], finding_folder().text);
        assert_status(
            0, "rm -r out; echo 'CONTRACT = \"%s\"' >>s.py; " RUN "s.py --runs 2000 --strict",
            kinds[i][1]);
    }
}

static void a_file_sets_its_dtypes_and_contract(void **state) {
    (void)state;
    assert_status(
        0, "mkdir \"it's here\"; printf '\\xef\\xbb\\xbfimport numpy as np\\r\\n"
           "DTYPES = [np.float32, \"int8\"]\\r\\nLACKS = \"descending\"\\r\\nINDICES = False\\r\\n"
           "CONTRACT = [\"nan_last\", \"may_rewrite_nan\", \"always_stable\"]\\r\\n"
           "def sort(x, axis, descending, stable):\\r\\n"
           "\\treturn np.sort(x, axis, kind=\"stable\"), None' >\"it's here/my sort.py\"; " RUN
           "\"it's here/my sort.py\" --runs 2000 --strict");
    assert_true(json_int(summary_entry("targets", 0), "checked") > 1700);
    assert_status(0, "sed 's/, None$//' it*/*.py >alone.py; " RUN "alone.py --runs 200");
}

static void a_sort_may_give_its_indices_alone(void **state) {
    (void)state;
    assert_status(0, "printf 'LACKS = [\"descending\", \"scalar\"]\\nimport os\\n"
                     "def sort(x, axis, descending, stable):\\n"
                     "    keys = x // 2 if os.getenv(\"SLIP\") else x\\n"
                     "    return None, keys.argsort(axis, kind=\"stable\")' >s.py && " RUN
                     "s.py --runs 500 --strict");
    assert_contains(printed(), "Covered sort with indices of");
    assert_status(1, "SLIP=1 " RUN "s.py --runs 500 --first");
    assert_status(0, PYTHON " %s/repro.py", finding_folder().text);
    assert_status(1, "SLIP=1 " PYTHON " %s/repro.py", finding_folder().text);
    assert_contains(printed(), ", in row 0");
}

static void bad_files_and_interpreters_are_explained(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"def sort(:", "bad.py: SyntaxError"},
        {"x = 1\\n1 / 0", "bad.py:2: ZeroDivisionError"},
        {"x = 1", "defines no function sort"},
        {"def sort(x, axis=-1): pass", "sort must take (x, axis, descending, stable)"},
        {"def sort(*call): pass\\nDTYPES = [\"flaot32\"]", "did you mean 'float32'"},
        {"def sort(*call): pass\\nFRAMEWORK = \"torch\"", "did you mean 'torch.cpu'"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_status(2, "printf '%s' >bad.py; " RUN "bad.py", files[i][0]);
        assert_contains(printed(), files[i][1]);
    }
    assert_status(3, "echo 'import no_such_thing' >needy.py; " RUN "needy.py");
    assert_contains(printed(), "no_such_thing");
    assert_status(3, RUN "paddle.cpu");
    assert_contains(printed(), "pip install paddlepaddle");
    assert_status(3, "sortfuzz run numpy --python ./nowhere --out out");
    assert_contains(printed(), "./nowhere: No such file");
    assert_status(3, "CUDA_VISIBLE_DEVICES= " RUN "jax.gpu");
}

/* Its status, with these lines after a right sort. */
static int status_with(const char *lines) {
    return shell("sortfuzz new s.py >/dev/null && printf '%s' >>s.py; " RUN "s.py --runs 300; "
                 "status=$?; rm -r s.py out; exit $status",
                 lines);
}

static void what_looks_meant_for_us_is_never_ignored(void **state) {
    (void)state;
    static const char *const ignored[][2] = {
        {"def bottomk(x, k, axis): pass", "s.py:26: bottomk would never be tested"},
        {"def topk(x, k): pass", "topk must take (x, k, axis, largest, sorted)"},
        {"def argsort(x, axis, descending, stable): pass", "rename it _argsort"},
        {"kth_value = lambda a, k: a\\nif __name__ == \"__main__\": kth_value(1, 1)", "kth_value"},
        {"def partition(x, kth): return x\\nnp.ones(partition(1, 1))", "partition"},
        {"DTYPE = \"int8\"", "DTYPE is not a setting, and nothing reads it; the nearest is DTYPES"},
        {"dtypes: list = [np.int8]", "nearest is DTYPES"},
        {"if np: MAXCOUNT = 9", "nearest is MAX_COUNT"},
        {"SIZES = [8, 16]", "SIZES is not a dict of length, lines, k"},
        {"INDICES = \"False\"", "neither True nor False"}};
    for (size_t i = 0; i < COUNT_OF(ignored); i++) {
        assert_int_equal(status_with(ignored[i][0]), 2);
        assert_contains(printed(), ignored[i][1]);
    }
    assert_int_equal(
        status_with(
            "from numpy import argpartition\\n"
            "def partition(a, low, high): pass\\n"
            "def _topk(x, k): pass\\n"
            "def argsort(x, axis, *flags): return right(x, axis, *flags)\\n"
            "right, ways = sort, {}\\nways[0] = argsort\\n"
            "def sort(*call): return ways[0](*call)\\n"
            "dtypes = [np.int8]\\nDTYPES = dtypes\\nSIZES = [1]\\nTILE = 4\\nPADDING = np.inf\\n"
            "def benchmark(): return SIZES"),
        0);
}

/* The result of one case on a file that reaches the adapter that serves it, as no user's would. */
static const char *result_with(const char *meddling, const char *sort_body) {
    shell(
        "echo '{\"op\": \"both\", \"dtype\": \"int8\", \"shape\": [2]}' >case.json; "
        "rm -rf out; printf '%%s\\n' 'from sortfuzz_python import adapter, caller, user_file' '%s' "
        "'DTYPES = \"int8\"' 'def sort(x, axis, descending, stable): %s' >odd.py; "
        "sortfuzz replay case.json --target odd.py --out out --time 1 --python " PYTHON,
        meddling, sort_body);
    return json_text(summary_entry("results", 0), "result");
}

static void what_the_worker_says_of_a_call_is_what_is_reported(void **state) {
    (void)state;
    static const char *const faults[][2] = {
        {"adapter.Adapter.strides = lambda self, tensor: ()", "not-delivered"},
        {"user_file.UserFile.is_limited_dtype = lambda *_: True", "divergence"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_string_equal(result_with(faults[i][0], "raise TypeError"), faults[i][1]);
        assert_int_equal(json_int(summary_entry("targets", 0), "not_delivered"), i == 0);
    }
}

static void an_error_in_copying_a_result_counts_only_if_the_result_is_unreadable(void **state) {
    (void)state;
    static const char *const readers[][2] = {{"{}.tolist()", "not-delivered"},
                                             {"{}.lost", "exception"}};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        Path meddling = path_of("adapter.Adapter.deliver = None; adapter.Adapter.listed = \"%s\"",
                                readers[i][0]);
        assert_string_equal(result_with(meddling.text, "return x, x.argsort()"), readers[i][1]);
    }
}

static void a_stated_limit_excuses_only_a_case_that_is_past_it(void **state) {
    (void)state;
    static const struct {
        int most;
        const char *error, *result;
    } cases[] = {{1, "too long", "unsupported"},
                 {1, "negative size", "exception"},
                 {INT32_MAX, "too long", "exception"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Path meddling = path_of("adapter.Adapter.int32_limits = [\"long\"]; caller.INT32_MAX = %d",
                                cases[i].most);
        Path body = path_of("raise ValueError(\"%s\")", cases[i].error);
        assert_string_equal(result_with(meddling.text, body.text), cases[i].result);
    }
}

static void nothing_outlives_a_killed_run(void **state) {
    (void)state;
    assert_status(
        0,
        "cp " SLIPS " mine.py; " RUN "$PWD/mine.py >log & "
        "until [ $(pgrep -cf \"[s]ortfuzz/python $PWD/\") -ge 3 ]; do sleep 0.1; done; kill -9 $!; "
        "for i in $(seq 100); do pgrep -f \"[s]ortfuzz/python $PWD/\" || exit 0; sleep 0.1; done; "
        "exit 1");
}

static void nor_does_an_import_that_never_ends(void **state) {
    (void)state;
    assert_status(
        0,
        "echo 'import time; open(\"began\", \"w\"); time.sleep(60)' >mine.py; " RUN
        "$PWD/mine.py & "
        "until [ -e began ]; do kill -0 $! || exit; sleep 0.1; done; kill $!; "
        "for i in $(seq 100); do pgrep -f \"[s]ortfuzz/python $PWD/\" || exit 0; sleep 0.1; done; "
        "exit 1");
}

static void numpy_and_jax_break_no_promise(void **state) {
    (void)state;
    /* Its float16 sort for that instruction set has a bug, which crashes/numpy holds. */
    assert_status(0, "NPY_DISABLE_CPU_FEATURES='AVX512_ICL AVX512_SPR' " RUN "numpy --runs 10000");
    assert_true(json_int(summary_entry("targets", 0), "checked") > 8500);
    assert_status(
        0, "echo '{\"dtype\": \"float32\", \"shape\": [2], \"storage\": [1e-42, 0]}' >tiny.json; "
           "sortfuzz replay tiny.json --target numpy --target jax.cpu --out both --time 3 "
           "--python " PYTHON);
    assert_contains(printed(), "divergence (new)  pass");
    assert_contains(printed(), "float32, shape [2]: [1e-42, 0]\n");
    assert_contains(printed(), "float32, shape [2]: [0, 1e-42]\n");
    assert_status(1, PYTHON " both/crashes/jax.cpu/*/repro.py");
    assert_contains(printed(), "AssertionError");
}

static void the_ties_of_jax_top_k_are_held_to_its_promise(void **state) {
    (void)state;
    assert_status(
        0, "echo '{\"op\": \"topk\", \"k\": 3, \"descending\": true, \"dtype\": \"float32\", "
           "\"shape\": [5], \"storage\": [-0.0, 0, 1, -0.0, -1]}' >ties.json; "
           "sortfuzz show ties.json --as repro --target jax.cpu --python " PYTHON
           " >right.py && " PYTHON " right.py");
    assert_status(1, "sed 's/all_indices = .*/&; all_indices[2] = 3/' right.py | " PYTHON);
    assert_contains(printed(), "stability: a tie before index 3 was left behind");
}

static void a_k_near_the_length_costs_few_compilations(void **state) {
    (void)state;
    assert_status(
        0, "echo '{\"op\": \"partition\", \"k\": 14885, \"dtype\": \"int8\", \"shape\": "
           "[14888], \"recipe\": {\"palette\": \"numbers\", \"seed\": 441080}}' >k.json; "
           "JAX_COMPILATION_CACHE_DIR=$PWD/cache JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS=0 "
           "sortfuzz shrink k.json --target jax.cpu --python " PYTHON);
    assert_status(0, "ls cache | wc -l");
    assert_in_range(strtol(printed(), NULL, 10), 1, 80);
}

static void pytorch_1_13_dies_of_a_zero_stride(void **state) {
    (void)state;
    assert_status(0, "ls /dev/shm >before");
    assert_status(1, RUN "torch.cpu --first --time 120 --python $PYTHONS/torch-1.13");
    assert_string_equal(of_finding("kind"), "arithmetic-fault");
    assert_contains(of_finding("trigger"), "a stride of 0");
    assert_contains(of_finding("trigger"), "a stable sort");
    assert_int_equal(finding_elements(), 1);
    assert_status(0, "ls /dev/shm | diff before -");
    assert_status(0, "grep 'set_num_threads(1)' %s/repro.py", finding_folder().text);
    assert_status(128 + 8, TORCH " %s/repro.py; exit", finding_folder().text);
}

static void a_reproducer_reads_a_strided_result_from_its_storage(void **state) {
    (void)state;
    assert_status(
        0,
        "echo '{\"op\": \"both\", \"dtype\": \"int8\", \"shape\": [2, 3], \"out_strides\": "
        "[1, 4]}' >out.json; sortfuzz show out.json --as repro --target torch.cpu --python " TORCH
        " >right.py && " TORCH " right.py");
    assert_status(1, "sed 's/.*torch.sort.*/&; values = values.clone(); values_storage.fill_(9)/' "
                     "right.py | " TORCH);
    assert_contains(printed(), "AssertionError: bounds: element 2 was written");
}

static void the_starter_is_right_and_environments_compare(void **state) {
    (void)state;
    assert_status(0, "sortfuzz new s.py && " RUN "s.py --runs 2000 --strict");
    /* An interpreter whose environment has a slip. */
    assert_status(
        1, "mkdir -p env/bin && printf '#!/bin/sh\\nSLIP=flips_ties exec %%s \"$@\"' " PYTHON
           " >env/bin/python && chmod +x env/bin/python && rm -r out && sortfuzz compare " PYTHON
           " env --target " SLIPS " --first --jobs 1 --corpus empty --out out");
    assert_string_equal(of_finding("where"), "stability");
    assert_status(1, "cd %s && eval \"$(grep '^    sortfuzz replay' report.md)\"",
                  finding_folder().text);
}

int main(int argc, char **argv) {
    bool torch = argc > 1 && !strcmp(argv[1], "torch");
    setenv("PYTHONS", path_in_tree("python").text, 1);
    if (!path_exists(path_in_tree(torch ? "python/torch-1.13/ready" : "python/current/ready").text))
        return SKIPPED;
    const struct CMUnitTest old[] = {
        FOLDER_TEST(pytorch_1_13_dies_of_a_zero_stride),
        FOLDER_TEST(a_reproducer_reads_a_strided_result_from_its_storage)};
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_right_sort_is_clean_under_both_engines),
        FOLDER_TEST(each_slip_has_a_reproducer_that_fails_only_with_it),
        FOLDER_TEST(the_starter_is_right_and_environments_compare),
        FOLDER_TEST(a_reproducer_prints_a_long_line_from_where_it_goes_wrong),
        FOLDER_TEST(a_reproducer_finds_its_target_wherever_the_project_lies),
        FOLDER_TEST(a_file_is_imported_as_a_module_and_never_from_bytecode),
        FOLDER_TEST(a_slow_first_call_is_no_hang),
        FOLDER_TEST(a_hang_is_reported),
        FOLDER_TEST(a_bug_that_only_some_compilations_have_is_flaky_and_not_gone),
        FOLDER_TEST(a_divergence_fails_a_run_only_on_request),
        FOLDER_TEST(a_rewritten_key_is_a_mismatch_until_it_is_declared),
        FOLDER_TEST(a_file_sets_its_dtypes_and_contract),
        FOLDER_TEST(a_sort_may_give_its_indices_alone),
        FOLDER_TEST(bad_files_and_interpreters_are_explained),
        FOLDER_TEST(what_looks_meant_for_us_is_never_ignored),
        FOLDER_TEST(what_the_worker_says_of_a_call_is_what_is_reported),
        FOLDER_TEST(an_error_in_copying_a_result_counts_only_if_the_result_is_unreadable),
        FOLDER_TEST(a_stated_limit_excuses_only_a_case_that_is_past_it),
        FOLDER_TEST(nothing_outlives_a_killed_run),
        FOLDER_TEST(nor_does_an_import_that_never_ends),
        FOLDER_TEST(numpy_and_jax_break_no_promise),
        FOLDER_TEST(the_ties_of_jax_top_k_are_held_to_its_promise),
        FOLDER_TEST(a_k_near_the_length_costs_few_compilations),
    };
    if (argc > 1 && !torch)
        cmocka_set_test_filter(argv[1]);
    return torch ? run_group(old) : run_group(tests);
}

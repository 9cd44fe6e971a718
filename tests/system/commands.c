/* The commands, their exit statuses and their files, as a script sees them. */
#include "tests/support.h"

#define EXPANDED                                                                                   \
    "echo '{\"dtype\": \"float32\", \"shape\": [1, 1, 1], \"strides\": [0, 0, 0], \"axis\": 1,"    \
    " \"descending\": true, \"stable\": true, \"storage\": [1.0]}' >expanded.json && "

static void targets_says_what_can_run(void **state) {
    (void)state;
    assert_status(0, "CUDA_VISIBLE_DEVICES= sortfuzz targets >list && "
                     "grep -E '^cub.radix .* no: (no GPU|no working GPU|not built)' list && tail "
                     "-n 20 list | grep ^triton");
    assert_status(0, "echo \"{\\\"targets\\\": $(sortfuzz targets --json)}\" >s && mkdir out && mv "
                     "s out/summary.json");
    json_object *first = summary_entry("targets", 0);
    assert_string_equal(json_text(first, "name"), "cpu.qsort");
    assert_true(json_object_get_boolean(json_object_object_get(first, "available")));
    assert_contains(json_text(first, "version"), "glibc");
    assert_status(3, "sortfuzz targets --python false >/dev/full");
}

static void bad_usage_is_status_2(void **state) {
    (void)state;
    static const char *const lines[][2] = {
        {"", "Usage"},
        {"fuzz", "no command \"fuzz\""},
        {"run --tim 5", "--tim"},
        {"run --time 5x", "\"5x\" is not a time"},
        {"run --jobs 0", "from 1 to 64"},
        {"run --seed -1", "--seed"},
        {"run --engine honggfuzz", "neither libfuzzer nor afl"},
        {"run cub.radish", "no target is named \"cub.radish\""},
        {"run missing.so", "missing.so: No such file"},
        {"run empty/", "empty/: is a folder"},
        {"run $SOURCE/README.md", "a target's file ends in .c"},
        {"run $LIB/no-coverage.so", "has no SORTFUZZ_TARGET block"},
        {"run cpu.qsort --corpus missing", "missing: No such file"},
        {"run cpu.qsort --known missing", "missing: No such file"},
        {"run numpy --diff /dev/null", "numpy has none"},
        {"run --diff /dev/null", "name a target that has it"},
        {"compare cpu.qsort", "usage: sortfuzz compare OLD NEW | --base"},
        {"replay", "usage: sortfuzz replay PATH"},
        {"show $SOURCE/corpus", "takes one"},
        {"shrink $SOURCE/corpus/no-rows.json", "--target"},
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        assert_status(2, "sortfuzz %s", lines[i][0]);
        assert_contains(printed(), lines[i][1]);
    }
    assert_false(path_exists("sortfuzz-out"));
}

static void a_bad_file_is_status_2_and_named(void **state) {
    (void)state;
    static const char *const files[][2] = {
        {"head -c 20 $SOURCE/tests/golden/view.input", "the input is truncated"},
        {"cat /bin/true", "neither a sortfuzz input nor|not a text file"},
        {"head -c 70000000 /dev/zero", "larger than the limit of 64 MiB"},
        {"{ echo {; yes '/*' | head -n 3000000; }", "the text ends too soon"},
        {"printf '\\x89SFZ\\x07\\x00'", "version 7 needs a newer sortfuzz"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        assert_status(0, "mkdir -p in && %s >in/bad", files[i][0]);
        static const char *const commands[] = {"show in/bad", "replay in",
                                               "run cpu.qsort --corpus in"};
        for (size_t k = 0; k < COUNT_OF(commands); k++) {
            assert_status(2, "sortfuzz %s 2>error", commands[k]);
            assert_status(0, "grep -E 'in/bad: .*(%s)' error", files[i][1]);
        }
    }
    assert_status(2, "cp -r $SOURCE/tests/golden/finding kept && sed -i 's/\"version\": "
                     "1/\"version\": 2/' kept/finding.json"
                     " && sortfuzz run cpu.qsort --known kept");
    assert_contains(printed(), "kept/finding.json: finding version 2 needs a newer sortfuzz");
}

static void no_key_of_a_case_file_is_dropped_in_silence(void **state) {
    (void)state;
    assert_status(0, "echo '{\"dtype\": \"int8\", \"shape\": [9], /* \"shape\": */ \"recipe\": "
                     "{\"seed\": 1}, \"segments\": {\"count\": 2, \"seed\": 1}}' >a.json && "
                     "sortfuzz show a.json 2>&1 >/dev/null");
    assert_string_equal(printed(), "");
    assert_status(2, "sed 's/}}/}, \"shape\": [7]}/' a.json >b.jsonl && sortfuzz show b.jsonl");
    assert_contains(printed(), "b.jsonl:1: the key \"shape\" is repeated");
    assert_status(0, "echo \"{'dtype': 'int8', 'shape': [1], 'offset': 0, 'storage': [1, 2, 3]}\" "
                     ">c.json && sortfuzz show c.json >d.json 2>&- && sortfuzz show d.json");
    assert_contains(printed(), "d.json: the view leaves out the last 2 of the 3 keys");
}

static void a_limit_on_memory_or_files_is_no_crash(void **state) {
    (void)state;
    assert_status(0,
                  "{ echo '{\"dtype\": \"int8\", \"shape\": [2000000], \"storage\": ['; yes 1, | "
                  "head -n 2000000; echo ']}'; } >big.json && ulimit -v 100000 && "
                  "sortfuzz show big.json | grep storage | grep -o 1 | wc -l");
    assert_string_equal(printed(), "2000000\n");
    assert_status(
        3, "sed -i s/storage/strides/ big.json && ulimit -v 100000 && sortfuzz show big.json");
    assert_string_equal(printed(), "sortfuzz: out of memory\n");
    assert_status(3, "ulimit -v 200000 && sortfuzz run cpu.qsort --runs 10 --out out");
    assert_contains(printed(), "`ulimit -v` is too low");
    assert_status(3, "ulimit -f 100 && sortfuzz run cpu.qsort --runs 10 --out out");
    assert_contains(printed(), "`ulimit -f` is too low");
    assert_status(3,
                  "(ulimit -f 0 && sortfuzz show $SOURCE/corpus/no-rows.json >a.json) 2>&1 | cat;"
                  " exit $PIPESTATUS");
    assert_contains(printed(), "cannot write the output: File too large");
}

#define PASS "sortfuzz run cpu.qsort --runs 3000 --out out"
/* Root too is bound by a file's mode once it has lost this. */
#define BOUND "$([ $UID != 0 ] || echo setpriv --bounding-set -dac_override) "

static void an_earlier_pass_is_not_taken_for_this_runs(void **state) {
    (void)state;
    assert_status(2, PASS " && sortfuzz report out --out out && echo bad >s.c && "
                          "SORTFUZZ_CACHE=cache sortfuzz run s.c --out out");
    assert_status(0, "echo mine >out/report.md && " PASS " && ls out");
    assert_contains(printed(), "\ncorpus\ncrashes\nreport.md\nsummary.json\n");
    assert_status(3,
                  "chmod -R a-w out && " BOUND PASS "; status=$?; chmod -R u+w out; exit $status");
    assert_contains(printed(), "out: cannot be written: Permission denied");
    assert_contains(printed(), "The results in out are an earlier run's");
    assert_status(3, "chmod a-w out && " BOUND PASS "; status=$?; chmod u+w out; exit $status");
    assert_status(1, "test -s out/summary.json");
}

static void a_runner_that_checks_nothing_is_never_green(void **state) {
    (void)state;
    assert_status(3, "CUDA_VISIBLE_DEVICES= sortfuzz run cub.radix --time 5 --out out");
    assert_contains(printed(), "cub.radix cannot run");
    assert_status(3, "CUDA_VISIBLE_DEVICES= sortfuzz run cpu.qsort 'cub.*' --time 5 --out out");
    assert_status(3, "sortfuzz run $ODD/refuses.so --runs 100 --out out");
    assert_status(3, "sortfuzz run $ODD/dies_loading.so --out out");
    assert_contains(printed(), "died of SIGABRT while starting");
    assert_status(3, "sortfuzz replay empty --out out");
    assert_status(3, "PATH=$TREE/bin sortfuzz run cpu.qsort --engine afl --out out");
    assert_contains(printed(), "needs AFL++");
}

static void a_bare_run_says_what_it_leaves_out(void **state) {
    (void)state;
    assert_status(
        0,
        "CUDA_VISIBLE_DEVICES= sortfuzz run --runs 500 --seed 7 --out out --known $SOURCE/crashes");
    bool dry = path_exists(path_in_tree("lib/sortfuzz/stand-in.so").text);
    assert_contains(printed(), dry ? "no values compared] cub.radix runs only its host code: no "
                                   : "cub.radix is skipped: ");
    assert_contains(printed(), "seed 7");
    assert_null(strstr(printed(), "planted"));
    assert_null(strchr(printed(), '\r'));
    assert_true(summary_length("targets") >= (dry ? 10 : 4));
    json_object *target = summary_entry("targets", 0);
    assert_int_equal(json_int(target, "checked") + json_int(target, "unsupported"), 500);
}

static void a_terminal_gets_a_live_line(void **state) {
    (void)state;
    assert_status(0, "TERM=xterm script -qec 'sortfuzz run cpu.qsort --time 2s' /dev/null");
    assert_contains(printed(), "\rcpu.qsort: 0:0");
    assert_contains(printed(), " cases/s, coverage ");
}

static void replay_prints_a_table(void **state) {
    (void)state;
    assert_status(1, EXPANDED "sortfuzz replay expanded.json --target planted.zero-stride --target "
                              "'cpu.q*' --target tensor.cpu --out out >table");
    assert_status(0, "grep -E '^case +cpu.qsort +tensor.cpu +planted.zero-stride$' table");
    assert_status(0,
                  "grep -E '^expanded.json +unsupported +pass +arithmetic-fault \\(new\\)$' table");
    assert_string_equal(json_text(summary_entry("findings", 0), "kind"), "arithmetic-fault");
    assert_status(0, "sed s/true,\\ \\\"sto/false,\\ \\\"sto/ expanded.json >unstable.json && "
                     "sortfuzz replay unstable.json --target planted.zero-stride --out out");
    assert_status(3, "sortfuzz replay $SOURCE/corpus/no-keys.json --target 'cpu.*' --out other");
    assert_contains(printed(), "it does not declare double buffers");
}

static void show_turns_one_form_into_another(void **state) {
    (void)state;
    assert_status(0, "sortfuzz show $SOURCE/tests/golden/view.input >a.json && sortfuzz show "
                     "a.json --as input >b && cmp b $SOURCE/tests/golden/view.input");
    assert_status(0, "sortfuzz show a.json --as repro --target tensor.cpu >repro.c && gcc repro.c "
                     "$LIB/targets/tensor.cpu.so -o repro && ./repro");
    assert_status(3, "sortfuzz show a.json >/dev/full");
}

static void an_installed_tree_can_be_moved(void **state) {
    (void)state;
    assert_status(0, "cmake --install $TREE --prefix first --strip && mv first 'a b' && 'a "
                     "b/bin/sortfuzz' run cpu.std-asan cpu.qsort --runs 300"
                     " && 'a b/bin/sortfuzz' run cpu.qsort --runs 300 --engine afl");
    assert_status(1, "grep -rlF \"$(realpath $TREE)/lib\" 'a b'");
}

static void a_library_built_by_hand_is_a_target(void **state) {
    (void)state;
    assert_status(0, "sortfuzz new my_sort.c &&"
                     " gcc -O2 -g -shared -fPIC -fsanitize-coverage=trace-pc "
                     "-I$SOURCE/harness/include my_sort.c -o my_sort.so &&"
                     " sortfuzz run my_sort.so --runs 2000 --out out");
    assert_string_equal(json_text(summary_entry("targets", 0), "name"), "my_sort");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(targets_says_what_can_run),
        FOLDER_TEST(bad_usage_is_status_2),
        FOLDER_TEST(a_bad_file_is_status_2_and_named),
        FOLDER_TEST(no_key_of_a_case_file_is_dropped_in_silence),
        FOLDER_TEST(a_limit_on_memory_or_files_is_no_crash),
        FOLDER_TEST(an_earlier_pass_is_not_taken_for_this_runs),
        FOLDER_TEST(a_runner_that_checks_nothing_is_never_green),
        FOLDER_TEST(a_bare_run_says_what_it_leaves_out),
        FOLDER_TEST(a_terminal_gets_a_live_line),
        FOLDER_TEST(replay_prints_a_table),
        FOLDER_TEST(show_turns_one_form_into_another),
        FOLDER_TEST(an_installed_tree_can_be_moved),
        FOLDER_TEST(a_library_built_by_hand_is_a_target),
    };
    return run_group(tests);
}

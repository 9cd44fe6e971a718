/* Neither a target's processes nor its words get out of a run. */
#include "tests/support.h"

#define QUICK " --corpus empty --seed 1 --jobs 1 --timeout 20 --out out"
/* Each leaves a daemon with no session, parent, descriptor or variable of ours. */
#define DAEMON "setsid -f env -i bash -c 'echo $$ >>pids; exec sleep 60' <&- >&- 2>&-"
#define ALL_GONE                                                                                   \
    "test -s pids && for i in {1..%d}; do ps -o stat= -p $(paste -sd, pids) | grep -qv Z || "      \
    "exit 0; sleep 0.05; done; xargs kill <pids; exit 1"

static void write_file(const char *path, const char *text) {
    Error error;
    assert_true(file_write(path, text, strlen(text), &error));
}

static void assert_nothing_outlives(const char *target) {
    assert_status(0, "sortfuzz run %s --runs 1000" QUICK, target);
    assert_status(0, ALL_GONE, 1);
    assert_status(137,
                  "rm pids; set -m; sortfuzz run %s" QUICK
                  " & until test -s pids; do kill -0 $! || "
                  "exit; sleep 0.05; done; kill -9 -- -$!; wait $!",
                  target);
    assert_status(0, ALL_GONE, 100);
}

static void a_compiled_targets_daemons_end_with_the_run(void **state) {
    (void)state;
    write_file("daemon.c",
               "#include <stdlib.h>\n__attribute__((constructor)) static void start(void)"
               " { if (system(\"" DAEMON "\")) abort(); }");
    assert_status(0, "sortfuzz new s.c");
    assert_nothing_outlives("s.c --cflags daemon.c");
}

static void a_python_targets_daemons_end_with_the_run(void **state) {
    (void)state;
    if (!path_exists(path_in_tree("python/current/ready").text))
        skip_without("the Python that ci/python installs");
    write_file("daemon.py", "import subprocess\nsubprocess.run(['bash', '-c', \"" DAEMON "\"])\n");
    assert_status(0, "sortfuzz new s.py && cat daemon.py >>s.py");
    assert_nothing_outlives("s.py --python $TREE/python/current");
}

static void assert_no_command_is_printed(void) {
    static const char *const commands[] = {"::warning", "##[", "##vso[", "?[0m"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        if (strstr(printed(), commands[i]))
            fail_msg("%s is in:\n%s", commands[i], printed());
    assert_contains(printed(), "warning::a");
}

static void no_command_reaches_a_ci_runner(void **state) {
    (void)state;
    write_file("words.h", "#define WORDS \"::warning::a ##[error]b\\033[0m\\n##vso[task.c]\"\n"
                          "#pragma message WORDS\n");
    assert_status(1, "sortfuzz new s.c >/dev/null && sed -i -e 's/\"my_sort 1.0\"/WORDS/' -e "
                     "'s/return SORTFUZZ_OK/return sortfuzz_fail(call, SORTFUZZ_ERROR, WORDS)/' s.c"
                     " && mv s.c $'\\n::warning::a.c' && sortfuzz run *.c --cflags '-include "
                     "words.h' --first" QUICK);
    assert_no_command_is_printed();
    assert_contains(json_text(summary_entry("findings", 0), "detail"), "[error]b ##vso [task.c]");
    assert_status(2, "sortfuzz show $'\\n::warning::a ##[error].json'");
    assert_no_command_is_printed();
}

int main(void) {
    setenv("SORTFUZZ_CACHE", "cache", 1);
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_compiled_targets_daemons_end_with_the_run),
        FOLDER_TEST(a_python_targets_daemons_end_with_the_run),
        FOLDER_TEST(no_command_reaches_a_ci_runner),
    };
    return run_group(tests);
}

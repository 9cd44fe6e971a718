/* `compare --base`, `--diff` on host code, and `git bisect`. */
#include "tests/support.h"

#include <unistd.h>

#define QUICK "--corpus $HERE/empty --known $HERE/empty --seed 1 --out $HERE/out"
#define COMMIT "git add -A && git -c user.name=test -c user.email=test@localhost commit -qm change"
#define STATE "find . -type f -printf '%%p %%s %%T@\\n' | sort"

/* The sort is in a header that only a relative flag finds. */
static int make_project(void **state) {
    char here[PATH_MAX];
    if (enter_folder(state) || !getcwd(here, sizeof here))
        return 1;
    setenv("HERE", here, 1);
    setenv("SORTFUZZ_CACHE", path_of("%s/cache", here).text, 1);
    return shell(
        "git init -q 'my project' && cd my* && mkdir fuzz include && sortfuzz new fuzz/s.c && "
        "sed -n '/^static void my_sort/,/^}/p' fuzz/s.c >include/sort.h && "
        "sed -i '/^static void my_sort/,/^}/c #include <sort.h>' fuzz/s.c && " COMMIT);
}

#define PROJECT_TEST(name) cmocka_unit_test_setup_teardown(name, make_project, leave_folder)

static int64_t changed(const char *key) {
    return json_int(summary_entry("kernel_coverage", 0), key);
}

static void a_break_is_found_and_the_checkout_is_untouched(void **state) {
    (void)state;
    assert_status(0, "cd my* && sed -i 's/at > 0/at > 1/' include/sort.h && " STATE " >../before");
    static const char *const commands[] = {
        "sortfuzz compare --base HEAD fuzz/s.c --cflags -Iinclude",
        "cd fuzz && sortfuzz compare --base HEAD s.c --cflags -isystem../include",
        "cd .. && sortfuzz compare --base HEAD my*/fuzz/s.c --cflags \"'-I$OLDPWD/include'\""};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_status(1, "rm -rf out && cd my* && %s --first " QUICK, commands[i]);
        assert_contains(printed(), "broke: 1");
        assert_int_equal(changed("changed_lines"), 1);
        assert_int_equal(changed("changed_reached"), 1);
    }
    assert_status(0, "cd my* && " STATE " | cmp - ../before");
}

static void a_fix_passes_and_no_change_is_no_pass(void **state) {
    (void)state;
    const char *compare =
        "cd my* && sortfuzz compare --base %s fuzz/s.c --cflags -Iinclude --runs 2000 " QUICK;
    assert_status(3, compare, "HEAD");
    assert_status(0, "cd my* && sed -i 's/at > 0/at > 1/' include/sort.h && " COMMIT
                     " && git checkout -q HEAD~ include");
    assert_status(0, compare, "HEAD");
    assert_contains(printed(), "fixed: 1");
    assert_status(2, compare, "nowhere");
    assert_contains(printed(), "has no revision \"nowhere\"");
    assert_status(2, "cd my* && sortfuzz compare --base HEAD tensor.cpu " QUICK);
    assert_status(2, "sortfuzz new s.c && sortfuzz compare --base HEAD s.c " QUICK);
    assert_contains(printed(), "is in no git repository");
}

static void a_new_wrapper_meets_the_old_sources_of_a_submodule(void **state) {
    (void)state;
    assert_status(
        1, "git init -q outer && cd outer && git -c protocol.file.allow=always submodule -q add "
           "../my* lib && " COMMIT
           " && mkdir new && sed 's,<sort.h>,\"../lib/include/sort.h\",' lib/fuzz/s.c >new/s.c && "
           "sed -i 's/at > 0/at > 1/' lib/include/sort.h && sortfuzz compare --base HEAD new/s.c "
           "--first " QUICK);
    assert_contains(printed(), "broke: 1");
}

static void a_library_that_was_built_beforehand_is_no_pass(void **state) {
    (void)state;
    assert_status(
        3, "cd my* && sed 's/^static //' include/sort.h | sed '1i #include <stdint.h>' >sort.c && "
           "echo 'void my_sort(const int32_t *, int32_t *, int64_t);' >include/sort.h && " COMMIT
           " && sed -i 's/at > 0/at > 1/' sort.c && gcc -fPIC -c sort.c && sed -i 's/2000/1000/' "
           "fuzz/s.c && "
           "sortfuzz compare --base HEAD fuzz/s.c --cflags '-Iinclude sort.o' --runs 500 " QUICK);
    assert_contains(printed(), "OLD used the working tree's ");
}

static void python_imports_each_sides_own_package(void **state) {
    (void)state;
    if (!path_exists(path_in_tree("python/current/ready").text))
        skip_without("the Python that ci/python installs");
    assert_status(0, "cd my* && mkdir -p src/mine && sortfuzz new src/mine/__init__.py && "
                     "printf 'import numpy\\nfrom mine import *\\n' >fuzz/s.py && " COMMIT
                     " && printf '\\nright = sort\\ndef sort(x, axis, descending, stable):\\n"
                     "    return right(x, axis, False, stable)\\n' >>src/mine/__init__.py");
    assert_status(1, "cd my* && PYTHONPATH=src sortfuzz compare --base HEAD fuzz/s.py --first "
                     "--python $TREE/python/current " QUICK);
    assert_contains(printed(), "broke: 1");
}

#define GUARDED                                                                                    \
    "sed -i '$i enum { ODD = 1237 };\\nif (count == ODD && keys[0] == 0x5eed)\\n"                  \
    "    sorted[0] = sorted[1] + 1;\\nif (count < 0)\\n    puts(\"never\");' include/sort.h"

static void a_changed_line_steers_the_fuzzer_or_is_listed(void **state) {
    (void)state;
    assert_status(0, "cd my* && " GUARDED
                     " && sortfuzz run fuzz/s.c --cflags -Iinclude --runs 30000 " QUICK);
    assert_status(1, "rm -r out && cd my* && git diff | sortfuzz run fuzz/s.c --cflags -Iinclude "
                     "--diff - --first --time 60 " QUICK);
    assert_int_equal(finding_elements(), 1237);
    assert_int_equal(changed("changed_lines") - changed("changed_reached"), 1);
    assert_contains(printed(), "include/sort.h:12: not reached");
}

static void the_manuals_bisection_skips_what_does_not_build(void **state) {
    (void)state;
    assert_status(
        0, "echo '{\"dtype\": \"int32\", \"shape\": [2], \"storage\": [2, 1]}' >case.json && cd "
           "my* && "
           "cp include/sort.h . && sed 's/<sort.h>/\"sort.h\"/' fuzz/s.c >my_sort.c && " COMMIT
           " && git tag v1.0 && "
           "for edit in '1i //' '1i oops' 1d '1i //' 's/at > 0/at > 1/' '1i //'; do sed -i "
           "\"$edit\" sort.h && " COMMIT "; done");
    assert_status(
        0, "cd my* && sed -n '/^git bisect start/,/^```/{/^```/!p}' $SOURCE/docs/validating.md | "
           "sed s/my_sort.cu/my_sort.c/ >../bisect && bash -e ../bisect");
    Path output =
        path_of("%s", printed() + strlen(printed()) - min_of((int64_t)strlen(printed()), 2000));
    assert_status(0, "cd my* && git log --format=%%H -S'at > 1' -- sort.h | tr -d '\\n'");
    assert_contains(output.text, path_of("%s is the first bad commit", printed()).text);
}

static void a_pull_request_fails_only_for_what_it_broke(void **state) {
    (void)state;
    const char *job = "rm -rf out && cd my* && sortfuzz-ci pull-request fuzz/s.c --base HEAD "
                      "--cflags -Iinclude --time 1 --out ../out";
    assert_status(0, "%s", job);
    assert_status(0, "cd my* && sed -i 's/at > 0/at > 1/' include/sort.h");
    assert_status(1, "%s", job);
    assert_status(0, "cd my* && " COMMIT " && sed -i 's/2000/1000/' fuzz/s.c");
    assert_status(0, "%s", job);
    assert_contains(printed(), "fails in both");
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        PROJECT_TEST(a_break_is_found_and_the_checkout_is_untouched),
        PROJECT_TEST(a_fix_passes_and_no_change_is_no_pass),
        PROJECT_TEST(a_new_wrapper_meets_the_old_sources_of_a_submodule),
        PROJECT_TEST(a_library_that_was_built_beforehand_is_no_pass),
        PROJECT_TEST(python_imports_each_sides_own_package),
        PROJECT_TEST(a_changed_line_steers_the_fuzzer_or_is_listed),
        PROJECT_TEST(the_manuals_bisection_skips_what_does_not_build),
        PROJECT_TEST(a_pull_request_fails_only_for_what_it_broke),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return run_group(tests);
}

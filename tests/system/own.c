/* The user's own source as a target: compiling, the cache, starters and the CMake package. */
#include "tests/support.h"

#define QUICK " --corpus empty --seed 1 --jobs 1 --runs 300 --timeout 20 --out out"
/* The starter, with its comparison in a header. */
#define SPLIT                                                                                      \
    "sortfuzz new s.c && sed -i -e 's/sorted.at - 1. > keys.i./AFTER(sorted[at - 1], keys[i])/' "  \
    "-e '2a #include <after.h>' s.c && mkdir 'my #$ headers' && ln -s 'my #$ headers' h && "       \
    "echo '#define AFTER(a, b) (a > b)' >h/after.h"
#define HEADERS " --cflags \"-I 'my #\\$ headers'\""

static void assert_compiles(bool expected, int status, const char *words) {
    assert_status(status, "rm -rf out && sortfuzz run s.c" QUICK " %s", words);
    if ((strstr(printed(), "compiling s.c") != NULL) != expected)
        fail_msg("with %s, it should %shave compiled:\n%s", words, expected ? "" : "not ",
                 printed());
}

static void a_starter_works_and_overwrites_nothing(void **state) {
    (void)state;
    assert_status(0, "sortfuzz new 'my sort.c' | tail -1 >next && test $(wc -l <my*.c) -lt 30 && "
                     "eval $(cat next)" QUICK);
    assert_string_equal(json_text(summary_entry("targets", 0), "name"), "my_sort");
    assert_true(json_int(summary_entry("targets", 0), "coverage") > 5);
    assert_status(2, "echo mine >a.cu && sortfuzz new a.cu");
    assert_status(0, "test $(cat a.cu) = mine");
    assert_status(0, "sortfuzz new a.cpp && sortfuzz new a.cc && sortfuzz run a.cc" QUICK);
    assert_status(2, "sortfuzz new a.rs");
    assert_contains(printed(), ".c, .cu or .py");
}

static void the_cache_sees_headers_flags_and_the_compiler(void **state) {
    (void)state;
    assert_status(0, SPLIT);
    assert_compiles(true, 0, HEADERS);
    assert_compiles(false, 0, HEADERS);
    assert_compiles(true, 0, HEADERS " --cflags -O1");
    for (int level = 0; level < 2; level++) {
        assert_status(0, "echo -O%d >flags", level * 3);
        assert_compiles(true, 0, HEADERS " --cflags @flags");
    }
    assert_status(0, "mkdir first");
    assert_compiles(true, 0, "--cflags -Ifirst" HEADERS);
    assert_status(0, "echo '#define AFTER(a, b) (a < b)' >first/after.h");
    assert_compiles(true, 1, "--cflags -Ifirst" HEADERS);
    assert_status(0, "sed -i 's/>/>=/' h/after.h");
    assert_compiles(true, 0, HEADERS);
    assert_status(0, "printf '#!/bin/sh\\n[ $1 != --version ] || exec cat version\\nexec gcc "
                     "\"$@\"' >cc && chmod +x cc && for v in 1 1 2; do echo $v >version && CC=./cc "
                     "sortfuzz run s.c" QUICK HEADERS "; done 2>&1 | grep -c compiling");
    assert_string_equal(printed(), "2\n");
}

static void the_cache_sees_what_is_linked(void **state) {
    (void)state;
    assert_status(0, SPLIT " && echo 'int AFTER(int, int);' >h/after.h");
    for (int wrong = 0; wrong < 2; wrong++) {
        assert_status(0,
                      "echo 'int AFTER(int a, int b) { return a %c b; }' >a.c && gcc -fPIC -c a.c "
                      "&& ar rcs libafter.a a.o",
                      wrong ? '<' : '>');
        assert_compiles(true, wrong, "--cflags '-Ih -L. -lafter'");
    }
    assert_status(0, "gcc -shared a.o -o libshared.so");
    assert_compiles(true, 1, "--cflags '-Ih -L. -lshared'");
    assert_status(1, "cd %s && eval \"$(grep '^    gcc' report.md)\"", finding_folder().text);
    assert_contains(printed(), "FAIL");
    assert_compiles(true, 2, "--cflags -Ih");
    assert_contains(printed(), "sortfuzz: s.c: undefined symbol: AFTER");
}

static void a_broken_library_is_never_served_from_the_cache(void **state) {
    (void)state;
    assert_status(0, SPLIT " && echo 'int AFTER(int, int);' >h/after.h && mkdir lib");
    setenv("LIBRARY_PATH", "lib", 1);
    for (int wrong = 0; wrong < 2; wrong++) {
        assert_status(0,
                      "echo 'int AFTER(int a, int b) { return a %c b; }' >a.c && gcc -fPIC -c a.c "
                      "&& ar rcs lib/libafter.a a.o",
                      wrong ? '<' : '>');
        assert_compiles(true, wrong, "--cflags '-Ih -MMD -lafter'");
    }
    unsetenv("LIBRARY_PATH");
    assert_compiles(true, 1,
                    "--cflags '-Ih -Wl,--whole-archive,lib/libafter.a,--no-whole-archive'");
    assert_compiles(false, 1,
                    "--cflags '-Ih -Wl,--whole-archive,lib/libafter.a,--no-whole-archive'");
    assert_status(2, "ls *.d");
}

/* This compiler saves the header anew, once, just after it has read it. */
static void a_file_that_is_saved_during_the_build_is_compiled_again(void **state) {
    (void)state;
    assert_status(
        0, SPLIT
        " && printf '#!/bin/bash\\ngcc \"$@\" || exit\\n[[ $* != *draft* ]] || "
        "! grep -q \"a > b\" h/after.h || sed -i s/\\\\>/\\\\</ h/after.h' >cc && chmod +x cc");
    assert_status(1, "CC=./cc sortfuzz run s.c" QUICK HEADERS);
    assert_contains(printed(), "compiling s.c\ncompiling s.c\n");
}

/* A qsort that does nothing, and a target that calls it. */
static void write_qsort(void) {
    assert_status(
        0,
        "sortfuzz new s.c && sed -i -e '1a #include <stdlib.h>\\n#include <string.h>\\n"
        "static int order(const void *a, const void *b) { const int *x = a, *y = b; "
        "return (*x > *y) - (*x < *y); }' -e 's/my_sort(call.*/qsort(memcpy(call->sorted,"
        " call->keys, call->count * 4), call->count, 4, order);/' s.c && "
        "echo 'void qsort(void *a, unsigned long n, unsigned long size, void *order) {}' >q.c && "
        "gcc -fPIC -c q.c && ar rcs libq.a q.o && gcc -shared q.o -o libshared.so");
}

static void assert_reproducer_fails(void) {
    assert_contains(printed(), "mismatch (order)");
    assert_status(1, "cd %s && eval \"$(grep 'o repro &&' report.md)\"", finding_folder().text);
    assert_contains(printed(), "FAIL");
}

static void a_sort_named_qsort_is_the_one_that_runs(void **state) {
    (void)state;
    write_qsort();
    assert_compiles(true, 0, "");
    static const char *const flags[] = {"libq.a", "'-L. -lshared'", "'-fsanitize=address libq.a'",
                                        "'-fsanitize=address -L. -lshared'"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        assert_status(1, "rm -r out; sortfuzz run s.c --first" QUICK " --cflags %s", flags[i]);
        assert_reproducer_fails();
    }
    assert_status(1,
                  "rm -r out; gcc -shared -fPIC -fsanitize-coverage=trace-pc -I$TREE/include s.c "
                  "-L. -lshared -Wl,-rpath=$PWD -o s.so && sortfuzz run s.so --first" QUICK);
    assert_reproducer_fails();
}

static void runs_at_once_share_one_build(void **state) {
    (void)state;
    assert_status(0, "sortfuzz new s.c >/dev/null && for i in 1 2 3; do (sortfuzz run s.c" QUICK
                     "$i 2>&1; echo status $?) & done | grep -E 'compiling|status' | sort");
    assert_string_equal(printed(), "compiling s.c\nstatus 0\nstatus 0\nstatus 0\n");
}

static void what_cannot_be_compiled_says_why(void **state) {
    (void)state;
    assert_status(2, "echo 'int x = y;' >s.c; gcc -c $PWD/s.c 2>expected; sortfuzz run s.c 2>got");
    assert_status(0, "sed '1d;$d' got | diff - expected && tail -1 got");
    assert_contains(printed(), "s.c does not compile");
    assert_status(3, "CC=no-such-cc sortfuzz run s.c");
    assert_string_equal(printed(), "sortfuzz: s cannot run: cannot start no-such-cc: No such file "
                                   "or directory; set CC to a compiler for .c files\nuntested; 1 "
                                   "condition for a pass not met\n");
    assert_status(3, "cp s.c s.cu && env -u NVCC CUDA_PATH=empty sortfuzz run s.cu");
    assert_contains(printed(), "empty/bin/nvcc");
    assert_status(3, "SORTFUZZ_CACHE=s.c sortfuzz run s.c");
    assert_contains(printed(), "set SORTFUZZ_CACHE");
    assert_status(2, "sortfuzz run s.c --cflags '-DX=\"a'");
    assert_contains(printed(), "--cflags");
    assert_status(2, "sortfuzz run s.c --cflags '$(touch ran)'");
    assert_status(2, "cp s.c '$(touch ran).cu' && sortfuzz run '$(touch ran).cu'");
    assert_false(path_exists("ran"));
}

static void a_reports_commands_name_the_source(void **state) {
    (void)state;
    assert_status(0, SPLIT " && sed -i 's/>/</' h/after.h");
    assert_compiles(true, 1, HEADERS);
    Path folder = finding_folder();
    assert_status(1, "grep -r builds/ out");
    static const char *const lines[] = {"sortfuzz replay", "gcc"};
    for (int fixed = 0; fixed < 2; fixed++) {
        for (size_t i = 0; i < COUNT_OF(lines); i++)
            assert_status(!fixed,
                          "rm -rf f && cp -r %s f && cd f && eval \"$(grep '^    %s' report.md)\"",
                          folder.text, lines[i]);
        assert_contains(printed(), fixed ? "ok" : "FAIL");
        assert_status(0, "sed -i 's/</>/' h/after.h");
    }
}

static void a_kept_finding_works_in_another_checkout(void **state) {
    (void)state;
    assert_status(
        1, "mkdir 'one copy' && mv empty one* && cd one* && " SPLIT
           " && sed -i -e '1a #include <assert.h>' -e "
           "'s/int64_t at = i;/& assert(i < 1);/' s.c && sortfuzz run s.c --first" QUICK HEADERS);
    assert_status(
        1, "mv one*/out/crashes one*/ && mv one* 'other copy' && "
           "grep -rF -e $PWD -e $(realpath $TREE) o*/crashes --include=report.md --include=*.json");
    assert_status(1, "cd o*/crashes/s/* && eval \"$(grep '^    sortfuzz replay' report.md)\"");
    assert_status(134, "cd o*/crashes/s/* && eval \"$(grep '^    gcc' report.md)\"");
    assert_contains(printed(), "i < 1");
}

static void an_installed_tree_serves_a_cmake_project(void **state) {
    (void)state;
    assert_status(
        0, "cmake --install $TREE --prefix first >/dev/null && mv first 'moved tree' && "
           "PATH=\"$PWD/moved tree/bin:$PATH\" && sortfuzz new s.c && sortfuzz run s.c" QUICK " && "
           "sed 's/at > 0/at > 1/' s.c >bad.c && printf '%%s\\n' 'cmake_minimum_required(VERSION "
           "3.22)' 'project(mine C)' 'enable_testing()' 'find_package(sortfuzz 0.1 REQUIRED)' "
           "'sortfuzz_add_target(good SOURCES s.c SANITIZE TEST --runs 300 --timeout 20)' "
           "'sortfuzz_add_target(bad SOURCES bad.c TEST --runs 300 --timeout 20)' >CMakeLists.txt "
           "&& cmake -B b -G Ninja && cmake --build b && grep 'sortfuzz_DIR.*moved tree' "
           "b/CMakeCache.txt && ctest --test-dir b -R good --no-tests=error");
    assert_status(8, "ctest --test-dir b -R bad --output-on-failure");
    assert_contains(printed(), "mismatch (order)");
    assert_status(0,
                  "mv b/sortfuzz-out/bad/crashes . && ctest --test-dir b -R bad --no-tests=error");
}

int main(void) {
    setenv("SORTFUZZ_CACHE", "cache", 1);
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_starter_works_and_overwrites_nothing),
        FOLDER_TEST(the_cache_sees_headers_flags_and_the_compiler),
        FOLDER_TEST(the_cache_sees_what_is_linked),
        FOLDER_TEST(a_broken_library_is_never_served_from_the_cache),
        FOLDER_TEST(a_file_that_is_saved_during_the_build_is_compiled_again),
        FOLDER_TEST(a_sort_named_qsort_is_the_one_that_runs),
        FOLDER_TEST(runs_at_once_share_one_build),
        FOLDER_TEST(what_cannot_be_compiled_says_why),
        FOLDER_TEST(a_reports_commands_name_the_source),
        FOLDER_TEST(a_kept_finding_works_in_another_checkout),
        FOLDER_TEST(an_installed_tree_serves_a_cmake_project),
    };
    return run_group(tests);
}

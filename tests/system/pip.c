/* The wheel, built from a git URL and used in a clean environment. */
#include "tests/support.h"

#define CLEAN "PATH=$PWD/env/bin:/usr/bin:/bin SORTFUZZ_CACHE=$PWD/cache; export SORTFUZZ_CACHE; "

static void the_wheel_stands_alone(void **state) {
    (void)state;
    /* The tree that holds this test has already compiled the same code in full. */
    setenv("SKBUILD_CMAKE_BUILD_TYPE", "None", 1);
    setenv("CMAKE_ARGS", "-DSORTFUZZ_CUDA=OFF", 1);
    assert_status(
        0, "mkdir source && cd source && tar -C $SOURCE --exclude='./build*' --exclude=./.git "
           "--exclude=./sortfuzz-out -c . | tar -x && git init -q . && git add . && "
           "git -c user.name=test -c user.email=test@example.com commit -qm first");
    assert_status(
        0, "/usr/bin/python3 -m venv env && env/bin/pip wheel -q git+file://$PWD/source && "
           "git -C source rev-parse --short=10 HEAD >commit && rm -rf source && "
           "test $(stat -c %%s *.whl) -lt 30000000 && env/bin/pip install -q *.whl numpy pytest");
    assert_status(0, CLEAN "sortfuzz --version | grep -F \"(commit $(cat commit))\" && "
                           "test -f env/include/sortfuzz/target.h && ls env/lib/cmake/sortfuzz");
    assert_status(
        1, "readelf -d env/bin/sortfuzz env/lib/sortfuzz/{engine-*,executor} | grep NEEDED | "
           "grep -vE '\\[(lib(c|m|dl|rt|pthread|stdc\\+\\+|gcc_s)|ld-linux-x86-64)\\.so'");
    assert_status(0, CLEAN "sortfuzz new mine.c && sortfuzz run mine.c --runs 500");
    assert_status(0, "env/bin/sortfuzz targets | grep '^numpy .* yes'");
    assert_status(
        0, CLEAN
        "cp $SOURCE/tests/package/test_api.py . && pytest -q --basetemp=temporary test_api.py");
}

int main(void) {
    const struct CMUnitTest tests[] = {FOLDER_TEST(the_wheel_stands_alone)};
    return tools_are_here("type git && /usr/bin/python3 -c 'import ensurepip'") ? run_group(tests)
                                                                                : SKIPPED;
}

/* The wrappers in examples/ find their libraries' bugs, and each program in examples/bugs shows
 * one. */
#include "tests/support.h"

#define RUN "sortfuzz run --python $TREE/python/current --corpus empty --out out --seed 1 --jobs 1 "
#define FLAGS "-I$TREE/packages/include -L$TREE/packages/lib"

static void each_wrapper_is_short_and_finds_a_bug(void **state) {
    (void)state;
    static const char *const examples[][2] = {
        {"spreadsort.cpp", "many close but unequal keys, a negative key, float64"},
        {"vqsort.cpp --cflags '-lhwy_contrib -lhwy'", "partition"},
        {"faiss_sorts.py", "mismatch"},
        {"dask_argtopk.py", "needs the largest k that the row allows"}};
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        assert_status(
            1, "rm -rf out; " RUN "--first --time 120 --cflags \"" FLAGS "\" $SOURCE/examples/%s",
            examples[i][0]);
        assert_contains(printed(), examples[i][1]);
    }
    assert_status(1, "grep -nH '' $SOURCE/examples/*.* | grep :26:");
}

static void each_bug_shows_without_sortfuzz(void **state) {
    (void)state;
    static const char *const scripts[][2] = {{"faiss_argsort", "AssertionError"},
                                             {"faiss_partition", "AssertionError"},
                                             {"dask_whole_row", "too many values to unpack"}};
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        assert_status(1, "$TREE/python/current/bin/python $SOURCE/examples/bugs/%s.py",
                      scripts[i][0]);
        assert_contains(printed(), scripts[i][1]);
    }
    assert_status(0, "g++ " FLAGS " $SOURCE/examples/bugs/spreadsort_doubles.cpp && ! ./a.out");
    assert_status(0, "g++ " FLAGS
                     " -fsanitize=undefined $SOURCE/examples/bugs/spreadsort_ints.cpp && ./a.out");
    assert_contains(printed(), "signed integer overflow");
}

int main(void) {
    setenv("SORTFUZZ_CACHE", "cache", 1);
    const struct CMUnitTest tests[] = {FOLDER_TEST(each_wrapper_is_short_and_finds_a_bug),
                                       FOLDER_TEST(each_bug_shows_without_sortfuzz)};
    return tools_are_here("ls $TREE/packages/ready $TREE/python/current/ready") ? run_group(tests)
                                                                                : SKIPPED;
}

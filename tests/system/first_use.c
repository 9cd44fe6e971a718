/* Targets that are compiled on first use, in a tree whose only one is a sort that does nothing. */
#include "tests/support.h"

#define IN_TREE "export SORTFUZZ_CACHE=$PWD/cache; tree/bin/sortfuzz "
#define UNITS "tree/share/sortfuzz/cccl/units/idle"

static void a_bare_run_takes_what_there_is_and_a_name_gets_all(void **state) {
    (void)state;
    assert_status(0, "mkdir -p tree/lib/sortfuzz/targets " UNITS " " UNITS "/../../marked && "
                     "cp -rL $TREE/{bin,libexec,include} tree && "
                     "find $LIB -maxdepth 1 -type f -exec cp -t tree/lib/sortfuzz {} + && "
                     "touch tree/lib/sortfuzz/targets/idle.later");
    assert_status(0,
                  "printf '#include <sortfuzz/target.h>\\n"
                  "static int32_t sort(sortfuzz_call *) { return 0; }\\n"
                  "SORTFUZZ_TARGET(target) { target->dtypes = SORTFUZZ_BIT(SORTFUZZ_FLOAT32); "
                  "target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT); target->max_rank = 1; target->sort = "
                  "sort; }\\n' | tee " UNITS "/0.cu >" UNITS "/../../marked/idle.cu && "
                  "echo '#error unfinished' >" UNITS "/1.cu");
    assert_status(0, IN_TREE "targets | grep 'idle .* no: not compiled yet'");

    assert_status(1, IN_TREE "run --time 10m --first --corpus empty --out out");
    assert_contains(printed(), "idle has only float32");
    assert_contains(printed(), "failed; 1 new finding; 1 target not fully compiled in time");

    assert_status(3, IN_TREE "run idle --runs 100 --corpus empty --out named");
    assert_contains(printed(), "unfinished");
    assert_status(1, ": >" UNITS "/1.cu; " IN_TREE "run idle --first --corpus empty --out named");
    assert_status(1, IN_TREE "run --first --corpus empty --out whole");
    assert_null(strstr(printed(), "compil"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_bare_run_takes_what_there_is_and_a_name_gets_all)};
    return tools_are_here("ls $LIB/cuda.so") ? run_group(tests) : SKIPPED;
}

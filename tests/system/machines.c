/* Machines that allow less than ours: one process on the device, no fixed addresses, few tools. */
#include "tests/support.h"

#define QUICK " --corpus empty --timeout 20 --jobs 2 --out out"

static void a_device_that_takes_one_process_loses_no_finding(void **state) {
    (void)state;
    assert_status(1, "LOCK=empty WRONG=5 WRONG_TO=20 SEGFAULTS=40 sortfuzz run $ODD/dialled.so "
                     "--runs 2000" QUICK);
    assert_int_equal(summary_length("findings"), 2);
    assert_true(json_flag(summary_entry("findings", 0), "reproduced"));
    assert_string_equal(json_text(summary_entry("targets", 0), "error"), "");
    assert_status(0, "mv out/crashes . && LOCK=empty WRONG=5 WRONG_TO=20 SEGFAULTS=40 sortfuzz run "
                     "$ODD/dialled.so --runs 2000" QUICK);
    assert_status(0, "tee next.so <$ODD/dialled.so >other.so && LOCK=empty sortfuzz run next.so "
                     "other.so --runs 200" QUICK);
}

/* Docker's seccomp profile refuses it. */
static void a_run_needs_no_fixed_addresses(void **state) {
    (void)state;
    assert_status(0, "! $TREE/tests/refuse_personality setarch -R true");
    assert_status(1, "$TREE/tests/refuse_personality sortfuzz run planted.zero-stride "
                     "planted.over-read cpu.std-asan --runs 3000 --seed 1" QUICK);
    assert_contains(printed(), "failed; 2 new findings");
    assert_status(0, "readelf -h $LIB/executor-asan | grep -w EXEC");
}

static void a_stripped_library_is_not_given_the_name_of_some_other_function(void **state) {
    (void)state;
    assert_status(
        1, "strip -o bare.so $ODD/dialled.so && SEGFAULTS=3 sortfuzz run bare.so --first" QUICK);
    assert_string_equal(json_text(summary_entry("findings", 0), "where"), "");
}

static void targets_says_how_to_mend_what_is_missing(void **state) {
    (void)state;
    assert_status(0, "CC=none NVCC=none PATH=$TREE/bin sortfuzz targets --python /bin/false");
    assert_contains(printed(), "set CC to a compiler for .c files");
    assert_contains(printed(), "set NVCC to a compiler for .cu files");
    assert_contains(printed(), "afl++");
    assert_status(0, "sortfuzz targets --python false | grep -Ec '^(your own .c|--engine "
                     "libfuzzer|-fsanitize=address) +yes'");
    assert_string_equal(printed(), "3\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_device_that_takes_one_process_loses_no_finding),
        FOLDER_TEST(a_run_needs_no_fixed_addresses),
        FOLDER_TEST(a_stripped_library_is_not_given_the_name_of_some_other_function),
        FOLDER_TEST(targets_says_how_to_mend_what_is_missing),
    };
    return run_group(tests);
}

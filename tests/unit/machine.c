/* What a container lets us use. */
#include "tests/support.h"

static void the_tightest_limit_on_memory_holds(void **state) {
    (void)state;
    assert_status(
        0, "mkdir -p job/step && echo max >job/step/memory.max && echo 5000 >job/memory.max");
    assert_int_equal(memory_limit("0::/job/step\n", "."), 5000);
    assert_int_equal(memory_limit("0::/\n", "."), INT64_MAX);
    assert_status(0, "mkdir -p memory/job && echo 7000 >memory/job/memory.limit_in_bytes");
    assert_int_equal(memory_limit("3:cpu:/other\n2:memory:/job\n", "."), 7000);
}

int main(void) {
    const struct CMUnitTest tests[] = {FOLDER_TEST(the_tightest_limit_on_memory_holds)};
    return run_group(tests);
}

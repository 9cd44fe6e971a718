/* Sorts whose other troubles could mislead triage: a spoiled heap or state, or another bug nearby.
 */
#include "tests/support.h"

/* Each is a sort of int32 with a few lines before it. */
static void write_sort(const char *slip) {
    Path source = path_of(
        "#include <sortfuzz/target.h>\n#include <stdlib.h>\n#include <string.h>\n"
        "#include <unistd.h>\n"
        "static int order(const void *a, const void *b) {\n"
        "    return (*(const int *)a > *(const int *)b) - (*(const int *)a < *(const int *)b);\n"
        "}\n"
        "static int32_t sort(sortfuzz_call *call) {\n"
        "    memcpy(call->sorted, call->keys, call->count * 4);\n"
        "    %s\n"
        "    qsort(call->sorted, call->count, 4, order);\n"
        "    return SORTFUZZ_OK;\n"
        "}\n"
        "SORTFUZZ_TARGET(target) {\n"
        "    target->dtypes = SORTFUZZ_BIT(SORTFUZZ_INT32);\n"
        "    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT);\n"
        "    target->accepts = SORTFUZZ_STABLE;\n"
        "    target->sort = sort;\n"
        "}\n",
        slip);
    Error error;
    assert_true(file_write("sort.c", source.text, strlen(source.text), &error));
}

static void assert_trigger(const char *slip, const char *trigger) {
    write_sort(slip);
    assert_status(1, "echo '{\"dtype\": \"int32\", \"shape\": [100], \"stable\": true}' >c.json && "
                     "SORTFUZZ_CACHE=cache sortfuzz replay c.json --target sort.c --out out "
                     "--timeout 100");
    assert_string_equal(json_text(summary_entry("findings", 0), "trigger"), trigger);
}

/* The call that frees the block is not the one at fault, and a smaller case shows a wrong result.
 */
static void an_abort_in_the_allocator_is_a_stray_write(void **state) {
    (void)state;
    assert_trigger("if (call->count >= 50) { char *volatile p = malloc(64); p += 8; free(p); }"
                   "if (call->count >= 20) return memset(call->sorted, 1, 4), SORTFUZZ_OK;",
                   "needs a row of length 20 or more");
    assert_string_equal(json_text(summary_entry("findings", 0), "kind"), "mismatch");
}

static void a_spoiled_executor_does_not_mislead_the_shrinker(void **state) {
    (void)state;
    assert_trigger("static int spoiled; if (spoiled |= call->count >= 20) return SORTFUZZ_ERROR;",
                   "needs a row of length 20 or more");
}

static void a_variant_that_hangs_leaves_time_for_the_rest(void **state) {
    (void)state;
    assert_trigger("if (call->count == 41) pause(); if (call->count >= 20) return SORTFUZZ_ERROR;",
                   "needs a row of length 20 or more");
}

/* One bug needs a stable sort and a size, and the other only an unstable sort. */
static const char TWO_DEPTHS[] =
    "if (call->count >= (call->features ? 70 : 2)) return SORTFUZZ_ERROR;";

/* Shrinking drops the flag, and then falls to a size at which the first bug does not show. */
static void a_failure_that_slips_into_a_shallower_bug_is_still_found(void **state) {
    (void)state;
    assert_trigger(TWO_DEPTHS, "needs an unstable sort");
    assert_int_equal(summary_length("findings"), 2);
    assert_contains(json_text(summary_entry("findings", 1), "trigger"), "length 70 or more");
}

/* With no time left to triage it again, it would pass for the known bug. */
static void a_replayed_failure_keeps_clear_of_a_known_bug(void **state) {
    (void)state;
    write_sort(TWO_DEPTHS);
    assert_status(1, "export SORTFUZZ_CACHE=cache && echo '{\"dtype\": \"int32\", \"shape\": [9]}' "
                     ">c.json && sortfuzz replay c.json --target sort.c --out old; "
                     "echo '{\"dtype\": \"int32\", \"shape\": [100], \"stable\": true}' >c.json && "
                     "sortfuzz replay c.json --target sort.c --known old/crashes --out out");
    assert_int_equal(summary_length("findings"), 1);
    assert_contains(json_text(summary_entry("findings", 0), "trigger"), "length 70 or more");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(an_abort_in_the_allocator_is_a_stray_write),
        FOLDER_TEST(a_spoiled_executor_does_not_mislead_the_shrinker),
        FOLDER_TEST(a_failure_that_slips_into_a_shallower_bug_is_still_found),
        FOLDER_TEST(a_replayed_failure_keeps_clear_of_a_known_bug),
        FOLDER_TEST(a_variant_that_hangs_leaves_time_for_the_rest),
    };
    return run_group(tests);
}

/* A bug that goes by the lines of a case is shrunk to few keys, and explained by what it needs. */
#include "tests/support.h"

#define ROWS "\"shape\": [50, 30, 3]"

static void assert_shrunk(const char *slip, const char *members, const char *shrunk,
                          const char *trigger) {
    assert_status(0,
                  "echo '{\"dtype\": \"int32\", %s}' >case.json && SLIP=%s sortfuzz shrink "
                  "case.json --target $ODD/lines.so 2>&1 >/dev/null",
                  members, slip);
    assert_contains(printed(), path_of("sort of int32, shape %s\n", shrunk).text);
    assert_contains(printed(), path_of("needs %s\n", trigger).text);
}

static void many_rows_become_empty_segments(void **state) {
    (void)state;
    assert_shrunk("many", ROWS, "[1], keys [1], 1000 segments", "1000 or more rows");
    assert_shrunk("unsorted", ROWS, "[2], keys [2, 1], 1000 segments", "1000 or more rows");
}

static void empty_segments_are_not_blamed_for_their_number(void **state) {
    (void)state;
    assert_shrunk("many", "\"shape\": [700], \"segments\": {\"count\": 1500}",
                  "[1], keys [1], 1000 segments", "1000 or more rows");
}

static void the_rows_stay_where_empty_segments_have_a_bug_of_their_own(void **state) {
    (void)state;
    assert_shrunk("many,empty", ROWS, "[1000, 1], axis -1", "1000 or more rows");
}

static void a_late_start_does_not_need_its_segment_to_be_empty(void **state) {
    (void)state;
    assert_shrunk("late", "\"shape\": [1], \"segments\": {\"count\": 1, \"first\": 1}",
                  "[1], keys [1], 1 segment [1, 1)", "a first segment that starts above 0");
}

/* An inner axis needs a second line, and so passes for another reason. */
static void a_pass_outside_the_sizes_blames_nothing_else(void **state) {
    (void)state;
    assert_shrunk(
        "single", "\"shape\": [1]", "[1], keys [1]",
        "a single element; passes with a gap after a segment or a first segment that starts "
        "above 0");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(many_rows_become_empty_segments),
        FOLDER_TEST(empty_segments_are_not_blamed_for_their_number),
        FOLDER_TEST(the_rows_stay_where_empty_segments_have_a_bug_of_their_own),
        FOLDER_TEST(a_late_start_does_not_need_its_segment_to_be_empty),
        FOLDER_TEST(a_pass_outside_the_sizes_blames_nothing_else),
    };
    return run_group(tests);
}

/* The pass and what is made of its table, on a small PTX; diffs; and compute-sanitizer's log. */
#include "tests/support.h"

#include "harness/marks/kernel_lines.h"
#include "harness/marks/pass.h"
#include "harness/runner/sanitizer_report.h"

typedef struct Sample {
    char *marked;
    MarkTable table;
} Sample;

static char *sample_text(const char *name) {
    Bytes text;
    Error error;
    assert_true(file_read(path_of("tests/samples/%s", name).text, 1 << 20, &text, &error));
    return (char *)text.data;
}

static int mark_sample(void **state) {
    static Sample sample;
    Unit unit = unit_create("0");
    Error error;
    size_t size;
    char *text = sample_text("branches.ptx");
    FILE *out = open_text(&sample.marked, &size);
    bool sound = pass_run(text, &unit, out, &error);
    fclose(out);
    Bytes table = unit_encode(&unit);
    sound = sound && mark_table_read(table, true, &sample.table, &error);
    bytes_free(&table);
    unit_free(&unit);
    free(text);
    *state = &sample;
    return !sound;
}

/* The first mark is 32. The entry and its fused test come first, then the division's block. */
static KernelLines lines_after_one_path(const Sample *sample) {
    uint8_t counts[64] = {[32] = 9, [34] = 2, [35] = 2, [36] = 2, [37] = 9};
    assert_int_equal(sample->table.words, 2);
    return kernel_lines_of(&sample->table, counts);
}

static void lines_belong_to_their_blocks_with_those_they_are_inlined_at(void **state) {
    KernelLines lines = lines_after_one_path(*state);
    char *text;
    size_t size;
    FILE *out = open_text(&text, &size);
    kernel_lines_write_lcov(out, &lines);
    fclose(out);
    assert_string_equal(text, "TN:\nSF:/my project/kernels/divide.h\nDA:3,2\nDA:7,2\n"
                              "LF:2\nLH:2\nend_of_record\n"
                              "TN:\nSF:/my project/kernels/pick.cu\nDA:10,9\nDA:11,0\nDA:12,2\n"
                              "DA:14,9\nLF:4\nLH:3\nend_of_record\n");
    free(text);
    free(lines.items);
}

/* Not the one by a constant, nor the one in an asm statement. The last has no line of its own. */
static void each_division_by_a_register_has_its_place(void **state) {
    const Sample *sample = *state;
    json_object *divisions = sample->table.units[0].divisions;
    assert_int_equal(json_length(divisions), 2);
    assert_string_equal(json_text(json_object_array_get_idx(divisions, 0), "kernel"), "pick");
    assert_string_equal(json_text(json_object_array_get_idx(divisions, 0), "place"),
                        "divide.h:7, from divide.h:3, from pick.cu:12");
    assert_string_equal(json_text(json_object_array_get_idx(divisions, 1), "place"), "pick.cu:10");
}

static void each_access_to_memory_is_a_site_with_a_sleep(void **state) {
    const Sample *sample = *state;
    static const char *const sites[] = {"read at pick.cu:10",
                                        "write at divide.h:7, from divide.h:3, from pick.cu:12",
                                        "write at pick.cu:11"};
    assert_int_equal(mark_table_site_count(&sample->table), COUNT_OF(sites));
    const char *at = sample->marked;
    for (size_t site = 0; site < COUNT_OF(sites); site++) {
        assert_string_equal(mark_table_site(&sample->table, site), sites[site]);
        assert_non_null(at = strstr(at + 1, "nanosleep"));
    }
    assert_null(strstr(at + 1, "nanosleep"));
}

static void a_diff_names_the_changed_lines_that_were_not_reached(void **state) {
    KernelLines lines = lines_after_one_path(*state);
    Diff diff;
    Error error;
    assert_true(diff_load("tests/samples/change.diff", &diff, &error));
    assert_int_equal(diff.count, 3);
    assert_string_equal(diff.files[1].path, "b/docs/caf\xc3\xa9.md");
    json_object *entry = json_object_new_object();
    kernel_lines_compare(&lines, &diff, entry);
    assert_string_equal(json_object_to_json_string_ext(entry, JSON_C_TO_STRING_NOSLASHESCAPE),
                        "{\"changed_lines\":2,\"changed_reached\":1,"
                        "\"unreached\":[{\"file\":\"/my project/kernels/pick.cu\",\"line\":11}]}");
    json_object_put(entry);
    diff_free(&diff);
    free(lines.items);
}

static void diffs_are_read_as_people_save_them(void **state) {
    (void)state;
    Diff diff;
    Error error;
    assert_true(diff_parse("\xef\xbb\xbf--- old.cu\t2026-01-01\r\n+++ my sort.cu\t2026-01-02\r\n"
                           "@@ -4,2 +4,3 @@\r\n\r\n+new\r\n same\r\n-- \r\n2.39.0\r\n",
                           &diff, &error));
    assert_string_equal(diff.files[0].path, "my sort.cu");
    assert_int_equal(diff.files[0].count, 1);
    assert_int_equal(diff.files[0].lines[0], 5);
    assert_true(diff_fit(diff.files, "/src/my sort.cu"));
    assert_false(diff_fit(diff.files, "/src/not my sort.cu"));
    diff_free(&diff);
    assert_true(diff_parse("", &diff, &error));

    static const char *const bad[][2] = {
        {"int main() {}\n", "not a unified diff"},
        {"+++ b/a\n@@ -1,2 +1,2 @@\n same\n", "ends in the middle of a hunk"},
        {"+++ b/a\n@@ -1,2 +1,2 @@\n same\ndiff --git a/b b/b\n", "line 4: the hunk is not"},
        {"+++ b/a\n@@@ -1 -1 +1 @@@\n", "line 2: not a hunk"}};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_false(diff_parse(bad[i][0], &diff, &error));
        assert_contains(error.text, bad[i][1]);
        diff_free(&diff);
    }
}

/* The sample is what compute-sanitizer 2025.3 wrote on an H100. */
static void each_tools_report_gives_its_function_and_lines(void **state) {
    (void)state;
    static const char *const expected[][2] = {
        {"sortfuzz_beacon_0", "Invalid __global__ read of size 4 bytes in sortfuzz_beacon_0"},
        {"sort_short", "Invalid __shared__ read of size 8 bytes in sort_short at sort.cu:31"},
        {"exchange", "Warning: Race reported between Write access in exchange at item.h:43 and "
                     "Read access in exchange at item.h:39"},
        {"sort_tiles",
         "Uninitialized __global__ memory read of size 8 bytes in sort_tiles at sort.cu:104"},
        {"sort_medium",
         "Barrier error detected. Divergent thread(s) in block in pad_by_warp at sort.cu:39, from "
         "sort_in_block at sort.cu:46, from sort_medium at sort.cu:66"},
    };
    char *log = sample_text("sanitizer.log"), *at = log;
    SanitizerReport report;
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        at += sanitizer_report_read(at, &report);
        assert_string_equal(report.function, expected[i][0]);
        assert_string_equal(report.detail, expected[i][1]);
    }
    assert_string_equal(at, "");
    /* A report that is still being written is not yet one. */
    *strstr(log, "========= \n") = '\0';
    assert_int_equal(sanitizer_report_read(log, &report), 0);
    free(log);
    assert_true(
        sanitizer_report_read("========= Error: Device not supported\n=========\n", &report));
    assert_string_equal(report.function, "");
    assert_string_equal(report.detail, "Error: Device not supported");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_belong_to_their_blocks_with_those_they_are_inlined_at),
        cmocka_unit_test(each_division_by_a_register_has_its_place),
        cmocka_unit_test(each_access_to_memory_is_a_site_with_a_sleep),
        cmocka_unit_test(a_diff_names_the_changed_lines_that_were_not_reached),
        cmocka_unit_test(diffs_are_read_as_people_save_them),
        cmocka_unit_test(each_tools_report_gives_its_function_and_lines),
    };
    return cmocka_run_group_tests(tests, mark_sample, NULL);
}

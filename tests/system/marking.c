/* Marked builds, and the options for kernels, as far as they need nvcc and no GPU. */
#include "tests/support.h"

#include "harness/marks/kernel_lines.h"
#include "harness/marks/pass.h"

static MarkTable table_of(const char *path) {
    Bytes library;
    MarkTable table;
    Error error;
    assert_true(file_read(path, 1 << 28, &library, &error));
    assert_true(mark_table_read(library, true, &table, &error));
    bytes_free(&library);
    return table;
}

static void marked_ptx_assembles_whatever_an_asm_statement_holds(void **state) {
    (void)state;
    assert_status(0, "cat $SOURCE/tests/samples/branches.ptx");
    Unit unit = unit_create("0");
    Error error;
    FILE *out = fopen("marked.ptx", "w");
    assert_true(pass_run(printed(), &unit, out, &error));
    fclose(out);
    unit_free(&unit);
    assert_status(0, "nvcc -arch=sm_80 -cubin marked.ptx");
}

static void a_file_is_marked_for_each_architecture_and_its_headers_are_listed(void **state) {
    (void)state;
    assert_status(
        0, "cp $SOURCE/tests/targets/divides.cu 'my tri\u00e9.cu' && mkdir tmp && TMPDIR=$PWD/tmp "
           "$LIB/mark nvcc -gencode arch=compute_80,code=compute_80 "
           "-gencode arch=compute_90,code=sm_90 -I$SOURCE/harness/include "
           "-MD -MT sort.o -MF sort.d -c 'my tri\u00e9.cu' -o sort.o && rmdir tmp && "
           "grep -q sortfuzz/target.h sort.d && ! grep -F marks.h sort.d");
    MarkTable table = table_of("sort.o");
    int faults = 0;
    for (size_t i = 0; i < json_length(table.units[0].divisions); i++) {
        json_object *division = json_object_array_get_idx(table.units[0].divisions, i);
        assert_contains(json_text(division, "place"), "my tri\u00e9.cu:");
        faults += strstr(json_text(division, "kernel"), "share_of") != NULL;
    }
    assert_int_equal(faults, 2);
    mark_table_free(&table);
    assert_status(1, "echo 'int x = y;' >bad.cu && $LIB/mark nvcc --threads 2 -c bad.cu");
    assert_contains(printed(), "bad.cu(1): error");
}

static void the_starter_is_marked_with_the_sources_beside_it(void **state) {
    (void)state;
    assert_status(0,
                  "sortfuzz new 'my sort.cu' && test $(wc -l <my*.cu) -lt 30 && "
                  "echo '__global__ void share(int *p) { p[0] /= p[1]; }' >more.cu && "
                  "echo 'int class;' >plain.c && "
                  "echo '{\"dtype\": \"int32\", \"shape\": [3]}' >a.json && sortfuzz show a.json "
                  "--as repro --target my*.cu --cflags \"-L'a b' more.cu plain.c\"");
    assert_contains(printed(), "/my sort.cu' -I");
    assert_status(0, "cp cache/builds/*/my_sort.marks.so .");
    MarkTable table = table_of("my_sort.marks.so");
    assert_int_equal(table.count, 2);
    assert_int_equal(json_length(table.units[0].divisions), 0);
    assert_string_equal(json_text(json_object_array_get_idx(table.units[1].divisions, 0), "place"),
                        "more.cu:1");
    mark_table_free(&table);
}

static void genhtml_takes_the_lines_of_the_tensor_sort(void **state) {
    (void)state;
    MarkTable table = table_of(path_in_tree("lib/sortfuzz/targets/tensor.cuda.marks.so").text);
    uint8_t *counts = allocate(table.words, 32);
    counts[32] = 1;
    KernelLines lines = kernel_lines_of(&table, counts);
    assert_in_range(lines.reached, 1, lines.count / 10);
    FILE *out = fopen("lines.info", "w");
    kernel_lines_write_lcov(out, &lines);
    fclose(out);
    free(lines.items);
    free(counts);
    mark_table_free(&table);
    /* Inlined headers are there, and the toolkit's wrappers and the host's code are not. */
    assert_status(0, "grep -q ^SF:.*/tensor/item.h lines.info && ! grep intrinsics lines.info && "
                     "! grep declare.h lines.info && genhtml -o html lines.info");
    assert_contains(printed(), "Overall coverage rate");
    assert_status(0, "sortfuzz targets --python false >list && ! grep -F cuda.marks list");
}

static void bad_use_is_refused_before_anything_runs(void **state) {
    (void)state;
    assert_status(2, "echo words | sortfuzz run tensor.cuda --diff -");
    assert_contains(printed(), "standard input: not a unified diff");
    assert_status(2, "sortfuzz compare tensor.cuda tensor.cuda --diff missing.diff");
    assert_contains(printed(), "missing.diff: No such file");
    assert_status(2, "sortfuzz run tensor.cuda --no-marks --diff /dev/null");
    assert_status(3, "CUDA_PATH=$PWD PATH=$TREE/bin sortfuzz run tensor.cuda --sanitize");
    assert_contains(printed(), "compute-sanitizer is not on PATH");
    assert_status(2, "printf '+++ b/README.md\\n@@ -0,0 +1 @@\\n+a\\n' >d && "
                     "sortfuzz run tensor.cuda --diff d");
    assert_contains(printed(), "such as b/README.md, is a source of the target");
    assert_false(path_exists("sortfuzz-out"));
    assert_status(3, "sed -i s,README.md,targets/tensor/item.h, d && "
                     "CUDA_VISIBLE_DEVICES= sortfuzz run tensor.cuda --diff d");
}

int main(void) {
    if (!tools_are_here("type nvcc genhtml && ls $LIB/targets/tensor.cuda.marks.so"))
        return SKIPPED;
    setenv("SORTFUZZ_CACHE", "cache", 1);
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(marked_ptx_assembles_whatever_an_asm_statement_holds),
        FOLDER_TEST(a_file_is_marked_for_each_architecture_and_its_headers_are_listed),
        FOLDER_TEST(the_starter_is_marked_with_the_sources_beside_it),
        FOLDER_TEST(genhtml_takes_the_lines_of_the_tensor_sort),
        FOLDER_TEST(bad_use_is_refused_before_anything_runs),
    };
    return run_group(tests);
}

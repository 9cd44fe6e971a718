/* libFuzzer on the readers of PTX, tables of marks, objdump's listing, sources, diffs and
 * compute-sanitizer's log. */
#include "harness/marks/goal.h"
#include "harness/marks/host.h"
#include "harness/marks/kernel_lines.h"
#include "harness/marks/pass.h"
#include "harness/runner/sanitizer_report.h"

#include <assert.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool use_table(Bytes library, const Diff *diff) {
    static const uint8_t counts[MAX_MARKS];
    MarkTable table;
    Error error;
    bool sound = mark_table_read(library, true, &table, &error);
    if (sound) {
        KernelLines lines = kernel_lines_of(&table, counts);
        json_object *entry = json_object_new_object();
        kernel_lines_compare(&lines, diff, entry);
        json_object_put(entry);
        free(lines.items);
    }
    mark_table_free(&table);
    return sound;
}

static void use_ptx(const char *text, const Diff *diff) {
    Unit unit = unit_create("0");
    Bytes marked;
    Error error;
    FILE *out = open_text((char **)&marked.data, &marked.size);
    bool sound = pass_run(text, &unit, out, &error);
    fclose(out);
    assert(marked.size >= strlen(text));
    Bytes table = unit_encode(&unit);
    bool read = use_table(table, diff);
    assert(!sound || read);
    bytes_free(&table);
    bytes_free(&marked);
    unit_free(&unit);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = allocate(size + 1, 1);
    memcpy(text, data, size);
    Diff diff;
    Error error;
    diff_parse(text, &diff, &error);
    use_ptx(text, &diff);
    use_table((Bytes){(uint8_t *)text, size}, &diff);
    SanitizerReport report;
    for (size_t at = 0, taken; (taken = sanitizer_report_read(text + at, &report)); at += taken)
        assert(at + taken <= size && !strchr(report.detail, '\n'));
    goal_add_numbers(&(Goal){0}, text, (int)(size % 20));
    MarkTable table;
    host_table_read(text, &table);
    mark_table_free(&table);
    diff_free(&diff);
    free(text);
    return 0;
}

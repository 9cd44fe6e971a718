/* Which source lines of a target's kernels, or of a CPU target, were reached. */
#ifndef SORTFUZZ_KERNEL_LINES_H
#define SORTFUZZ_KERNEL_LINES_H

#include "harness/marks/diff.h"
#include "harness/marks/table.h"

typedef struct KernelLine {
    const char *file; /* the table's */
    int number;
    int cases;   /* that reached its busiest block, up to 255 */
    size_t mark; /* of the reached block that the fewest did */
} KernelLine;

/* In order of file and number. */
typedef struct KernelLines {
    KernelLine *items;
    size_t count;
    size_t reached;
} KernelLines;

/* `counts` has a byte for each mark. Free `items` afterwards. */
KernelLines kernel_lines_of(const MarkTable *table, const uint8_t *counts);
void kernel_lines_write_lcov(FILE *out, const KernelLines *lines);

/* Those that a diff adds or changes, in order. Free `items` afterwards. */
KernelLines kernel_lines_changed(const KernelLines *lines, const Diff *diff);

/* Adds to a summary's entry: "changed_lines", "changed_reached", and the list "unreached". */
void kernel_lines_compare(const KernelLines *lines, const Diff *diff, json_object *entry);

#endif

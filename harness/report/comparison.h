/* What a comparison found, in words and in summary.json. */
#ifndef SORTFUZZ_COMPARISON_H
#define SORTFUZZ_COMPARISON_H

#include "harness/compare/comparison.h"
#include "harness/report/folder.h"

/* "broke", "fixed" or "both". */
const char *standing_name(Standing standing);

/* `names` are the user's own for the two versions. */
void comparison_print(FILE *out, const Comparison *comparison, const char *const names[SIDE_COUNT]);

/* Fills an entry of the summary's "comparisons". */
void comparison_put(json_object *entry, const Comparison *comparison,
                    const char *const names[SIDE_COUNT], const OutFolder *out);

#endif

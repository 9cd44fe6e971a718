/* The forms in which merged runs are written. docs/ci.md describes them. */
#ifndef SORTFUZZ_FORMS_H
#define SORTFUZZ_FORMS_H

#include "harness/report/merge.h"

void junit_write(FILE *out, const Merged *merged);
void sarif_write(FILE *out, const Merged *merged);

/* Markdown, for a CI job's summary. */
void overview_write(FILE *out, const Merged *merged);

/* One HTML page that needs no other file and no script. */
void page_write(FILE *out, const Merged *merged);

#endif

/* report.md: a finding as a maintainer would paste it into a tracker. */
#ifndef SORTFUZZ_MARKDOWN_H
#define SORTFUZZ_MARKDOWN_H

#include "harness/finding/triage.h"
#include "harness/report/portable.h"

/* `target` is the word that names the target on a command line. */
void markdown_write(FILE *out, const Finding *finding, const FindingContext *context,
                    const char *target, const Places *places);

#endif

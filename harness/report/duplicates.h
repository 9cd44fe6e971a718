/* The last part of report.md: the other failures that have been joined to a finding. */
#ifndef SORTFUZZ_DUPLICATES_H
#define SORTFUZZ_DUPLICATES_H

#include "harness/finding/finding.h"

/* For a finding that is in its folder already. Rewrites its record, and that part of its report. */
bool duplicates_update(const Finding *finding, Error *error);

#endif

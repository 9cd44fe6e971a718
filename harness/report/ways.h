/* The last part of report.md: the other failures that have been joined to a finding. */
#ifndef SORTFUZZ_WAYS_H
#define SORTFUZZ_WAYS_H

#include "harness/finding/finding.h"

/* For a finding that is in its folder already. Rewrites its record, and that part of its report. */
bool ways_update(const Finding *finding, Error *error);

#endif

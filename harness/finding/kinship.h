/* Tells another way into a new bug from another bug. This is a guess, so it groups a report and
 * never excuses a failure. */
#ifndef SORTFUZZ_KINSHIP_H
#define SORTFUZZ_KINSHIP_H

#include "harness/finding/finding.h"

/* `fresh` has one trigger, which was found for `shrunk` while keeping clear of the known ones. */
bool findings_are_kin(const Finding *known, const Finding *fresh, const Case *shrunk);

#endif

/* Tells a new way into a known bug from another bug. */
#ifndef SORTFUZZ_KINSHIP_H
#define SORTFUZZ_KINSHIP_H

#include "harness/finding/finding.h"

/* `fresh` has one trigger, which was found for `shrunk` while keeping clear of the known ones. */
bool findings_are_kin(const Finding *known, const Finding *fresh, const Case *shrunk);

#endif

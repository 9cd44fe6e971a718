/* Tells another way into a new bug from another bug. This is a guess, so it groups a report and
 * never excuses a failure. */
#ifndef SORTFUZZ_MATCH_H
#define SORTFUZZ_MATCH_H

#include "harness/finding/finding.h"

/* `fresh` has one trigger, found for `shrunk` outside the triggers of the earlier findings. */
bool findings_are_alike(const Finding *known, const Finding *fresh, const Case *shrunk);

/* The trigger of another way in, less what one case happened to need: a second key beside the
 * bug's own kind of key, or one of the bug's dtypes rather than another. */
Trigger trigger_of_duplicate(const Finding *finding, Trigger duplicate);

#endif

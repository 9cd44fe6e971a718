/* What a known finding excuses. These rules are exact, since an exit status rests on them.
 * Likeness, in match.h, only groups findings that fail the run anyway. */
#ifndef SORTFUZZ_KNOWN_H
#define SORTFUZZ_KNOWN_H

#include "harness/finding/finding.h"

/* Whether the failure has a signature that the finding has shown, and the case lies in one of its
 * triggers. A group has no trigger, so it describes only what no case repeats, given as NULL. */
bool known_describes(const Finding *known, const Case *c, const Verdict *verdict);
/* And whether its own case has failed on this build, as it used to and no more often. */
bool known_excuses(const Finding *known, const Case *c, const Verdict *verdict);

/* Whether `library` is provably an earlier release than `other`: they have one name, and it has
 * the lower number, with nothing after it that marks a build between releases. */
bool release_is_before(const char *library, const char *other);
/* Whether it is open, and its case has passed on a library that is no earlier release. */
bool finding_may_be_fixed(const Finding *finding, const char *library);
/* Whether a finding that is marked as fixed may still fail on this library. A source file is a
 * working tree, so a version that it has not changed since the finding proves nothing. */
bool known_predates_fix(const Finding *known, const char *library, bool is_source);

#endif

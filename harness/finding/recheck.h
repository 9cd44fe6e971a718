/* Measures how a finding fails: when it is made, and again on each later build. */
#ifndef SORTFUZZ_RECHECK_H
#define SORTFUZZ_RECHECK_H

#include "harness/finding/triage.h"

/* How often the input fails, starting on a fresh executor. `trial` is a failure of it, and becomes
 * the latest of that kind. */
Rate count_repeats(Triage *triage, Bytes input, Trial *trial);

/* How many cases near a finding's own, inside its first trigger, fail as it does. */
Rate sample_trigger(Triage *triage, const Finding *finding);

/* Runs a finding's own input, and sets its `recheck`. A flaky one is tried for up to `seconds`. */
void recheck(Triage *triage, Finding *finding, double seconds, Trial *trial);

/* The known finding that excuses a failure, or NULL. It rechecks those that might. */
Finding *find_excuse(Triage *triage, const Case *c, const Verdict *verdict);

/* A known finding's case, made just too small for its trigger, if that now fails. */
Bytes failure_below_trigger(Triage *triage, const Finding *known, Trial *trial);

#endif

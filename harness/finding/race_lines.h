/* Finds the source lines of a race in a CUDA target. */
#ifndef SORTFUZZ_RACE_LINES_H
#define SORTFUZZ_RACE_LINES_H

#include "harness/finding/triage.h"

/* Sets the `race` of a new finding whose failure depends on timing, as far as it can be told. */
void find_race_lines(Triage *triage, Finding *finding, const Verdict *verdict);

/* How often the case fails with delays at some of the sites. It may stop at `enough` failures. */
typedef Rate SiteTest(void *owner, SiteChoice sites, int enough);

/* The few sites that bring the failure out, as the `kept` of the result, which has none if they
 * cannot be told. Of several that would each do, it takes the last, which is nearest to the race.
 */
SiteChoice narrow_sites(SiteTest *test, void *owner, uint32_t count);

#endif

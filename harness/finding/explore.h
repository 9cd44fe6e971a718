/* Once it is known, a finding excuses only the triggers and signatures that it has on record. So
 * the cases near a new one are searched for them. */
#ifndef SORTFUZZ_EXPLORE_H
#define SORTFUZZ_EXPLORE_H

#include "harness/finding/triage.h"

/* Does so for each new finding that has not had it, and measures its `nearby` rate. This comes
 * after the fuzzing, which it would otherwise keep from the other bugs. */
void explore_findings(Triage *triage);

#endif

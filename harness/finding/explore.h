/* Once it is known, a finding excuses only the triggers and signatures that it has on record. So
 * the cases near a new one are searched for them. */
#ifndef SORTFUZZ_EXPLORE_H
#define SORTFUZZ_EXPLORE_H

#include "harness/finding/triage.h"

/* Also measures its `nearby` rate. False if it is left as it was, since its cases are too dear. */
bool explore(Triage *triage, Finding *finding);

#endif

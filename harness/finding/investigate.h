/* Turns one failing input into the contents of a finding. */
#ifndef SORTFUZZ_INVESTIGATE_H
#define SORTFUZZ_INVESTIGATE_H

#include "harness/finding/triage.h"

/* Gives an empty finding its input, trigger, signatures and words. `trial` is the input's failure,
 * and becomes that of the finding's own. */
void investigate(Triage *triage, Bytes input, Finding *finding, Trial *trial);

#endif

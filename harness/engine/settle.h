/* Decides whether a case may run now, and works on one that may not. */
#ifndef SORTFUZZ_SETTLE_H
#define SORTFUZZ_SETTLE_H

#include "harness/engine/mutator.h"

/* It is valid, the target accepts it, and it fits the arena. */
bool mutator_can_run(const Mutator *mutator, const Case *c);
bool mutator_can_afford(const Mutator *mutator, const Case *c);

/* Whether it is a known bug, or a call that the target keeps declining. Each is still tried now and
 * then, to see that it is there and what lies behind it. */
bool mutator_must_steer(Mutator *mutator, const Case *c);

/* Changes a case until it can run, is affordable and needs no steering. A `fresh` one may give way
 * to one less tried. */
void mutator_make_runnable(Mutator *mutator, Case *c, bool fresh);

#endif

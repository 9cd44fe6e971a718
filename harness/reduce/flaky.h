/* The reducer's work on a failure that does not come each time, which goes by counts. */
#ifndef SORTFUZZ_FLAKY_H
#define SORTFUZZ_FLAKY_H

#include "harness/reduce/reducer.h"

/* Drops the stress of a case that fails each time without it, however late it is. */
void drop_needless_stress(Reducer *reducer);

/* Whether the case has a stress that exposes races. It gets one if that makes it fail more often.
 */
bool take_as_race(Reducer *reducer);

/* What takes the place of `shrink` and `explain` for such a case. */
void shrink_race(Reducer *reducer);
void explain_race(Reducer *reducer, Trigger *trigger);

/* For any other flaky case: from here on, a variant passes only where the counts leave no doubt. */
void demand_counts(Reducer *reducer);

#endif

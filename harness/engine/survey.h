/* Finds the sizes at which a target changes path. A case that reached new edges is run again at
 * smaller sizes, by bisection, until the atlas's floor for each edge is its real threshold. */
#ifndef SORTFUZZ_SURVEY_H
#define SORTFUZZ_SURVEY_H

#include "harness/engine/draw.h"

enum { MAX_SEARCHES = 32 };

typedef struct SizeSearch {
    Case witness;
    Extent extent;
    uint32_t first; /* the numbers of the marks that it found */
    uint32_t last;
    int64_t below; /* every threshold of those, up to one more than this, is known */
    int64_t asked; /* the size last tried, or 0 */
} SizeSearch;

typedef struct Survey {
    uint32_t marks;       /* in the atlas at the last look */
    uint64_t stale_looks; /* since it grew */
    int count;
    SizeSearch searches[MAX_SEARCHES];
} Survey;

/* Looks at the atlas after each case, whose input is `last`. That is empty before the first. */
void survey_look(Survey *survey, const Atlas *atlas, Bytes last);

/* Whether nearly every case still covers something new, as at the start of a run. */
bool survey_is_fruitful(const Survey *survey);

/* Now and then, the next case of some search: within the budget, and still to be fitted. It is
 * taken to have run by the next call. */
bool survey_next(Survey *survey, const Atlas *atlas, const Budget *budget, Rng *rng, Case *c);

#endif

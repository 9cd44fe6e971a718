/* Finds the sizes at which a target changes path. A case that reached new edges is run again at
 * smaller sizes, by bisection, until the coverage map's floor for each edge is its real threshold.
 */
#ifndef SORTFUZZ_THRESHOLD_SEARCH_H
#define SORTFUZZ_THRESHOLD_SEARCH_H

#include "harness/engine/coverage_map.h"

enum { MAX_SEARCHES = 32 };

typedef struct SizeSearch {
    Case witness;
    Extent extent;
    uint32_t first; /* the numbers of the marks that it found */
    uint32_t last;
    int64_t below; /* every threshold of those, up to one more than this, is known */
    int64_t asked; /* the size last tried, or 0 */
} SizeSearch;

typedef struct ThresholdSearch {
    uint32_t marks;       /* in the coverage map at the last look */
    uint64_t stale_looks; /* since it grew */
    int count;
    SizeSearch searches[MAX_SEARCHES];
} ThresholdSearch;

/* Looks at the coverage map after each case, whose input is `last`. That is empty before the first.
 */
void threshold_search_look(ThresholdSearch *threshold_search, const CoverageMap *coverage,
                           Bytes last);

/* Whether nearly every case still covers something new, as at the start of a run. */
bool threshold_search_is_fruitful(const ThresholdSearch *threshold_search);

/* Now and then, the next case of some search: within the budget, and still to be fitted. It is
 * taken to have run by the next call. */
bool threshold_search_next(ThresholdSearch *threshold_search, const CoverageMap *coverage,
                           const Budget *budget, Rng *rng, Case *c);

#endif

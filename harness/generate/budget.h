/* Shares time out between sizes. Each band of cost earns the same few elements with every case, and
 * may run a case whenever it is out of debt. So large cases are rare, but never absent. It counts
 * elements and not seconds, so that a seed gives the same cases on any machine. */
#ifndef SORTFUZZ_BUDGET_H
#define SORTFUZZ_BUDGET_H

#include "harness/case/profile.h"

enum { BAND_COUNT = 9 };

typedef struct Budget {
    int64_t income;
    int free_band; /* this and those below it are never in debt */
    bool is_dry;   /* the next case is dry, and pays for nothing but its segments */
    int64_t balances[BAND_COUNT];
} Budget;

/* The band of a cost, or BAND_COUNT if it is past them all, and the most that a band holds. */
int band_of(int64_t cost);
int64_t band_top(int band);

Budget budget_for(const Profile *profile);
void budget_earn(Budget *budget);

/* The most that the costliest band out of debt allows. */
int64_t budget_ceiling(const Budget *budget);
int64_t budget_cost(const Budget *budget, const Case *c);
bool budget_allows(const Budget *budget, int64_t cost);
void budget_spend(Budget *budget, int64_t cost);

#endif

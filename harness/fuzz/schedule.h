/* Shares a run's time between its targets. Each has a first turn of up to an equal share, which it
 * gives up once its coverage has settled. What is left goes to those that were still gaining. */
#ifndef SORTFUZZ_SCHEDULE_H
#define SORTFUZZ_SCHEDULE_H

#include "harness/fuzz/campaign.h"

/* A turn is worth having if it lasts this long, and this many times as long as its start. */
enum { LEAST_TURN_SECONDS = 2, LEAST_TURN_RATIO = 4 };

/* The lanes of `lanes` that `part` of the `whole` number of targets get, to run beside the rest. It
 * is 0 if all should take turns. */
int schedule_lanes(int lanes, size_t part, size_t whole);

/* When a first turn that starts `at` and has had few cases must end, with `later` targets to come.
 */
double schedule_latest(double at, double share, size_t later, double end);

/* Whether a turn that has had these cases in so many seconds goes on into the time that is `left`
 * until its latest end. It does if it is short of ENOUGH_CASES, and its pace would get it there. */
bool schedule_may_borrow(uint64_t cases, double seconds, double left);

/* Whether a first turn of `share` seconds, with these stats so far, may end now. */
bool schedule_is_settled(const Stats *stats, double share);

/* Divides the spare seconds into second turns. A target with NULL stats gets none, nor does one
 * whose part would go mostly on starting. */
void schedule_divide(const Stats *const *stats, size_t count, double spare, double *seconds);

#endif

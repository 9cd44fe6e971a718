/* Of the results of one call made many times, only one goes to the checker. Under a race most are
 * right and alike, so it is the rarer of the first two that differ. A sort that may give several
 * results loses nothing by this. */
#ifndef SORTFUZZ_VOTE_H
#define SORTFUZZ_VOTE_H

#include "harness/executor/slot.h"

typedef struct Candidate {
    Bytes image;
    sortfuzz_result result;
    int count;
} Candidate;

typedef struct Vote {
    Candidate candidates[2];
} Vote;

void vote_add(Vote *vote, const SlotView *view, const Plan *plan);

/* Makes what has been added the usual result, however often another comes. */
void vote_trust_first(Vote *vote);

/* Leaves the choice in the slot. At least one result must have been added. */
void vote_decide(const Vote *vote, const SlotView *view, const Plan *plan);
void vote_clear(Vote *vote);

#endif

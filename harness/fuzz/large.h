/* Takes a GPU target through large sizes early in a run, since a counter or an offset that wraps
 * needs millions of keys, and the mutator's budget gets there late. Each step is taken only if the
 * one before it was quick enough. */
#ifndef SORTFUZZ_LARGE_H
#define SORTFUZZ_LARGE_H

#include "harness/engine/fuzz_shared.h"
#include "harness/fuzz/campaign.h"

typedef struct LargeSteps {
    const CampaignConfig *config;
    Triage *triage;
    FuzzShared *fuzz;
    Draw draw;
    bool on;
    size_t next;     /* step */
    double begun_at; /* of a step that the lanes are at, or 0 */
    double pace;     /* the seconds that the last step took for each key of a case */
    double due_at;   /* for the next */
} LargeSteps;

LargeSteps large_steps_of(const CampaignConfig *config, Triage *triage, FuzzShared *fuzz);

/* Gives the lanes a step that is due. True if that is too large for them: they must then be stopped
 * for the second function, which runs it on all cores. */
bool large_steps_advance(LargeSteps *steps);
void large_steps_run_alone(LargeSteps *steps, Stats *stats);

#endif

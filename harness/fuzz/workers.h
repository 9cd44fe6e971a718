/* The processes of a campaign, and the memory that they share. */
#ifndef SORTFUZZ_WORKERS_H
#define SORTFUZZ_WORKERS_H

#include "harness/engine/fuzz_shared.h"
#include "harness/fuzz/campaign.h"

typedef struct Workers {
    const CampaignConfig *config;
    FuzzShared *fuzz;
    int fuzz_shared_fd;
    Executor executor;
    Process engines[MAX_LANES];
    int engine_deaths;
    int64_t first_memory; /* of the executor, once it was ready */
    double
        queued_until[MAX_LANES]; /* for each process: its overdue calls may be behind a slow one */
    double watched_at;
    double patient_until;
    double answered_at; /* when the lanes were last seen to have finished a case */
    uint64_t answers;
    bool hung;      /* we killed the executor because a call was overdue */
    bool cut_short; /* or only because the time was up, and it had had its brief_time() */
    bool stale;     /* the executor must be replaced, through no fault of any one case */
} Workers;

/* The executor that such a campaign would start. */
bool workers_launch(Executor *executor, const CampaignConfig *config, const Runner *runner,
                    Error *error);

/* Starts the executor, with the gate closed. The engines start at the first workers_resume. */
bool workers_start(Workers *workers, const CampaignConfig *config, const Runner *runner,
                   Error *error);
void workers_stop(Workers *workers);

/* Looks at every process. Closes the gate if the lanes must stop, and is true once they have. */
bool workers_watch(Workers *workers);

/* For when the time is up. Kills the executor once its calls have all had their
 * brief_time(), and none has ended for `quiet` seconds. With `all`, it does not wait for the first.
 */
void workers_cut_short(Workers *workers, double quiet, bool all);
/* After such a stop: replaces what was lost, frees the lanes and opens the gate. */
bool workers_resume(Workers *workers, Stats *stats, Error *error);

#endif

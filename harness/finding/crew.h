/* The processes of a campaign, and the board between them. */
#ifndef SORTFUZZ_CREW_H
#define SORTFUZZ_CREW_H

#include "harness/engine/board.h"
#include "harness/finding/campaign.h"

typedef struct Crew {
    const Orders *orders;
    Board *board;
    int board_fd;
    Executor executor;
    Process engines[MAX_LANES];
    int engine_deaths;
    int64_t first_memory; /* of the executor, once it was ready */
    double watched_at;
    double patient_until;
    double answered_at; /* when the lanes were last seen to have finished a case */
    uint64_t answers;
    bool hung;      /* we killed the executor because a call was overdue */
    bool impatient; /* or only because the time was up, and it had had its brief_time() */
    bool stale;     /* the executor must be replaced, through no fault of any one case */
} Crew;

/* Starts the executor, with the gate closed. The engines start at the first crew_resume. */
bool crew_start(Crew *crew, const Orders *orders, const Prober *prober, Error *error);
void crew_stop(Crew *crew);

/* Looks at every process. Closes the gate if the lanes must stop, and is true once they have. */
bool crew_watch(Crew *crew);

/* For a crew whose time is up. Kills the executor once its calls have all had their brief_time(),
 * and none has ended for `quiet` seconds. With `all`, it does not wait for the first. */
void crew_cut_short(Crew *crew, double quiet, bool all);
/* After such a stop: replaces what was lost, frees the lanes and opens the gate. */
bool crew_resume(Crew *crew, Tally *tally, Error *error);

#endif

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
    bool hung;  /* we killed the executor because a call was overdue */
    bool stale; /* the executor must be replaced, through no fault of any one case */
} Crew;

/* Starts the executor, with the gate closed. The engines start at the first crew_resume. */
bool crew_start(Crew *crew, const Orders *orders, const Prober *prober, Error *error);
void crew_stop(Crew *crew);

/* Looks at every process. Closes the gate if the lanes must stop, and is true once they have. */
bool crew_watch(Crew *crew);

/* After such a stop: replaces what was lost, frees the lanes and opens the gate. */
bool crew_resume(Crew *crew, Tally *tally, Error *error);

#endif

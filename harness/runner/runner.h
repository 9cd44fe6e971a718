/* Runs chosen cases, away from the lanes, and starts a new executor whenever one is lost. */
#ifndef SORTFUZZ_RUNNER_H
#define SORTFUZZ_RUNNER_H

#include "harness/executor/slot_client.h"
#include "harness/runner/stack.h"

/* One run of a case. */
typedef struct Trial {
    Verdict verdict;
    Evidence evidence;
    Fault fault;
    bool cut_short;      /* a hang that has had only brief_time(), and may be a slow answer */
    bool killed;         /* among the lanes, by a signal that may have come from outside */
    bool only_marked;    /* among the lanes, it was seen on the marked build alone */
    uint64_t delay_seed; /* that a delayed case had this time */
} Trial;

typedef struct Connection {
    Executor executor;
    SlotClient clients[MAX_LANES];
    bool used;
} Connection;

enum { MAX_CONNECTIONS = 5 };

typedef struct Runner {
    const TargetFile *file;
    Profile profile;
    char device[sizeof((ExecutorShared *)0)->device];
    int gpu;
    double timeout; /* for a small case */
    double warm_up; /* that each call gets besides, once a first call has been seen to need it */
    double call_seconds; /* of the latest case that ran alone */
    bool hangs;          /* a call did not end even in the time for that */
    int64_t memory;      /* as in a Setup */
    double deadline; /* past which it waits for no case; set only where no verdict rests on one */
    bool brief;      /* a case has brief_time() */
    Tool tool;
    int64_t most_cost;     /* under compute-sanitizer, and there also: */
    bool reports_late;     /* a report on a case may come only with a later one */
    struct Runner *marked; /* for the same cases on the marked build, once there are any */
    bool delayed;          /* the latest case was, and so ran there */
    SiteChoice sites;
    uint64_t seeds_met[16], reruns;
    /* A CUDA context is slow to make, so once one is lost, spares start in the background. */
    Connection connections[MAX_CONNECTIONS];
    int connection_count;
    int current;
    bool shows; /* a trial that passes has evidence too */
    Symbols symbols;
} Runner;

/* How many times the usual timeout a target gets: an interpreter is slow, and a compiler slower. */
double patience_with(const Profile *profile);

/* Of the time that a case is allowed, the part after which it is worth shrinking as a hang. A
 * large one is allowed minutes, and a smaller one that hangs is far cheaper to be sure of. */
double brief_time(double allowed);

/* Starts nothing until it is needed. */
Runner *runner_create(const TargetFile *file, const Profile *profile, int gpu, double timeout);
void runner_destroy(Runner *runner);

/* Half of the machine's, and the size of the largest image that a runner takes. */
int64_t usual_memory(void);
int64_t runner_room(const Runner *runner);

/* The --memory that gives at least so much room. */
int64_t memory_for_room(int64_t room);

/* Starts the executor for its next case, and does not wait for it. */
void runner_start_ahead(Runner *runner);

/* The next case runs on an executor that has run no other. */
void runner_refresh(Runner *runner);

/* The side of the slot that the latest case ran through. */
static inline SlotClient *runner_client(Runner *runner) {
    runner = runner->delayed ? runner->marked : runner;
    return &runner->connections[runner->current].clients[0];
}

/* Stops every executor. */
void runner_rest(Runner *runner);

/* A case that is cut short by the deadline or a request to stop is KIND_UNSUPPORTED. */
void runner_run(Runner *runner, const Case *c, Trial *trial);

/* Runs the inputs side by side, over and over, until one fails or `seconds` pass. */
void runner_run_group(Runner *runner, const BytesList *inputs, double seconds, Trial *trial);

/* Names the kernel behind a CUDA error, if it shows with each launch waited for. */
void runner_locate(Runner *runner, const Case *c, Verdict *verdict);

bool runner_spell(Runner *runner, const Case *c, sortfuzz_spelling *spelling);

/* The verdict on an executor that has died. */
void runner_diagnose(Runner *runner, Executor *executor, Trial *trial);

#endif

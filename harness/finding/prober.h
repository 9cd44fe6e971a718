/* Runs chosen cases, away from the lanes, and starts a new executor whenever one is lost. */
#ifndef SORTFUZZ_PROBER_H
#define SORTFUZZ_PROBER_H

#include "harness/executor/caller.h"
#include "harness/finding/stack.h"

/* One run of a case. */
typedef struct Probe {
    Verdict verdict;
    Evidence evidence;
    Fault fault;
    bool impatient;   /* a hang that has had only brief_time(), and may be a slow answer */
    bool killed;      /* among the lanes, by a signal that may have come from outside */
    bool only_marked; /* among the lanes, it was seen on the marked build alone */
} Probe;

typedef struct Bench {
    Executor executor;
    Caller callers[MAX_LANES];
    bool used;
} Bench;

/* Has the last word on what came of each case that is run alone. */
typedef struct Sieve {
    void (*sift)(void *owner, const Case *c, Probe *probe);
    void *owner;
} Sieve;

enum { MAX_BENCHES = 5 };

typedef struct Prober {
    const TargetFile *file;
    Profile profile;
    char device[sizeof((Hall *)0)->device];
    int gpu;
    double timeout;  /* for a small case */
    int64_t memory;  /* as in a Setup */
    double deadline; /* past which it waits for no case; set only where no verdict rests on one */
    bool brief;      /* a case has brief_time() */
    Tool tool;
    int64_t most_cost;     /* under compute-sanitizer, and there also: */
    bool hurried;          /* a report on a case may come only with a later one */
    struct Prober *marked; /* for the same cases on the marked build, once there are any */
    /* A CUDA context is slow to make, so once one is lost, spares start in the background. */
    Bench benches[MAX_BENCHES];
    int bench_count;
    int current;
    bool shows;  /* a probe that passes has evidence too */
    Sieve sieve; /* may be zeros */
    Symbols symbols;
} Prober;

/* How many times the usual timeout a target gets: an interpreter is slow, and a compiler slower. */
double patience_with(const Profile *profile);

/* Of the time that a case is allowed, the part after which it is worth shrinking as a hang. A
 * large one is allowed minutes, and a smaller one that hangs is far cheaper to be sure of. */
double brief_time(double allowed);

/* Starts nothing until it is needed. */
Prober *prober_create(const TargetFile *file, const Profile *profile, int gpu, double timeout);
void prober_destroy(Prober *prober);

/* Half of the machine's, and the size of the largest image that a prober takes. */
int64_t usual_memory(void);
int64_t prober_room(const Prober *prober);

/* The --memory that gives at least so much room. */
int64_t memory_for_room(int64_t room);

/* The next case runs on an executor that has run no other. */
void prober_refresh(Prober *prober);

/* The side of the slot that the latest case ran through. */
static inline Caller *prober_caller(Prober *prober) {
    return &prober->benches[prober->current].callers[0];
}

/* Stops every executor. */
void prober_rest(Prober *prober);

/* A case that is cut short by the deadline or a request to stop is KIND_UNSUPPORTED. */
void prober_run(Prober *prober, const Case *c, Probe *probe);

void prober_run_briefly(Prober *prober, const Case *c, Probe *probe);
/* Runs the inputs side by side, over and over, until one fails or `seconds` pass. */
void prober_run_group(Prober *prober, const BytesList *inputs, double seconds, Probe *probe);

/* Names the kernel behind a CUDA error, if it shows with each launch waited for. */
void prober_locate(Prober *prober, const Case *c, Verdict *verdict);

bool prober_spell(Prober *prober, const Case *c, sortfuzz_spelling *spelling);

/* The verdict on an executor that has died. */
void prober_inquest(Prober *prober, Executor *executor, Probe *probe);

#endif

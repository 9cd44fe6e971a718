/* Turns failures into findings: confirm, shrink, explain, group, save. */
#ifndef SORTFUZZ_TRIAGE_H
#define SORTFUZZ_TRIAGE_H

#include "harness/finding/target_oracle.h"

/* What a report needs beyond the finding. */
typedef struct FindingContext {
    const TargetFile *file;
    const Profile *profile;
    const char *device;
    const Trial *trial;                /* the finding's input, failing */
    const sortfuzz_spelling *spelling; /* NULL if the target has none */
    bool delayed;                      /* the case is */
} FindingContext;

/* Where findings go. */
typedef struct Observer {
    void *owner;
    /* Sets the folder of a new finding and writes it; with no context, rewrites its record. */
    bool (*save)(void *owner, Finding *finding, const FindingContext *context, Error *error);
    /* Called when a finding is first seen in this run, or is found to be gone. */
    void (*announce)(void *owner, const Finding *finding, const Profile *profile);
} Observer;

typedef struct Triage {
    Runner *runner;
    Filter filter;
    FindingSet *findings;
    Observer observer;
    double started;    /* the run, which `first_seen` counts from */
    double deadline;   /* that shrinking does not go past, but for a hang */
    double failed_at;  /* when the failure in hand happened */
    uint64_t cases;    /* that the lanes have run, over all turns */
    bool strict;       /* as for finding_fails */
    bool is_source;    /* the target is the user's own source file */
    uint64_t unjudged; /* cases that were begun, or that failed, and came to no verdict */
    bool broken;       /* we could not do our job, for this reason */
    Error error;
} Triage;

/* For repeating a failure that does not come at once, and for shrinking and explaining one. A huge
 * case gets ten times as long. */
enum { RETRY_SECONDS = 1, TRIAGE_SECONDS = 40 };

/* A compiler that times its candidates may pick other kernels in each process. So a target that
 * compiles gets this many more tries, each on a fresh executor. */
enum { RECOMPILES = 3 };

/* As many of the wanted seconds as the deadline allows. */
double triage_seconds_left(const Triage *triage, double wanted);

void triage_note_broken(Triage *triage, const Trial *trial);
/* These run a case alone. The second is true if it fails. */
void triage_run(Triage *triage, const Case *c, Trial *trial);
bool triage_try(Triage *triage, Bytes input, Trial *trial);

/* Runs a finding's own input, and triages it if it fails in a new way. Returns the finding that
 * accounts for its failure, or NULL. */
Finding *triage_recheck(Triage *triage, Finding *finding, Trial *trial);
/* Does so for each saved finding of the target that has not had it. */
void triage_recheck_all(Triage *triage);

/* For an input that has just failed alone on the runner. Returns NULL if it was only slow, or is
 * left unjudged. */
Finding *triage_failure(Triage *triage, Bytes input, const Trial *first);
/* For a failure among the lanes. The first `suspects` inputs were in flight or failed, and the rest
 * are the latest of the other lanes. Returns NULL if it turns out to be nothing. A `cut_short`
 * failure, or a kill from outside, counts only if some input fails alone. */
Finding *triage_lanes(Triage *triage, const BytesList *inputs, size_t suspects,
                      const Trial *failure);

/* Their steps. */
Finding *triage_new_finding(const Triage *triage);
/* Names and saves a new finding, which the set of findings takes over. */
Finding *triage_file(Triage *triage, Finding *finding, const Trial *trial);
/* The finding that accounts for a failure as it is. One that is not known learns the signature. */
Finding *triage_match(Triage *triage, const Case *c, const Verdict *verdict);
/* The new finding that `fresh`, shrunk from `c`, looks like another way into; and adding it there.
 */
Finding *triage_find_alike(const Triage *triage, const Finding *fresh, const Verdict *verdict);
void triage_join(Triage *triage, Finding *known, const Finding *fresh, const Case *c,
                 const Verdict *verdict);
Finding *triage_note_seen(Triage *triage, Finding *finding);
/* A failure that had not been seen twice now has been. */
void triage_note_repeat(Triage *triage, Finding *finding);

#endif

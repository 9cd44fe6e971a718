/* Turns failures into findings: confirm, shrink, explain, group, save. */
#ifndef SORTFUZZ_TRIAGE_H
#define SORTFUZZ_TRIAGE_H

#include "harness/finding/ledger.h"
#include "harness/finding/prober.h"

/* What a report needs beyond the finding. */
typedef struct Dossier {
    const TargetFile *file;
    const Profile *profile;
    const char *device;
    const Probe *probe;                /* the finding's input, failing */
    const sortfuzz_spelling *spelling; /* NULL if the target has none */
} Dossier;

/* Where findings go. */
typedef struct Desk {
    void *owner;
    /* Sets the folder of a new finding and writes it; with no dossier, rewrites its record. */
    bool (*save)(void *owner, Finding *finding, const Dossier *dossier, Error *error);
    /* Called when a finding is first seen in this run, or is found to be gone. */
    void (*announce)(void *owner, const Finding *finding, const Profile *profile);
} Desk;

typedef struct Triage {
    Prober *prober;
    Ledger *ledger;
    Desk desk;
    double started;   /* the run, which `first_seen` counts from */
    double deadline;  /* that no triage goes past */
    double failed_at; /* when the failure in hand happened */
    uint64_t cases;   /* that the lanes have run, over all turns */
    bool strict;      /* as for finding_fails */
    bool broken;      /* we could not do our job, for this reason */
    Error error;
} Triage;

/* For repeating a failure that does not come at once. */
enum { RETRY_SECONDS = 1 };

/* A compiler that times its candidates may pick other kernels in each process. So a target that
 * compiles gets this many more tries, each on a fresh executor. */
enum { RECOMPILES = 3 };

/* As many of the wanted seconds as the deadline allows. */
double triage_seconds_left(const Triage *triage, double wanted);

/* Runs an input alone. True if it fails. */
bool triage_try(Triage *triage, Bytes input, Probe *probe);

/* Runs a finding's own input. True if it still fails; otherwise it may be marked as gone. */
bool triage_recheck(Triage *triage, Finding *finding, Probe *probe);

/* Does so for each finding of the target but the groups, and triages what fails in a new way. */
void triage_recheck_all(Triage *triage);

/* For an input that has just failed alone on the prober. */
Finding *triage_failure(Triage *triage, Bytes input, const Probe *first);

/* For a failure among the lanes. The first `suspects` inputs were in flight or failed, and the rest
 * are the latest of the other lanes. Returns NULL if it turns out to be nothing. */
Finding *triage_lanes(Triage *triage, const BytesList *inputs, size_t suspects,
                      const Probe *failure);

#endif

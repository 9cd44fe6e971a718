/* Fuzzes one target: starts the executor and the engines, watches them, and stops the lanes for
 * triage when something fails. */
#ifndef SORTFUZZ_CAMPAIGN_H
#define SORTFUZZ_CAMPAIGN_H

#include "harness/engine/engines.h"
#include "harness/finding/triage.h"
#include "harness/fuzz/corpus.h"
#include "harness/fuzz/stats.h"
#include "harness/generate/mix.h"
#include "harness/marks/diff.h"

/* What makes a campaign one side of a comparison. */
typedef struct ComparisonSide {
    void *owner;
    Role role;
    int queues_fd;
    const FindingSet *shared; /* what fails on both sides, whose triggers the lanes avoid too */
    /* Comes before triage. True if it has accounted for the failure. */
    bool (*judge)(void *owner, const BytesList *inputs, size_t suspects);
    bool (*ends_turn)(void *owner);
    const double *end; /* of the whole comparison */
} ComparisonSide;

typedef struct CampaignConfig {
    Engine engine;
    int lanes;
    int first_core;
    uint64_t seed;
    uint64_t runs;   /* 0 for no limit */
    double deadline; /* INFINITY for none. It is put off a little while a pass lacks cases. */
    double latest;   /* it may go on until then, by schedule_may_borrow */
    bool feedback;
    bool later_turn; /* the target has had one, and so has had its chance to start */
    bool first;      /* stop at the first finding that is not known */
    Mix mix;
    const BytesList *seeds;
    const char *corpus_folder;                         /* the folder for inputs with new coverage */
    const char *work;                                  /* a folder for the engines */
    void (*progress)(void *owner, const Stats *stats); /* with the owner of the triage's observer */
    Corpus *corpus;                                    /* may be NULL */
    uint32_t stresses;                                 /* as in FuzzShared */
    const Diff *diff;           /* whose lines are to be reached; may be NULL */
    const ComparisonSide *side; /* NULL outside a comparison */
    Executor *started_ahead;    /* which it takes over; may be NULL or empty */
} CampaignConfig;

enum { ENOUGH_CASES = 1000 };

/* Starts the processes that the campaign will wait for first, so that another can run meanwhile. */
void campaign_start_ahead(const CampaignConfig *config, Triage *triage);

/* If it could not do its job, the triage is broken and says why. */
void campaign_run(const CampaignConfig *config, Triage *triage, Stats *stats);

/* However short its share of the time, a target gets this long for the cases that a pass needs. */
enum { GRACE_SECONDS = 10 };
bool stats_wants_time(const Stats *stats, const Profile *profile, bool fixed_sizes);

/* Its parts. A turn is true if a comparison ended it, with the lanes at rest, and another may
 * follow. */
typedef struct Campaign Campaign;
Campaign *campaign_open(const CampaignConfig *config, Triage *triage, Stats *stats);
bool campaign_turn(Campaign *campaign);
void campaign_close(Campaign *campaign);

#endif

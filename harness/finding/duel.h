/* Two versions of a sort, and what is known of how they differ. */
#ifndef SORTFUZZ_DUEL_H
#define SORTFUZZ_DUEL_H

#include "harness/executor/digest.h"
#include "harness/finding/campaign.h"

typedef enum Side { OLD, NEW, SIDE_COUNT } Side;

/* Which versions a failure is in: the new one alone, the old one alone, or both. */
typedef enum Standing { BROKE, FIXED, BOTH, STANDING_COUNT } Standing;

/* How a case can differ with neither version at fault. */
typedef enum Difference {
    SAME,
    DROPPED, /* the old version sorts it, and the new one does not take it */
    OTHER_HALF,
    OTHER_SOURCES,
    OTHER_KEYS,
    DIFFERENCE_COUNT
} Difference;

typedef struct Alteration {
    Difference difference;
    uint64_t hits;
    bool varies;    /* the old version does not agree with itself either */
    Bytes input;    /* shrunk */
    uint64_t lacks; /* why it is dropped, where NEW's declaration says */
    Trigger trigger;
    char words[1024];
    Sample samples[SIDE_COUNT];
} Alteration;

typedef struct Duel Duel;

/* The findings of one standing. Their triage sees a case as failing only if it has that standing,
 * so that shrinking cannot slip from a break into an old bug. */
typedef struct Court {
    Duel *duel;
    Standing standing;
    Triage triage;
} Court;

/* Where a comparison's findings and progress go. */
typedef struct Clerk {
    void *owner;
    bool (*save)(void *owner, Standing standing, Finding *finding, const Dossier *dossier,
                 Error *error);
    void (*announce)(void *owner, Standing standing, const Finding *finding);
    void (*progress)(void *owner, const Tally *tally, double end);
} Clerk;

enum { MAX_ALTERATIONS = 32 };

struct Duel {
    Prober *probers[SIDE_COUNT];
    Court courts[STANDING_COUNT];
    Ledger ledgers[STANDING_COUNT];
    Clerk clerk;
    BytesList doubts; /* met while explaining an old bug, and failing on the new version alone */
    uint32_t old_symptoms; /* of the old version's failures that did not come again */
    Alteration alterations[MAX_ALTERATIONS];
    int alteration_count;
    int false_leads[DIFFERENCE_COUNT];
    double end;        /* of the fuzzing */
    double spare;      /* by how much that may still be put off */
    uint64_t compared; /* cases that both versions answered */
    Tally tallies[SIDE_COUNT];
};

/* The probers stay the caller's. `started` is that of the job, and `end` may be INFINITY. */
Duel *duel_open(Prober *older, Prober *newer, Clerk clerk, double started, double end);
void duel_close(Duel *duel);

/* The first reason for which we could not do our job, or NULL. */
const Error *duel_trouble(const Duel *duel);
bool duel_must_stop(const Duel *duel);

/* Gives back the time since `began`, which went on something that is no break. Otherwise one old
 * bug that is slow to shrink would leave none to look for breaks in. */
void duel_refund(Duel *duel, double began);

/* One run on one version, as it is. */
Digest duel_run(Duel *duel, Side side, const Case *c, Probe *probe);

/* False if neither fails, or it cannot be told. */
bool standing_of(Digest older, Digest newer, Standing *standing);

/* Runs an input on both, and files whatever differs or fails. `digests` gets what each did. */
void duel_judge(Duel *duel, Bytes input, Digest digests[SIDE_COUNT]);

/* Takes back each flaky break that the old version has shown a like of. */
void duel_conclude(Duel *duel);

/* Where a finding stands in the end. A flaky one that the other version shares is `kept`. */
static inline Standing final_standing(Standing standing, const Finding *finding) {
    return finding->kept ? BOTH : standing;
}

/* Counts a case that differs with neither version at fault. The first of its kind is shrunk. */
void alteration_note(Duel *duel, Bytes input, Digest older, Digest newer);

/* Looks among the seeds and fresh draws for what the new version no longer declares. */
void alterations_seek_dropped(Duel *duel, const BytesList *seeds, uint64_t seed);

/* Fuzzes the new version until the duel's end, and by turns gives the old one the same cases. */
void duel_fuzz(Duel *duel, const Orders *orders);

#endif

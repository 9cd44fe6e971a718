/* Two versions of a sort, and what is known of how they differ. */
#ifndef SORTFUZZ_COMPARE_COMPARISON_H
#define SORTFUZZ_COMPARE_COMPARISON_H

#include "harness/executor/digest.h"
#include "harness/fuzz/campaign.h"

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
    bool varies;         /* the old version does not agree with itself either */
    Bytes input;         /* shrunk */
    uint64_t undeclared; /* why it is dropped, where NEW's declaration says */
    Trigger trigger;
    char words[1024];
    Sample samples[SIDE_COUNT];
} Alteration;

typedef struct Comparison Comparison;

/* The findings of one standing. Their triage sees a case as failing only if it has that standing,
 * so that shrinking cannot slip from a break into an old bug. */
typedef struct Group {
    Comparison *comparison;
    Standing standing;
    Triage triage;
} Group;

/* Where a comparison's findings and progress go. */
typedef struct ComparisonObserver {
    void *owner;
    bool (*save)(void *owner, Standing standing, Finding *finding, const FindingContext *context,
                 Error *error);
    void (*announce)(void *owner, Standing standing, const Finding *finding);
    void (*progress)(void *owner, const Stats *stats, double end);
} ComparisonObserver;

enum { MAX_ALTERATIONS = 32 };

struct Comparison {
    Runner *runners[SIDE_COUNT];
    Group groups[STANDING_COUNT];
    FindingSet findings[STANDING_COUNT];
    ComparisonObserver observer;
    BytesList rechecks; /* met while explaining an old bug, and failing on the new version alone */
    uint32_t old_symptoms; /* of the old version's failures that did not come again */
    Alteration alterations[MAX_ALTERATIONS];
    int alteration_count;
    int false_leads[DIFFERENCE_COUNT];
    double end;        /* of the fuzzing */
    double spare;      /* by how much that may still be put off */
    uint64_t compared; /* cases that both versions answered */
    Stats stats[SIDE_COUNT];
};

/* The runners stay the caller's. `started` is that of the job, and `end` may be INFINITY. */
Comparison *comparison_open(Runner *older, Runner *newer, ComparisonObserver observer,
                            double started, double end);
void comparison_close(Comparison *comparison);

/* The first reason for which we could not do our job, or NULL. */
const Error *comparison_trouble(const Comparison *comparison);
bool comparison_must_stop(const Comparison *comparison);

/* Gives back the time since `began`, which went on something that is no break. Otherwise one old
 * bug that is slow to shrink would leave none to look for breaks in. */
void comparison_refund(Comparison *comparison, double began);

/* One run on one version, as it is. */
Digest comparison_run(Comparison *comparison, Side side, const Case *c, Trial *trial);

/* False if neither fails, or it cannot be told. */
bool standing_of(Digest older, Digest newer, Standing *standing);

/* Runs an input on both, and files whatever differs or fails. `digests` gets what each did. */
void comparison_judge(Comparison *comparison, Bytes input, Digest digests[SIDE_COUNT]);

/* Takes back each flaky break that the old version has shown a like of. */
void comparison_conclude(Comparison *comparison);

/* Where a finding stands in the end. A flaky one that the other version shares is `kept`. */
static inline Standing final_standing(Standing standing, const Finding *finding) {
    return finding->kept ? BOTH : standing;
}

/* Counts a case that differs with neither version at fault. The first of its kind is shrunk. */
void alteration_note(Comparison *comparison, Bytes input, Digest older, Digest newer);

/* Looks among the seeds and fresh draws for what the new version no longer declares. */
void alterations_seek_dropped(Comparison *comparison, const BytesList *seeds, uint64_t seed);

/* Fuzzes the new version until the comparison's end, and by turns gives the old one the same cases.
 */
void comparison_fuzz(Comparison *comparison, const CampaignConfig *config);

#endif

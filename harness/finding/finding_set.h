/* Every finding that a run knows of: the kept ones, those of earlier runs, and its own. */
#ifndef SORTFUZZ_FINDING_SET_H
#define SORTFUZZ_FINDING_SET_H

#include "harness/finding/finding.h"

typedef struct FindingSet {
    Finding **findings;
    size_t count;
    uint32_t hidden; /* the tools whose findings finding_set_next passes over */
} FindingSet;

/* Takes the finding over. If it has one with that target and ID, it returns that one instead. */
Finding *finding_set_add(FindingSet *findings, Finding *finding);

/* Moves those of one target into a set of their own. */
FindingSet finding_set_take(FindingSet *findings, const char *target);

/* Beside OUT/crashes, the file which says that a command put this finding there itself, and that
 * nobody has accepted it. */
Path unaccepted_path(const char *out, const Finding *finding);
/* Adds every finding at any depth under a folder. One that is unaccepted is never `kept`. */
bool finding_set_load(FindingSet *findings, const char *folder, bool kept, Error *error);
void finding_set_free(FindingSet *findings);

/* for (size_t at = 0; (finding = finding_set_next(findings, target, &at));) */
Finding *finding_set_next(const FindingSet *findings, const char *target, size_t *at);

/* Whether the case lies in the trigger of a finding that this run has reproduced. */
bool finding_set_covers(const FindingSet *findings, const char *target, const Case *c);

/* These two go by likeness, and so pass over the known findings. The first gives the one that a
 * failure of one case belongs to, or NULL. */
Finding *finding_set_match(const FindingSet *findings, const char *target, const Case *c,
                           const Verdict *verdict);

/* A finding that accounts for a failure which no input repeats alone: the same trouble between
 * lanes, a race that their own load can bring out, a bug that writes or reads where it should
 * not, and so harms its neighbours, or a like failure whose trigger was left too narrow. */
Finding *finding_set_cause(const FindingSet *findings, const char *target, const Verdict *verdict);

#endif

/* Progress: one live line on a terminal, and a plain line now and then in a log. */
#ifndef SORTFUZZ_PROGRESS_H
#define SORTFUZZ_PROGRESS_H

#include "harness/fuzz/campaign.h"

typedef struct Progress {
    bool dry;
    const char *target;
    double deadline; /* of the whole run */
    double shown_at;
    double sampled_at;
    uint64_t sampled_count;
    double rate;
    int findings;
    int place, places; /* among the targets that run at once, which share the live line */
} Progress;

Progress progress_begin(const TargetFile *target, double deadline);
void progress_show(Progress *progress, const Stats *stats);
/* One line for each huge case, once it has run. */
void progress_huge(Progress *progress, int power, const Case *c, const Verdict *verdict,
                   double seconds);
void progress_end(Progress *progress, const Stats *stats);

/* Says how many cases went without the stress that was asked for, if any did. */
void progress_unstressed(const Progress *progress, const Stats *stats);

/* Makes way for other output. */
void progress_clear(void);

void progress_finding(Progress *progress, const Finding *finding, const Profile *profile);

#endif

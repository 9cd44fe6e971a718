/* `run --huge`: cases of around 2^24, 2^31 and 2^32 elements, one at a time. A minute holds only a
 * few of them, too few for an engine to learn from, so each is drawn afresh. */
#ifndef SORTFUZZ_HUGE_RUN_H
#define SORTFUZZ_HUGE_RUN_H

#include "harness/fuzz/campaign.h"

/* Called after each case, and with `c` and `verdict` NULL for a size at which there can be none. */
typedef void HugeObserver(void *owner, int power, const Case *c, const Verdict *verdict,
                          double seconds);

/* In place of campaign_run. Of the config it uses the seed and the limits. */
void huge_run(const CampaignConfig *config, Triage *triage, Stats *stats, HugeObserver *watcher);

/* For a huge case that has failed after so many seconds. True if its finding fails the run. */
bool huge_triage(Triage *triage, Bytes input, const Trial *trial, double seconds, Stats *stats);

#endif

/* An inquiry into one failure: it tries variants, and says which fail in the same way. */
#ifndef SORTFUZZ_INQUIRY_H
#define SORTFUZZ_INQUIRY_H

#include "harness/finding/ledger.h"
#include "harness/finding/prober.h"
#include "harness/finding/vary.h"

typedef enum Answer { ANSWER_PASSES, ANSWER_FAILS, ANSWER_UNKNOWN } Answer;

typedef struct Inquiry {
    Prober *prober;
    double deadline;
    int attempts; /* at each variant: more than 1 for a flaky failure */
    bool strict;  /* a mismatch must break the same rule */
    bool wary;    /* a failure counts only if it comes on a fresh executor too */
    /* Other bugs. A variant that one of them covers tells us nothing, and is not run. */
    const Finding *others[64];
    int other_count;
    Bytes input; /* the case that fails, and how */
    Case c;
    Verdict verdict;
    Verdict latest;           /* of the last variant that failed */
    Line latest_line;         /* and the line in which it did, or zeros */
    uint64_t passed[1 << 12]; /* the hashes of some inputs that need not run again */
} Inquiry;

/* Takes a copy of the input. `ledger` may be NULL. It has no time until it is conducted. */
Inquiry *inquiry_open(Prober *prober, const Ledger *ledger, Bytes input, const Verdict *verdict);
void inquiry_close(Inquiry *inquiry);

/* Shrinks and then explains, within a time. Returns what `explain` does. */
bool inquiry_conduct(Inquiry *inquiry, double seconds, Trigger *trigger, Signatures *signatures);

bool inquiry_out_of_time(const Inquiry *inquiry);
Answer inquiry_ask(Inquiry *inquiry, const Case *c);

/* If an edit was `made` and the variant fails, it becomes the inquiry's case. Frees the variant. */
bool inquiry_adopt(Inquiry *inquiry, Variant *variant, bool made);

/* Makes the inquiry's case as small and plain as it can be. */
void shrink(Inquiry *inquiry);

/* Its parts. Each is true if it made progress. */
bool shrink_sizes(Inquiry *inquiry, const Recipe *original);
void shrink_by_halves(Inquiry *inquiry); /* of the largest dim, until one does not fail */
bool shrink_segments(Inquiry *inquiry);
void shrink_keys(Inquiry *inquiry, const Recipe *original);

/* Varies one property at a time and keeps those that matter. Adds the signatures that it meets.
 * False if time ran out, which leaves the trigger too narrow. */
bool explain(Inquiry *inquiry, Trigger *trigger, Signatures *signatures);

/* Whether a case that needs a size, and no class of key, passes with other keys of that size. */
bool needs_pattern(Inquiry *inquiry, const Trigger *trigger);
/* Its part for the sizes. */
void explain_measures(Inquiry *inquiry, Trigger *trigger);

/* What takes the place of both for a huge case, unless the first finds a small one. */
bool case_is_huge(const Case *c);
void shrink_huge(Inquiry *inquiry);
bool explain_huge(Inquiry *inquiry, Trigger *trigger);

/* Asks about a variant with each twist of its keys, until one fails. Frees the variant. */
Answer inquiry_ask_twisted(Inquiry *inquiry, Variant *variant, bool made);

/* Whether each variant is dear. A dry one never is. */
static inline bool inquiry_is_huge(const Inquiry *inquiry) {
    return case_is_huge(&inquiry->c) && !inquiry->prober->profile.dry;
}

#endif

/* The reducer: makes a failing case small, and then finds which of its properties matter. */
#ifndef SORTFUZZ_REDUCER_H
#define SORTFUZZ_REDUCER_H

#include "harness/case/profile.h"
#include "harness/case/property.h"
#include "harness/case/trigger.h"
#include "harness/reduce/oracle.h"
#include "harness/reduce/rate.h"
#include "harness/reduce/signature.h"

typedef struct Reducer {
    Oracle oracle;
    const Profile *profile;
    double deadline;
    int attempts;       /* at each variant: more than 1 for a flaky failure */
    bool strict;        /* a mismatch must break the same rule */
    bool needs_fresh;   /* a failure counts only if it comes in a fresh process too */
    bool in_one_bucket; /* bucket_keys has given it the best keys that there are */
    bool whole_k;       /* k grows with the row */
    bool unsettled;     /* time ran out while the sizes were still shrinking */
    Bytes input;        /* the case that fails, and how */
    Case c;
    Verdict verdict;
    Recipe original;          /* of the keys that it first had */
    Failure latest;           /* of the last variant that failed */
    uint64_t passed[1 << 12]; /* the hashes of some inputs that need not run again */
} Reducer;

/* Takes a copy of the input. It has no time until it is run. */
Reducer *reducer_open(Oracle oracle, const Profile *profile, Bytes input, const Verdict *verdict);
void reducer_close(Reducer *reducer);

/* Shrinks and then explains, within a time. False if the trigger may be too narrow for lack of it.
 */
bool reducer_run(Reducer *reducer, double seconds, Trigger *trigger, Signatures *signatures);

bool reducer_out_of_time(const Reducer *reducer);
Answer reducer_ask(Reducer *reducer, const Case *c);

/* Runs a case until it has failed `enough` times, or had `most` tries. It gets one try however late
 * it is. The count ends early, with fewer of both, where an answer is unknown. */
Rate reducer_count(Reducer *reducer, const Case *c, int most, int enough);

/* Makes a case that has just failed the reducer's own. */
void reducer_take(Reducer *reducer, const Case *c);

/* If an edit was `made`, and the variant is simpler and fails, it becomes the reducer's case. Frees
 * the variant. */
bool reducer_adopt(Reducer *reducer, Variant *variant, bool made);

/* The same, for a variant that shows the bug more clearly, though it may be no simpler. */
bool reducer_replace(Reducer *reducer, Variant *variant, bool made);

/* Runs the passes until none makes the reducer's case any simpler. */
void shrink(Reducer *reducer);

/* Varies one property at a time and keeps those that matter. Adds the signatures that it meets.
 * False if time ran out, which leaves the trigger too narrow. */
bool explain(Reducer *reducer, Trigger *trigger, Signatures *signatures);

/* Whether a case that needs a size, and no class of key, passes with other keys of that size. */
bool needs_pattern(Reducer *reducer, const Trigger *trigger);

/* The part of `explain` for the sizes. */
void explain_measures(Reducer *reducer, Trigger *trigger);

/* What takes the place of both for a huge case, unless the first finds a small one. */
void shrink_huge(Reducer *reducer);
bool explain_huge(Reducer *reducer, Trigger *trigger);

/* Asks about a variant with each rearrangement of its keys, until one fails. Frees the variant. */
Answer reducer_ask_rearranged(Reducer *reducer, Variant *variant, bool made);

#endif

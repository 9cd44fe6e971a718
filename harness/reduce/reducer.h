/* The reducer: makes a failing case small, and then finds which of its properties matter. */
#ifndef SORTFUZZ_REDUCER_H
#define SORTFUZZ_REDUCER_H

#include "harness/case/profile.h"
#include "harness/case/trigger.h"
#include "harness/case/vary.h"
#include "harness/reduce/oracle.h"
#include "harness/reduce/signature.h"

typedef struct Reducer {
    Oracle oracle;
    const Profile *profile;
    double deadline;
    int attempts; /* at each variant: more than 1 for a flaky failure */
    bool strict;  /* a mismatch must break the same rule */
    bool wary;    /* a failure counts only if it comes in a fresh process too */
    Bytes input;  /* the case that fails, and how */
    Case c;
    Verdict verdict;
    Failure latest;           /* of the last variant that failed */
    uint64_t passed[1 << 12]; /* the hashes of some inputs that need not run again */
} Reducer;

/* Takes a copy of the input. It has no time until it is run. */
Reducer *reducer_open(Oracle oracle, const Profile *profile, Bytes input, const Verdict *verdict);
void reducer_close(Reducer *reducer);

/* Shrinks and then explains, within a time. Returns what `explain` does. */
bool reducer_run(Reducer *reducer, double seconds, Trigger *trigger, Signatures *signatures);

bool reducer_out_of_time(const Reducer *reducer);
Answer reducer_ask(Reducer *reducer, const Case *c);

/* If an edit was `made` and the variant fails, it becomes the reducer's case. Frees the variant. */
bool reducer_adopt(Reducer *reducer, Variant *variant, bool made);

/* Makes the reducer's case as small and plain as it can be. */
void shrink(Reducer *reducer);

/* Its parts. Each is true if it made progress. */
bool shrink_sizes(Reducer *reducer, const Recipe *original);
void shrink_by_halves(Reducer *reducer); /* of the largest dim, until one does not fail */
bool shrink_segments(Reducer *reducer);
void shrink_keys(Reducer *reducer, const Recipe *original);

/* Replaces the keys by whole numbers from `first` up, in the same order and with the same ties. */
bool variant_plain_keys(Variant *variant, int first);

/* Varies one property at a time and keeps those that matter. Adds the signatures that it meets.
 * False if time ran out, which leaves the trigger too narrow. */
bool explain(Reducer *reducer, Trigger *trigger, Signatures *signatures);

/* Whether a case that needs a size, and no class of key, passes with other keys of that size. */
bool needs_pattern(Reducer *reducer, const Trigger *trigger);
/* Its part for the sizes. */
void explain_measures(Reducer *reducer, Trigger *trigger);

/* What takes the place of both for a huge case, unless the first finds a small one. */
void shrink_huge(Reducer *reducer);
bool explain_huge(Reducer *reducer, Trigger *trigger);

/* Asks about a variant with each twist of its keys, until one fails. Frees the variant. */
Answer reducer_ask_twisted(Reducer *reducer, Variant *variant, bool made);

/* Whether each variant is dear. A dry one never is. */
static inline bool reducer_is_huge(const Reducer *reducer) {
    return case_is_huge(&reducer->c) && !reducer->profile->dry;
}

#endif

/* What a target has really been checked on, by op, dtype, flag and length of line, and where that
 * falls short of what it declared. */
#ifndef SORTFUZZ_SCOPE_H
#define SORTFUZZ_SCOPE_H

#include "harness/case/profile.h"
#include "reference/verdict.h"

typedef enum Disposition {
    DISPOSITION_CHECKED,
    DISPOSITION_DECLINED, /* by the target, which had declared it */
    DISPOSITION_WAIVED,   /* the library never offered it, a finding covers it, or a dry run cannot
                             tell */
    DISPOSITION_COUNT
} Disposition;

static inline Disposition disposition_of(const Verdict *verdict) {
    return verdict->kind != KIND_UNSUPPORTED           ? DISPOSITION_CHECKED
           : verdict->declined || verdict->undelivered ? DISPOSITION_DECLINED
                                                       : DISPOSITION_WAIVED;
}

typedef struct Dispositions {
    uint64_t of[DISPOSITION_COUNT];
} Dispositions;

/* The bits of enum sortfuzz_feature, and the bit_length() of a line's length. */
enum { FLAG_COUNT = 23, LENGTH_CLASSES = 42 };

/* Only `flags` and `checked` count the cases that have nothing to sort, or must be refused. */
typedef struct Scope {
    Dispositions calls[OP_COUNT][DTYPE_COUNT];
    Dispositions lengths[LENGTH_CLASSES];
    Dispositions flags[FLAG_COUNT];
    uint64_t checked;
    int64_t longest_line;
    int64_t most_elements;
    char excuse[160]; /* the target's words for a case that it declined */
} Scope;

/* True if the case has something to sort. `features` may have those of its keys too. */
bool scope_count(Scope *scope, const Case *c, uint32_t features, Disposition disposition);
void scope_note_excuse(Scope *scope, const Verdict *verdict);
void scope_add(Scope *sum, const Scope *more);

/* As a target declares it, in lower case: "inner_axis". */
const char *flag_name(int flag);

/* Those that a Python file is sent, unless its LACKS names them. */
enum { PYTHON_FLAGS = (SORTFUZZ_STRIDED_OUT - 1) | SORTFUZZ_NAN };

/* Each is a BIT of dtypes, ops or flags. */
typedef struct Parts {
    uint32_t dtypes;
    uint32_t ops;
    uint32_t flags;
} Parts;

/* Those of which some case had this disposition. */
Parts scope_parts(const Scope *scope, Disposition disposition);

/* Fewer cases, or fewer lengths of line that differ by powers of two, say nothing of a sort. */
enum { LEAST_CASES = 30, LEAST_LENGTHS = 4 };
/* Fewer declined cases than this may all have been in one corner. */
enum { LEAST_DECLINED = 4 };

typedef struct Shortfall {
    /* More time would mend these. */
    bool few_cases;
    bool few_lengths;
    Parts untried;
    /* And only another declaration these. */
    Parts declined;
    bool declines_long; /* every line that is much longer than the longest checked */
    bool declines_most;
} Shortfall;

Shortfall shortfall_of(const Scope *scope, const Profile *profile);

static inline bool shortfall_wants_time(const Shortfall *shortfall) {
    return shortfall->few_cases || shortfall->few_lengths || shortfall->untried.dtypes ||
           shortfall->untried.ops;
}

static inline bool shortfall_wants_declaration(const Shortfall *shortfall) {
    return shortfall->declined.dtypes || shortfall->declined.ops || shortfall->declined.flags ||
           shortfall->declines_long || shortfall->declines_most;
}

#endif

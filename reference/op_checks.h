/* The check of each operation. A selection's takes one pass over the line, by counting. */
#ifndef SORTFUZZ_OP_CHECKS_H
#define SORTFUZZ_OP_CHECKS_H

#include "reference/rules.h"

/* Where one of these returns a rule, *at is where the line breaks it. */
typedef struct OpCheck {
    /* For a result with no indices or values: it has no key that the line lacks. */
    Rule (*keys)(const LineCheck *check, int64_t *at);
    /* For one whose keys are the line's: they are the right ones, in the right places. */
    Rule (*order)(const LineCheck *check, int64_t *at);
} OpCheck;

extern const OpCheck OP_CHECKS[OP_COUNT];

#endif

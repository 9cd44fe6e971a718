/* An oracle: all that the reducer knows of a target. It is a function from a case to an answer, so
 * one can wrap another, and a test needs no process. */
#ifndef SORTFUZZ_ORACLE_H
#define SORTFUZZ_ORACLE_H

#include "reference/verdict.h"

typedef enum Answer { ANSWER_PASSES, ANSWER_FAILS, ANSWER_UNKNOWN } Answer;

typedef struct Failure {
    Verdict verdict;
    Line line; /* in which it showed, or zeros */
} Failure;

typedef struct Oracle {
    /* Sets `*failure` if the case fails. A `fresh` one is run in a process that has run no other.
     */
    Answer (*ask)(void *owner, const Case *c, bool fresh, Failure *failure);
    void *owner;
} Oracle;

#endif

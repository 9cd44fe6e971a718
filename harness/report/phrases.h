/* The words that every form of a report shares. They may hold a target's own text. */
#ifndef SORTFUZZ_PHRASES_H
#define SORTFUZZ_PHRASES_H

#include "harness/executor/dry.h"
#include "harness/report/merge.h"

typedef struct Phrase {
    char text[2048];
} Phrase;

/* "1,234,567", and "12.5 s" or "3.2 h". */
Phrase phrase_count(int64_t count);
Phrase phrase_time(double seconds);

/* This and the next hold no outside text. */
Phrase phrase_totals(const Merged *merged);

/* Why a finding fails nothing, or "" if it does fail. */
const char *phrase_excuse(const Bug *bug);

/* "arithmetic-fault in distance" */
Phrase phrase_signature(const Bug *bug);

/* As describe_finding words them. */
typedef struct Synopsis {
    Phrase called, got, expected;
} Synopsis;

Synopsis phrase_synopsis(const Bug *bug);

/* The signature, the synopsis and the trigger, on five lines. */
Path phrase_finding(const Bug *bug);

#endif

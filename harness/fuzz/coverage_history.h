/* A target's coverage over its own fuzzing time. */
#ifndef SORTFUZZ_COVERAGE_HISTORY_H
#define SORTFUZZ_COVERAGE_HISTORY_H

#include "harness/base/base.h"

enum { MAX_MOMENTS = 256 };

typedef struct Moment {
    double seconds;
    uint32_t coverage;
} Moment;

/* The moments at which coverage rose, further apart as time goes on. */
typedef struct CoverageHistory {
    int count;
    Moment moments[MAX_MOMENTS];
} CoverageHistory;

void history_note(CoverageHistory *history, double seconds, uint32_t coverage);

/* The coverage that has been gained after that time. */
uint32_t history_gain(const CoverageHistory *history, double since);

#endif

/* A trigger reduced to what may cause its bug, so that two can be compared. */
#ifndef SORTFUZZ_CAUSES_H
#define SORTFUZZ_CAUSES_H

#include "harness/case/trigger.h"

/* What a trigger asks for beyond a plain sort. Each is 0 where it asks for nothing. */
enum {
    CAUSE_KEYS, /* these first ones are sets: two triggers share one if the sets meet */
    CAUSE_LAYOUT,
    CAUSE_DTYPE,
    CAUSE_PLACEMENT,
    CAUSE_SEGMENTS,
    CAUSE_EMPTINESS,
    CAUSE_DIRECTION,
    CAUSE_BIT_RANGE,
    CAUSE_COMPARATOR,
    CAUSE_ALTERNATE,
    CAUSE_TRANSFORM,
    CAUSE_SORT_KEYS,
    CAUSE_THREADS,
    CAUSE_STRESS,
    CAUSE_AXIS,
    CAUSE_BAD_K,
    CAUSE_ROW_RANGES,
    CAUSE_SHORT_ROWS,
    CAUSE_CLOSE_KEYS,
    CAUSE_WHOLE_K,
    CAUSE_CALL,
    CAUSE_RANK,
    CAUSE_SIZE, /* and these are numbers */
    CAUSE_LINES,
    CAUSE_COUNT
};

typedef struct Causes {
    int64_t of[CAUSE_COUNT];
    const Trigger *trigger;
} Causes;

/* They borrow the trigger. */
Causes causes_of(const Trigger *trigger);

#endif

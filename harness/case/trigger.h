/* A trigger: what a case must have for one bug to show. */
#ifndef SORTFUZZ_TRIGGER_H
#define SORTFUZZ_TRIGGER_H

#include "harness/case/property.h"

/* All zeros holds every number. */
typedef struct Range {
    int64_t least;
    int64_t below;  /* the first number past it, or 0 for no end */
    int64_t period; /* only least + k * period, or 0 */
} Range;

bool range_is_open(const Range *range);
/* How many sizes in a row it holds, where that is only a few. 0 for a threshold. */
int64_t range_width(const Range *range);

/* A size above this is a threshold, and not just room for a few keys. */
enum { LARGE_SIZE = 16 };

typedef struct Trigger {
    uint32_t
        values[PROPERTY_COUNT]; /* a case must show one of these; 0 if the property plays no part */
    Range ranges[MEASURE_COUNT];
} Trigger;

/* Whether the values are the plain one and some odd ones, of a property that has several oddities.
 * The bug then needs none of them, and it is the missing ones that say something. */
static inline bool trigger_lists_what_passes(Property property, uint32_t values) {
    return (property == PROPERTY_PLACEMENT ||
            (property >= PROPERTY_EMPTINESS && property <= PROPERTY_SEGMENTS)) &&
           values & 1 && values > 1;
}

/* The values of a property, if its plain one, the first, is not among them. */
static inline uint32_t trigger_oddities(const Trigger *trigger, Property property) {
    return trigger->values[property] & 1 ? 0 : trigger->values[property];
}

/* It needs a stress that exposes races. */
static inline bool trigger_is_race(const Trigger *trigger) {
    uint32_t stresses = trigger->values[PROPERTY_STRESS];
    return stresses && stresses == stresses_that_expose_races(stresses);
}

/* The keys in a line, in all lines or under them, whichever the trigger asks most of. */
int64_t trigger_size(const Trigger *trigger);

bool trigger_matches(const Trigger *trigger, const Case *c);

/* The least change that makes it match. */
void trigger_widen(Trigger *trigger, const Case *c);

#endif

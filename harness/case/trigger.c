#include "harness/case/trigger.h"

#include "harness/case/lines.h"

bool range_is_open(const Range *range) {
    return !range->least && !range->below && !range->period;
}

int64_t trigger_size(const Trigger *trigger) {
    const Range *ranges = trigger->ranges;
    return max_of(max_of(ranges[MEASURE_LENGTH].least, ranges[MEASURE_ELEMENTS].least),
                  ranges[MEASURE_SPAN].least);
}

static bool range_holds(const Range *range, int64_t number) {
    return number >= range->least && (!range->below || number < range->below) &&
           (!range->period || (number - range->least) % range->period == 0);
}

static bool properties_match(const Trigger *trigger, const Case *c, Property first, Property end) {
    for (Property property = first; property < end; property++)
        if (trigger->values[property] && !(trigger->values[property] & property_of(c, property)))
            return false;
    return true;
}

int64_t range_width(const Range *range) {
    int64_t width = range->period ? 1 : range->below - range->least;
    return width > 0 && width <= range->least / 4 ? width : 0;
}

/* A bug that needs one length shows in a segment of that length, though another is longer. */
static bool range_matches(const Range *range, const Case *c, Measure measure) {
    if (measure != MEASURE_LENGTH || !c->segments.present || !range_width(range))
        return range_is_open(range) || range_holds(range, measure_of(c, measure));
    for (LineWalk walk = lines_of(c); lines_next(&walk);)
        if (range_holds(range, walk.line.length))
            return true;
    return false;
}

static bool ranges_match(const Trigger *trigger, const Case *c) {
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (!range_matches(&trigger->ranges[measure], c, measure))
            return false;
    return true;
}

/* What takes a walk over the segments or the keys comes last. */
bool trigger_matches(const Trigger *trigger, const Case *c) {
    return properties_match(trigger, c, 0, PROPERTY_SEGMENTS) && ranges_match(trigger, c) &&
           properties_match(trigger, c, PROPERTY_SEGMENTS, PROPERTY_COUNT);
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b ? common_divisor(b, a % b) : a;
}

static void range_widen(Range *range, int64_t number) {
    bool single = range->below == range->least + 1;
    if (range->period || single)
        range->period = common_divisor(range->period, llabs(number - range->least));
    range->least = min_of(range->least, number);
    /* An end that was wrong once was an accident of the keys, not a threshold. */
    if (range->below && number >= range->below)
        range->below = 0;
}

void trigger_widen(Trigger *trigger, const Case *c) {
    for (Property property = 0; property < PROPERTY_COUNT; property++) {
        uint32_t shown = trigger->values[property] ? property_of(c, property) : 0;
        if (!(trigger->values[property] & shown))
            trigger->values[property] = shown ? trigger->values[property] | shown : 0;
    }
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (!range_matches(&trigger->ranges[measure], c, measure))
            range_widen(&trigger->ranges[measure], measure_of(c, measure));
}

#include "harness/finding/causes.h"

#include "harness/case/layout.h"

/* With each class go those that take its part in the other direction. */
static uint32_t key_causes(const Trigger *trigger) {
    static const uint32_t families[] = {
        BIT(KEY_GREATEST) | BIT(KEY_LEAST) | BIT(KEY_INFINITY) | BIT(KEY_NEGATIVE_INFINITY),
        BIT(KEY_NAN) | BIT(KEY_NEGATIVE_NAN), BIT(KEY_POSITIVE) | BIT(KEY_NEGATIVE)};
    const uint32_t common = BIT(KEY_ZERO) | BIT(KEY_POSITIVE) | BIT(KEY_NEGATIVE);
    uint32_t first = trigger->values[PROPERTY_KEYS], second = trigger->values[PROPERTY_OTHER_KEYS];
    /* Of two keys, one that may be common, or of many classes, is only there to be compared. */
    int surplus = __builtin_popcount(first) - __builtin_popcount(second);
    uint32_t classes = !second || (second & common && !(first & common)) || surplus < -2 ? first
                       : surplus > 2                                                     ? second
                                     : first | second;
    bool has_sign = !trigger->values[PROPERTY_DTYPE];
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
        has_sign |= trigger->values[PROPERTY_DTYPE] & BIT(dtype) && key_least(&DTYPES[dtype]) != 0;
    classes |= classes == BIT(KEY_ZERO) && !has_sign ? BIT(KEY_LEAST) : 0;
    for (size_t i = 0; i < COUNT_OF(families); i++)
        classes |= classes & families[i] ? families[i] : 0;
    /* Beside a rarer key, a zero is only something to compare it with. */
    return classes & ~BIT(KEY_ZERO) ? classes & ~BIT(KEY_ZERO) : classes;
}

static uint32_t layout_causes(const Trigger *trigger) {
    enum { STRIDED_RESULT = STYLE_COUNT, OFFSET };
    bool strided_result = trigger_oddities(trigger, PROPERTY_PLACEMENT) & BIT(PLACED_STRIDED) ||
                          trigger_oddities(trigger, PROPERTY_AXIS) & BIT(AXIS_INNER);
    return trigger_oddities(trigger, PROPERTY_LAYOUT) | (strided_result ? BIT(STRIDED_RESULT) : 0) |
           (trigger_oddities(trigger, PROPERTY_OFFSET) ? BIT(OFFSET) : 0);
}

static int64_t if_large(int64_t size) {
    return size > LARGE_SIZE ? size : 0;
}

Causes causes_of(const Trigger *trigger) {
    const Range *ranges = trigger->ranges;
    uint32_t keys = key_causes(trigger), placement = trigger_oddities(trigger, PROPERTY_PLACEMENT);
    Causes causes = {
        .trigger = trigger,
        .of = {
            [CAUSE_KEYS] = keys,
            [CAUSE_LAYOUT] = layout_causes(trigger),
            [CAUSE_DTYPE] = keys ? 0 : trigger->values[PROPERTY_DTYPE],
            [CAUSE_PLACEMENT] = placement & BIT(PLACED_STRIDED) ? 0 : placement,
            [CAUSE_SEGMENTS] = trigger_oddities(trigger, PROPERTY_SEGMENTS) & BIT(SEGMENTS_PACKED)
                                   ? 0
                                   : trigger_oddities(trigger, PROPERTY_SEGMENTS),
            [CAUSE_EMPTINESS] = trigger_oddities(trigger, PROPERTY_EMPTINESS),
            [CAUSE_DIRECTION] = trigger->values[PROPERTY_DESCENDING],
            [CAUSE_BIT_RANGE] = trigger_oddities(trigger, PROPERTY_BIT_RANGE),
            [CAUSE_COMPARATOR] = trigger_oddities(trigger, PROPERTY_COMPARATOR),
            [CAUSE_ALTERNATE] = trigger_oddities(trigger, PROPERTY_ALTERNATE),
            [CAUSE_TRANSFORM] = trigger_oddities(trigger, PROPERTY_TRANSFORM),
            [CAUSE_SORT_KEYS] = trigger_oddities(trigger, PROPERTY_SORT_KEYS),
            [CAUSE_THREADS] = trigger_oddities(trigger, PROPERTY_THREADS),
            [CAUSE_STRESS] = trigger_oddities(trigger, PROPERTY_STRESS),
            [CAUSE_AXIS] = trigger_oddities(trigger, PROPERTY_AXIS) & BIT(AXIS_BAD),
            [CAUSE_BAD_K] = trigger_oddities(trigger, PROPERTY_BAD_K),
            [CAUSE_ROW_RANGES] = trigger_oddities(trigger, PROPERTY_ROW_RANGES),
            [CAUSE_SHORT_ROWS] = trigger_oddities(trigger, PROPERTY_SHORT_ROWS),
            [CAUSE_CLOSE_KEYS] = trigger_oddities(trigger, PROPERTY_CLOSE_KEYS),
            [CAUSE_WHOLE_K] = trigger_oddities(trigger, PROPERTY_WHOLE_K),
            /* A scalar, or a rank with the two beside it. */
            [CAUSE_RANK] = ranges[MEASURE_RANK].below == 1 ? 1
                           : ranges[MEASURE_RANK].least
                               ? 3 << min_of(ranges[MEASURE_RANK].least, MAX_RANK)
                               : 0,
            [CAUSE_SIZE] = if_large(trigger_size(trigger)),
            [CAUSE_LINES] = if_large(ranges[MEASURE_LINES].least),
        }};
    /* The op and stability mostly decide whether a bug shows. They count if nothing else does. */
    if (!memcmp(causes.of, (Causes){0}.of, sizeof causes.of))
        causes.of[CAUSE_CALL] = trigger->values[PROPERTY_OP] | trigger->values[PROPERTY_STABLE]
                                                                   << OP_COUNT;
    return causes;
}

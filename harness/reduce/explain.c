#include "harness/reduce/reducer.h"

#include "harness/case/layout.h"
#include "harness/case/vary.h"
#include "harness/reduce/flaky.h"
#include "harness/reduce/many_lines.h"
#include "harness/reduce/passes.h"

/* Some values cannot be had without changing what is sorted, so that a pass says nothing. */
static bool changes_the_keys(Property property, int value) {
    return (property == PROPERTY_LAYOUT && (value == STYLE_ZERO || value == STYLE_OVERLAPPING)) ||
           ((property == PROPERTY_BIT_RANGE || property == PROPERTY_BAD_K) && value) ||
           (property == PROPERTY_AXIS && value == AXIS_BAD);
}

/* For a dtype that lacks the needed key. That has a counterpart there, such as the greatest integer
 * for a NaN. Any other keys that fail would be some other bug's. */
static Answer ask_with_counterpart(Reducer *reducer, Trigger *trigger, Variant *variant) {
    Answer answer = reducer_ask(reducer, &variant->c);
    if (answer == ANSWER_FAILS)
        trigger->values[PROPERTY_KEYS] |= property_of(&variant->c, PROPERTY_KEYS) &
                                          ~property_of(&reducer->c, PROPERTY_KEYS) &
                                          ~BIT(KEY_ORDINARY);
    variant_free(variant);
    return answer;
}

/* Whether the case's empty segments may be there only to make up a number of lines. */
static bool is_padded(const Case *c) {
    return measure_of(c, MEASURE_LINES) > LARGE_SIZE && case_count(c) > 0 &&
           property_of(c, PROPERTY_SEGMENTS) & BIT(SEGMENTS_EMPTY);
}

/* Another kind of segments drops the empty ones, so those that count as lines are filled first. */
static bool vary_fairly(Variant *variant, Property property, int value) {
    int64_t lines = measure_of(&variant->c, MEASURE_LINES);
    if (property == PROPERTY_SEGMENTS && is_padded(&variant->c) &&
        !(variant_keep_one_line(variant) && variant_repeat_line(variant, lines)))
        return false;
    return vary(variant, property, value);
}

/* A value that can be had only at sizes outside the trigger would pass whether it mattered or not.
 * But an empty case is meant to have other sizes, and an oddity that shrinking has left in the case
 * is taken to matter even so. */
static bool keeps_sizes(const Reducer *reducer, const Trigger *trigger, Property property,
                        const Case *c) {
    bool plain = property != PROPERTY_EMPTINESS && property_of(&reducer->c, property) == BIT(0);
    Trigger sizes = {0};
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (plain || (measure == MEASURE_RANK && trigger->ranges[measure].below))
            sizes.ranges[measure] = trigger->ranges[measure];
    return trigger_matches(&sizes, c);
}

/* So would a layout or segments that cannot have an oddity that the case needs, such as a dim of
 * 0 beside the axis. */
static bool keeps_needs(const Trigger *trigger, Property property, const Case *c) {
    Trigger needs = {0};
    for (Property before = 0; before <= PROPERTY_EMPTINESS && property > PROPERTY_EMPTINESS;
         before++)
        needs.values[before] = trigger->values[before] & 1 ? 0 : trigger->values[before];
    return trigger_matches(&needs, c);
}

/* A bug that needs many dims passes where the target folds some into one. */
static bool fails_unfolded(Reducer *reducer, int style) {
    Variant variant = variant_of(&reducer->c);
    bool made = vary_unfolded_layout(&variant, style);
    return reducer_ask_rearranged(reducer, &variant, made) == ANSWER_FAILS;
}

static Answer ask_with_value(Reducer *reducer, Trigger *trigger, Property property, int value) {
    Variant variant = variant_of(&reducer->c);
    bool made = vary_fairly(&variant, property, value);
    /* That would cost more than all the rest. */
    made &= !case_compiles_slowly(&variant.c, reducer->profile) ||
            reducer->c.transform == TRANSFORM_COMPILE;
    uint32_t keys = made && property == PROPERTY_DTYPE ? trigger->values[PROPERTY_KEYS] : 0;
    if (keys && !(keys & property_of(&variant.c, PROPERTY_KEYS)))
        return ask_with_counterpart(reducer, trigger, &variant);
    bool fair = made && !changes_the_keys(property, value) &&
                keeps_sizes(reducer, trigger, property, &variant.c) &&
                keeps_needs(trigger, property, &variant.c);
    Answer answer = reducer_ask_rearranged(reducer, &variant, made);
    if (answer != ANSWER_FAILS && property == PROPERTY_LAYOUT && fails_unfolded(reducer, value))
        return ANSWER_FAILS;
    return answer == ANSWER_PASSES && !fair ? ANSWER_UNKNOWN : answer;
}

/* Shrinking empties the segments of a bug that needs only a gap or a late start. */
static uint32_t needed_segments(Reducer *reducer, uint32_t shown) {
    uint32_t others = shown & ~BIT(SEGMENTS_EMPTY);
    if (!others || others == shown)
        return shown;
    Variant variant = variant_of(&reducer->c);
    bool made = variant_fill_segments(&variant);
    return reducer_ask_rearranged(reducer, &variant, made) == ANSWER_FAILS ? others : shown;
}

/* A property plays no part unless some value of it is seen to pass. */
static uint32_t explain_property(Reducer *reducer, Trigger *trigger, Property property,
                                 Signatures *signatures) {
    uint32_t shown = property_of(&reducer->c, property), failing = 0;
    /* Shrinking has tried a k in range, though on an empty line there may be none to ask about. */
    uint32_t passing = property == PROPERTY_BAD_K && shown == BIT(true) ? BIT(false) : 0;
    /* And it has tried one key, though that may only have met another bug. */
    passing |= property == PROPERTY_EMPTINESS && shown != BIT(NOT_EMPTY) ? BIT(NOT_EMPTY) : 0;
    /* A bug that needs no stress is not cured by one, though moving the arrays may hide it. */
    if (property == PROPERTY_STRESS && shown == BIT(STRESS_NONE))
        return 0;
    for (int value = 0; value < property_value_count(property); value++) {
        Answer answer =
            shown == BIT(value) ? ANSWER_FAILS : ask_with_value(reducer, trigger, property, value);
        if (answer == ANSWER_FAILS && shown != BIT(value))
            signatures_add(signatures, signature_of(&reducer->latest.verdict));
        failing |= answer == ANSWER_FAILS ? BIT(value) : 0;
        passing |= answer == ANSWER_PASSES ? BIT(value) : 0;
    }
    passing &= ~failing;
    /* If as many rows fail too, the segments only save keys. */
    if (property == PROPERTY_SEGMENTS && failing & BIT(SEGMENTS_NONE) && is_padded(&reducer->c))
        return 0;
    if (!reducer_out_of_time(reducer) && (!passing || trigger_lists_what_passes(property, failing)))
        return passing ? (BIT(property_value_count(property)) - 1) & ~(passing & ~shown) : 0;
    if (failing & shown)
        return failing;
    return failing | (property == PROPERTY_SEGMENTS ? needed_segments(reducer, shown) : shown);
}

static Answer ask_with_class(Reducer *reducer, KeyClass from, KeyClass to) {
    Variant variant = variant_of(&reducer->c);
    Answer answer =
        variant_swap_class(&variant, from, to) ? reducer_ask(reducer, &variant.c) : ANSWER_UNKNOWN;
    variant_free(&variant);
    return answer;
}

/* Whether another class serves in the place of a needed one, in the same bug. If the case's other
 * rare keys then stop mattering, it has a bug of its own. */
static bool stands_in(Reducer *reducer, KeyClass needed, KeyClass other, uint32_t also_needed) {
    Variant variant = variant_of(&reducer->c);
    bool fails = variant_swap_class(&variant, needed, other) &&
                 reducer_ask(reducer, &variant.c) == ANSWER_FAILS;
    bool alone = fails && also_needed && !(also_needed & BIT(other)) &&
                 variant_swap_class(&variant, __builtin_ctz(also_needed), KEY_ORDINARY) &&
                 reducer_ask(reducer, &variant.c) == ANSWER_FAILS;
    variant_free(&variant);
    return fails && !alone;
}

/* Among few or equal keys, a flaky failure may only be harder to see. */
static bool fails_with_any_keys(Reducer *reducer) {
    Case other = reducer->c;
    other.storage = NULL;
    other.recipe = (Recipe){.pattern = PATTERN_RANDOM, .palette = PALETTE_COUNTS};
    return reducer->attempts > 1 && reducer_ask(reducer, &other) == ANSWER_FAILS;
}

static uint32_t needed_classes(Reducer *reducer, uint32_t shown) {
    uint32_t all_needed = 0;
    for (KeyClass needed = KEY_ZERO; needed < KEY_CLASS_COUNT; needed++)
        if (shown & BIT(needed) && ask_with_class(reducer, needed, KEY_ORDINARY) != ANSWER_FAILS)
            all_needed |= BIT(needed);
    return all_needed;
}

/* Where one class stands in for another, as one NaN does for the other, each seems needless for as
 * long as the rest are there. So they go one after the other. Returns those that had to stay. */
static uint32_t drop_classes(Reducer *reducer, Variant *lean, uint32_t shown) {
    for (KeyClass dropped = KEY_CLASS_COUNT - 1; dropped > KEY_ORDINARY; dropped--) {
        Variant variant = variant_of(&lean->c);
        if (shown & BIT(dropped) && variant_swap_class(&variant, dropped, KEY_ORDINARY) &&
            reducer_ask(reducer, &variant.c) == ANSWER_FAILS) {
            variant_swap_class(lean, dropped, KEY_ORDINARY);
            shown &= ~BIT(dropped);
        }
        variant_free(&variant);
    }
    return shown;
}

/* Of close keys that are all negative, whether their mirror images pass in any order. */
static bool needs_negative_keys(Reducer *reducer) {
    Variant mirrored = variant_of(&reducer->c);
    bool passes = property_of(&reducer->c, PROPERTY_KEYS) == BIT(KEY_NEGATIVE) &&
                  variant_rearrange_keys(&mirrored, REARRANGE_MIRROR) &&
                  reducer_ask(reducer, &mirrored.c) == ANSWER_PASSES &&
                  variant_rearrange_keys(&mirrored, REARRANGE_REVERSE) &&
                  reducer_ask(reducer, &mirrored.c) == ANSWER_PASSES;
    variant_free(&mirrored);
    return passes;
}

static void name_classes(Reducer *reducer, Trigger *trigger, uint32_t all_needed) {
    Property property = PROPERTY_KEYS;
    /* From the rarest class down. */
    for (KeyClass needed = KEY_CLASS_COUNT - 1;
         needed > KEY_ORDINARY && property <= PROPERTY_OTHER_KEYS; needed--) {
        if (!(all_needed & BIT(needed)))
            continue;
        trigger->values[property] = BIT(needed);
        for (KeyClass other = KEY_ZERO; other < KEY_CLASS_COUNT; other++)
            if (other != needed && stands_in(reducer, needed, other, all_needed & ~BIT(needed)))
                trigger->values[property] |= BIT(other);
        /* A key that almost any other can stand in for is there only for its place in the order. */
        if (__builtin_popcount(trigger->values[property]) > 7)
            trigger->values[property] = 0;
        else
            property++;
    }
}

/* A class of key matters if the case passes without it. Others may then do as well in its place. */
static void explain_keys(Reducer *reducer, Trigger *trigger) {
    if (fails_with_any_keys(reducer))
        return;
    const Case whole = reducer->c;
    Variant plain = variant_of(&whole), lean = variant_of(&whole);
    bool close = needs_close_keys(reducer, &whole);
    trigger->values[PROPERTY_CLOSE_KEYS] = close ? BIT(true) : 0;
    trigger->values[PROPERTY_KEYS] = close && needs_negative_keys(reducer) ? BIT(KEY_NEGATIVE) : 0;
    uint32_t shown =
        property_of(&whole, PROPERTY_KEYS) & ~(close ? COMMON_KEYS : BIT(KEY_ORDINARY));
    bool needless =
        !shown || !variant_plain_keys(&plain, 1) || reducer_ask(reducer, &plain.c) != ANSWER_PASSES;
    variant_free(&plain);
    if (needless)
        return;
    uint32_t needed = needed_classes(reducer, shown);
    needed = needed ? needed : drop_classes(reducer, &lean, shown);
    reducer->c = lean.c;
    name_classes(reducer, trigger, needed);
    reducer->c = whole;
    variant_free(&lean);
}

/* That a bad argument is refused says nothing of the bug. But if such a call later fails as the bug
 * does, something else has broken, so the trigger leaves it out. */
static void leave_out_if_refused(Reducer *reducer, Trigger *trigger, Property property, int bad) {
    Variant variant = variant_of(&reducer->c);
    if (!trigger->values[property] && vary(&variant, property, bad) &&
        reducer_ask(reducer, &variant.c) == ANSWER_PASSES)
        trigger->values[property] = BIT(bad) - 1;
    variant_free(&variant);
}

bool needs_pattern(Reducer *reducer, const Trigger *trigger) {
    enum { SHUFFLES = 8 };
    if (trigger->values[PROPERTY_KEYS] || trigger->values[PROPERTY_CLOSE_KEYS] ||
        trigger_size(trigger) <= LARGE_SIZE || case_is_expensive(&reducer->c, reducer->profile) ||
        reducer->verdict.rule == RULE_STABILITY)
        return false;
    int passed = 0;
    for (uint64_t seed = 0; seed < SHUFFLES; seed++) {
        Case shuffled = reducer->c;
        shuffled.storage = NULL;
        shuffled.recipe = (Recipe){PATTERN_RANDOM, PALETTE_BITS, .seed = seed};
        passed += reducer_ask(reducer, &shuffled) == ANSWER_PASSES;
    }
    return passed >= SHUFFLES / 4;
}

bool explain(Reducer *reducer, Trigger *trigger, Signatures *signatures) {
    if (case_is_expensive(&reducer->c, reducer->profile))
        return explain_huge(reducer, trigger);
    *trigger = (Trigger){0};
    if (STRESSES[reducer->c.stress].exposes_races) {
        explain_race(reducer, trigger);
        return true;
    }
    demand_counts(reducer);
    /* What only swaps ties cannot misplace other keys, so a variant that does has another bug. */
    reducer->strict |= reducer->verdict.rule == RULE_STABILITY;
    explain_measures(reducer, trigger);
    bool strict = reducer->strict, by_span = trigger->ranges[MEASURE_SPAN].least;
    reducer->strict = true;
    explain_keys(reducer, trigger);
    for (Property property = 0; property < PROPERTY_KEYS; property++) {
        /* Another dtype, op or flag may show one bug in another way. Another oddity of layout that
         * fails in another way is more likely another bug. */
        reducer->strict = strict || property == PROPERTY_EMPTINESS ||
                          (property > PROPERTY_EMPTINESS && reducer->verdict.kind != KIND_MISMATCH);
        if (!by_span || (property != PROPERTY_LAYOUT && property != PROPERTY_OFFSET))
            trigger->values[property] = explain_property(reducer, trigger, property, signatures);
    }
    leave_out_if_refused(reducer, trigger, PROPERTY_AXIS, AXIS_BAD);
    leave_out_if_refused(reducer, trigger, PROPERTY_BAD_K, true);
    reducer->strict = strict;
    return !reducer_out_of_time(reducer);
}

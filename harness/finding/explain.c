#include "harness/finding/causes.h"
#include "harness/finding/inquiry.h"

#include "harness/case/layout.h"
#include "harness/finding/many_lines.h"

/* Some values cannot be had without changing what is sorted, so that a pass says nothing. */
static bool changes_the_keys(Facet facet, int value) {
    return (facet == FACET_LAYOUT && (value == STYLE_ZERO || value == STYLE_OVERLAPPING)) ||
           ((facet == FACET_BIT_RANGE || facet == FACET_BAD_K) && value) ||
           (facet == FACET_AXIS && value == AXIS_BAD);
}

/* For a dtype that lacks the needed key. That has a counterpart there, such as the greatest integer
 * for a NaN. Any other keys that fail would be some other bug's. */
static Answer ask_with_counterpart(Inquiry *inquiry, Trigger *trigger, Variant *variant) {
    Answer answer = inquiry_ask(inquiry, &variant->c);
    if (answer == ANSWER_FAILS)
        trigger->values[FACET_KEYS] |= facet_of(&variant->c, FACET_KEYS) &
                                       ~facet_of(&inquiry->c, FACET_KEYS) & ~BIT(KEY_ORDINARY);
    variant_free(variant);
    return answer;
}

/* Whether the case's empty segments may be there only to make up a number of lines. */
static bool is_padded(const Case *c) {
    return measure_of(c, MEASURE_LINES) > LARGE_SIZE && case_count(c) > 0 &&
           facet_of(c, FACET_SEGMENTS) & BIT(SEGMENTS_EMPTY);
}

/* Another kind of segments drops the empty ones, so those that count as lines are filled first. */
static bool vary_fairly(Variant *variant, Facet facet, int value) {
    int64_t lines = measure_of(&variant->c, MEASURE_LINES);
    if (facet == FACET_SEGMENTS && is_padded(&variant->c) &&
        !(variant_keep_one_line(variant) && variant_repeat_line(variant, lines)))
        return false;
    return vary(variant, facet, value);
}

/* A value that can be had only at sizes outside the trigger would pass whether it mattered or not.
 * But an empty case is meant to have other sizes, and an oddity that shrinking has left in the case
 * is taken to matter even so. */
static bool keeps_sizes(const Inquiry *inquiry, const Trigger *trigger, Facet facet,
                        const Case *c) {
    bool plain = facet != FACET_EMPTINESS && facet_of(&inquiry->c, facet) == BIT(0);
    Trigger sizes = {0};
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (plain || (measure == MEASURE_RANK && trigger->ranges[measure].below))
            sizes.ranges[measure] = trigger->ranges[measure];
    return trigger_matches(&sizes, c);
}

/* So would a layout or segments that cannot have an oddity that the case needs, such as a dim of
 * 0 beside the axis. */
static bool keeps_needs(const Trigger *trigger, Facet facet, const Case *c) {
    Trigger needs = {0};
    for (Facet before = 0; before <= FACET_EMPTINESS && facet > FACET_EMPTINESS; before++)
        needs.values[before] = trigger->values[before] & 1 ? 0 : trigger->values[before];
    return trigger_matches(&needs, c);
}

static Answer ask_with_value(Inquiry *inquiry, Trigger *trigger, Facet facet, int value) {
    Variant variant = variant_of(&inquiry->c);
    bool made = vary_fairly(&variant, facet, value);
    uint32_t keys = made && facet == FACET_DTYPE ? trigger->values[FACET_KEYS] : 0;
    if (keys && !(keys & facet_of(&variant.c, FACET_KEYS)))
        return ask_with_counterpart(inquiry, trigger, &variant);
    bool fair = made && !changes_the_keys(facet, value) &&
                keeps_sizes(inquiry, trigger, facet, &variant.c) &&
                keeps_needs(trigger, facet, &variant.c);
    Answer answer = inquiry_ask_twisted(inquiry, &variant, made);
    return answer == ANSWER_PASSES && !fair ? ANSWER_UNKNOWN : answer;
}

/* Shrinking empties the segments of a bug that needs only a gap or a late start. */
static uint32_t needed_segments(Inquiry *inquiry, uint32_t shown) {
    uint32_t others = shown & ~BIT(SEGMENTS_EMPTY);
    if (!others || others == shown)
        return shown;
    Variant variant = variant_of(&inquiry->c);
    bool made = variant_fill_segments(&variant);
    return inquiry_ask_twisted(inquiry, &variant, made) == ANSWER_FAILS ? others : shown;
}

/* A facet plays no part unless some value of it is seen to pass. */
static uint32_t explain_facet(Inquiry *inquiry, Trigger *trigger, Facet facet,
                              Signatures *signatures) {
    uint32_t shown = facet_of(&inquiry->c, facet), failing = 0;
    /* Shrinking has tried a k in range, though on an empty line there may be none to ask about. */
    uint32_t passing = facet == FACET_BAD_K && shown == BIT(true) ? BIT(false) : 0;
    /* A bug that needs no stress is not cured by one, though moving the arrays may hide it. */
    if (facet == FACET_STRESS && shown == BIT(STRESS_NONE))
        return 0;
    for (int value = 0; value < facet_value_count(facet); value++) {
        Answer answer =
            shown == BIT(value) ? ANSWER_FAILS : ask_with_value(inquiry, trigger, facet, value);
        if (answer == ANSWER_FAILS && shown != BIT(value))
            signatures_add(signatures, signature_of(&inquiry->latest));
        failing |= answer == ANSWER_FAILS ? BIT(value) : 0;
        passing |= answer == ANSWER_PASSES ? BIT(value) : 0;
    }
    /* If as many rows fail too, the segments only save keys. */
    if (facet == FACET_SEGMENTS && failing & BIT(SEGMENTS_NONE) && is_padded(&inquiry->c))
        return 0;
    if (!inquiry_out_of_time(inquiry) && (!passing || trigger_goes_by_cures(facet, failing)))
        return passing ? (BIT(facet_value_count(facet)) - 1) & ~(passing & ~shown) : 0;
    if (failing & shown)
        return failing;
    return failing | (facet == FACET_SEGMENTS ? needed_segments(inquiry, shown) : shown);
}

static Answer ask_with_class(Inquiry *inquiry, KeyClass from, KeyClass to) {
    Variant variant = variant_of(&inquiry->c);
    Answer answer =
        variant_swap_class(&variant, from, to) ? inquiry_ask(inquiry, &variant.c) : ANSWER_UNKNOWN;
    variant_free(&variant);
    return answer;
}

/* Whether another class serves in the place of a needed one, in the same bug. If the case's other
 * rare keys then stop mattering, it has a bug of its own. */
static bool stands_in(Inquiry *inquiry, KeyClass needed, KeyClass other, uint32_t also_needed) {
    Variant variant = variant_of(&inquiry->c);
    bool fails = variant_swap_class(&variant, needed, other) &&
                 inquiry_ask(inquiry, &variant.c) == ANSWER_FAILS;
    bool alone = fails && also_needed && !(also_needed & BIT(other)) &&
                 variant_swap_class(&variant, __builtin_ctz(also_needed), KEY_ORDINARY) &&
                 inquiry_ask(inquiry, &variant.c) == ANSWER_FAILS;
    variant_free(&variant);
    return fails && !alone;
}

/* A class of key matters if the case passes without it. Others may then do as well in its place. */
static void explain_keys(Inquiry *inquiry, Trigger *trigger) {
    Variant plain = variant_of(&inquiry->c);
    uint32_t shown = facet_of(&inquiry->c, FACET_KEYS) & ~BIT(KEY_ORDINARY);
    bool needless =
        !shown || !variant_plain_keys(&plain, 1) || inquiry_ask(inquiry, &plain.c) != ANSWER_PASSES;
    variant_free(&plain);
    if (needless)
        return;
    uint32_t all_needed = 0;
    for (KeyClass needed = KEY_ZERO; needed < KEY_CLASS_COUNT; needed++)
        if (shown & BIT(needed) && ask_with_class(inquiry, needed, KEY_ORDINARY) != ANSWER_FAILS)
            all_needed |= BIT(needed);
    Facet facet = FACET_KEYS;
    /* From the rarest class down. */
    for (KeyClass needed = KEY_CLASS_COUNT - 1; needed > KEY_ORDINARY && facet < FACET_COUNT;
         needed--) {
        if (!(all_needed & BIT(needed)))
            continue;
        trigger->values[facet] = BIT(needed);
        for (KeyClass other = KEY_ZERO; other < KEY_CLASS_COUNT; other++)
            if (other != needed && stands_in(inquiry, needed, other, all_needed & ~BIT(needed)))
                trigger->values[facet] |= BIT(other);
        /* A key that almost any other can stand in for is there only for its place in the order. */
        if (__builtin_popcount(trigger->values[facet]) > 7)
            trigger->values[facet] = 0;
        else
            facet++;
    }
}

/* That a bad argument is refused says nothing of the bug. But if such a call later fails as the bug
 * does, something else has broken, so the trigger leaves it out. */
static void leave_out_if_refused(Inquiry *inquiry, Trigger *trigger, Facet facet, int bad) {
    Variant variant = variant_of(&inquiry->c);
    if (!trigger->values[facet] && vary(&variant, facet, bad) &&
        inquiry_ask(inquiry, &variant.c) == ANSWER_PASSES)
        trigger->values[facet] = BIT(bad) - 1;
    variant_free(&variant);
}

bool needs_pattern(Inquiry *inquiry, const Trigger *trigger) {
    enum { SHUFFLES = 8 };
    if (trigger->values[FACET_KEYS] || trigger_size(trigger) <= LARGE_SIZE ||
        inquiry_is_huge(inquiry) || inquiry->verdict.rule == RULE_STABILITY)
        return false;
    int passed = 0;
    for (uint64_t seed = 0; seed < SHUFFLES; seed++) {
        Case shuffled = inquiry->c;
        shuffled.storage = NULL;
        shuffled.recipe = (Recipe){PATTERN_RANDOM, PALETTE_BITS, .seed = seed};
        passed += inquiry_ask(inquiry, &shuffled) == ANSWER_PASSES;
    }
    return passed >= SHUFFLES / 4;
}

bool explain(Inquiry *inquiry, Trigger *trigger, Signatures *signatures) {
    if (inquiry_is_huge(inquiry))
        return explain_huge(inquiry, trigger);
    *trigger = (Trigger){0};
    /* Whether any other variant of such a race fails is chance. */
    if (inquiry->c.stress == STRESS_TRAFFIC &&
        ask_with_value(inquiry, trigger, FACET_STRESS, STRESS_NONE) == ANSWER_PASSES) {
        trigger->values[FACET_STRESS] = BIT(STRESS_TRAFFIC);
        return true;
    }
    /* What only swaps ties cannot misplace other keys, so a variant that does has another bug. */
    inquiry->strict |= inquiry->verdict.rule == RULE_STABILITY;
    explain_measures(inquiry, trigger);
    bool strict = inquiry->strict, by_span = trigger->ranges[MEASURE_SPAN].least;
    inquiry->strict = true;
    explain_keys(inquiry, trigger);
    for (Facet facet = 0; facet < FACET_KEYS; facet++) {
        /* Another dtype, op or flag may show one bug in another way. Another oddity of layout that
         * fails in another way is more likely another bug. */
        inquiry->strict = strict || facet == FACET_EMPTINESS ||
                          (facet > FACET_EMPTINESS && inquiry->verdict.kind != KIND_MISMATCH);
        if (!by_span || (facet != FACET_LAYOUT && facet != FACET_OFFSET))
            trigger->values[facet] = explain_facet(inquiry, trigger, facet, signatures);
    }
    leave_out_if_refused(inquiry, trigger, FACET_AXIS, AXIS_BAD);
    leave_out_if_refused(inquiry, trigger, FACET_BAD_K, true);
    inquiry->strict = strict;
    return !inquiry_out_of_time(inquiry);
}

/* Shrinks the call and the layout. No step gives a case an oddity that it lacked, such as a dim of
 * 0, since that is how a shrinker slips from the bug in hand to a shallower one. */
#include "harness/reduce/reducer.h"

#include "harness/case/layout.h"
#include "harness/reduce/many_lines.h"

static bool try_value(Reducer *reducer, Property property, int value) {
    if (property_of(&reducer->c, property) == BIT(value))
        return false;
    Variant variant = variant_of(&reducer->c);
    bool made =
        vary(&variant, property, value) && case_count(&variant.c) <= case_count(&reducer->c);
    /* Turning the direction round needs the keys turned too. */
    Variant reversed = variant_of(&variant.c);
    if (made && property == PROPERTY_DESCENDING &&
        reducer_ask(reducer, &variant.c) == ANSWER_PASSES &&
        reducer_adopt(reducer, &reversed, variant_twist_keys(&reversed, TWIST_REVERSE)))
        made = false;
    reducer_adopt(reducer, &variant, made);
    return property_of(&reducer->c, property) == BIT(value);
}

static bool shrink_properties(Reducer *reducer) {
    static const Property properties[] = {
        PROPERTY_SEGMENTS,    PROPERTY_LAYOUT,    PROPERTY_OFFSET,  PROPERTY_PLACEMENT,
        PROPERTY_AXIS,        PROPERTY_BIT_RANGE, PROPERTY_THREADS, PROPERTY_COMPARATOR,
        PROPERTY_WIDE_VALUES, PROPERTY_ALTERNATE, PROPERTY_BAD_K,   PROPERTY_OP,
        PROPERTY_DESCENDING,  PROPERTY_STABLE};
    bool progress = false;
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        progress |= try_value(reducer, properties[i], 0);
    if (reducer->c.op > SORTFUZZ_ARGSORT)
        progress |= try_value(reducer, PROPERTY_OP, SORTFUZZ_ARGSORT);
    progress |= try_value(reducer, PROPERTY_NEGATIVE_AXIS, true);
    int usual = case_type(&reducer->c)->family == FAMILY_FLOAT ? SORTFUZZ_FLOAT32 : SORTFUZZ_INT32;
    return try_value(reducer, PROPERTY_DTYPE, usual) || progress;
}

/* Sets the number at a byte offset of the case, and keeps the keys in their places. */
static bool try_number(Reducer *reducer, size_t at, int64_t number) {
    Variant variant = variant_of(&reducer->c);
    Case edited = reducer->c;
    memcpy((char *)&edited + at, &number, sizeof number);
    if (at != offsetof(Case, offset))
        case_set_lead(&edited, case_lead(&reducer->c));
    uint32_t before =
        layout_styles(&variant.c, variant.c.strides) | BIT(STYLE_ROW_MAJOR) | BIT(STYLE_ODD_UNIT);
    bool made = !(layout_styles(&edited, edited.strides) & ~before);
    if (edited.offset != variant.c.offset ||
        memcmp(edited.strides, variant.c.strides, sizeof edited.strides) != 0)
        made = made && variant_move(&variant, &edited);
    else
        variant.c = edited;
    return reducer_adopt(reducer, &variant, made);
}

/* Moves a number towards its goal, in steps that halve. */
static bool lower_number(Reducer *reducer, size_t at, int64_t goal) {
    const int64_t *number = (const int64_t *)((const char *)&reducer->c + at);
    bool progress = false;
    for (int64_t step = goal - *number; step != 0; step /= 2)
        while (llabs(goal - *number) >= llabs(step) && try_number(reducer, at, *number + step))
            progress = true;
    return progress;
}

static bool lower_strides(Reducer *reducer, size_t at) {
    const Case *c = &reducer->c;
    const int64_t *strides = (const int64_t *)((const char *)c + at);
    bool progress = false;
    for (int d = c->rank - 1; d >= 0 && !layout_is_row_major(c, strides); d--) {
        size_t stride_at = at + (size_t)d * sizeof *strides;
        int64_t usual[MAX_RANK];
        layout_row_major(c, usual);
        if (strides[d] <= 0)
            progress |= try_number(reducer, stride_at, strides[d] ? -strides[d] : usual[d]);
        if (llabs(strides[d]) > 1)
            progress |= lower_number(reducer, stride_at,
                                     strides[d] < 0          ? -1
                                     : strides[d] > usual[d] ? usual[d]
                                                             : strides[d]);
    }
    return progress;
}

/* Divides out the smallest step, for a bug that needs the strides in their proportions. */
static bool scale_strides(Reducer *reducer) {
    Case edited = reducer->c;
    int64_t step = 0;
    for (int d = 0; d < edited.rank; d++)
        if (edited.shape[d] > 1 && edited.strides[d] && (!step || llabs(edited.strides[d]) < step))
            step = llabs(edited.strides[d]);
    for (int d = 0; d < edited.rank && step > 1; d++)
        edited.strides[d] /= edited.strides[d] % step ? 1 : step;
    case_set_lead(&edited, case_lead(&reducer->c));
    Variant variant = variant_of(&reducer->c);
    return reducer_adopt(reducer, &variant, step > 1 && variant_move(&variant, &edited));
}

static bool shrink_numbers(Reducer *reducer) {
    const Case *c = &reducer->c;
    bool progress = scale_strides(reducer);
    progress |= lower_strides(reducer, offsetof(Case, strides));
    progress |= lower_strides(reducer, offsetof(Case, out_strides));
    progress |= lower_number(reducer, offsetof(Case, offset), c->offset - case_lead(c));
    progress |= lower_number(reducer, offsetof(Case, low_bits_ignored), 0);
    progress |= lower_number(reducer, offsetof(Case, high_bits_ignored), 0);
    progress |= lower_number(reducer, offsetof(Case, threads), 1);
    progress |= lower_number(reducer, offsetof(Case, k), min_of(c->k, 1));
    progress |= lower_number(reducer, offsetof(Case, k_past_end), min_of(c->k_past_end, 1));
    if (case_axis(c) < 0)
        progress |= lower_number(reducer, offsetof(Case, axis),
                                 c->axis < 0 ? -max_of(c->rank, 1) - 1 : max_of(c->rank, 1));
    return progress;
}

/* Strides that are odd in several ways, or beside an inner axis, can hold each dim at its size.
 * The plainest layout with just one of their oddities may let go. */
static bool simplify_layout(Reducer *reducer) {
    uint32_t styles = property_of(&reducer->c, PROPERTY_LAYOUT);
    bool inner = property_of(&reducer->c, PROPERTY_AXIS) == BIT(AXIS_INNER);
    for (int style = STYLE_ZERO; style < STYLE_COUNT && (inner || styles & (styles - 1)); style++) {
        Variant variant = variant_of(&reducer->c);
        bool made = styles & BIT(style) && vary(&variant, PROPERTY_AXIS, AXIS_LAST) &&
                    vary(&variant, PROPERTY_LAYOUT, style) &&
                    case_count(&variant.c) <= case_count(&reducer->c);
        if (reducer_adopt(reducer, &variant, made))
            return true;
    }
    return false;
}

/* Odd keys or a bit range may be there only to make a tie visible, which indices do with any. */
static void reveal_with_indices(Reducer *reducer) {
    const Case *c = &reducer->c;
    if (reducer->verdict.rule != RULE_STABILITY ||
        (!case_has_bit_range(c) && property_of(c, PROPERTY_KEYS) == BIT(KEY_ORDINARY)))
        return;
    for (int op = SORTFUZZ_ARGSORT; !op_selects(op); op++) {
        Variant variant = variant_of(c);
        variant.c.storage = NULL;
        variant.c.recipe = (Recipe){.distinct = 1};
        if (reducer_adopt(reducer, &variant,
                          vary(&variant, PROPERTY_OP, op) && vary(&variant, PROPERTY_BIT_RANGE, 0)))
            return;
    }
}

/* A dim of 0 is an oddity too, and misleads if the case fails just the same with one key. */
static void fill_empty_dims(Reducer *reducer) {
    Variant variant = variant_of(&reducer->c);
    Case *c = &variant.c;
    if (case_count(c) > 0 || c->segments.present)
        return;
    c->storage = NULL;
    for (int d = 0; d < c->rank; d++)
        case_set_dim(c, d, 1);
    bool strict = reducer->strict;
    reducer->strict = true;
    reducer_adopt(reducer, &variant, true);
    reducer->strict = strict;
}

/* Where each shape is compiled, one bold step saves dozens of small ones. A k near the length
 * would also hold that up, since a selection of every key is seldom wrong. */
static void take_bold_steps(Reducer *reducer) {
    if (reducer->c.k > 1)
        try_number(reducer, offsetof(Case, k), 1);
    if (reducer->c.rank < 2 || reducer_ask(reducer, &reducer->c) != ANSWER_FAILS)
        return;
    Variant variant = variant_of(&reducer->c);
    reducer_adopt(reducer, &variant, variant_take_line(&variant, reducer->latest.line));
}

/* True if the failure needs its traffic. Such a race only grows rarer with fewer keys or plainer
 * ones, so fine steps would follow luck, and end where it hardly ever shows. */
static bool shrink_race(Reducer *reducer) {
    const Case *c = &reducer->c;
    if (c->stress != STRESS_TRAFFIC || try_value(reducer, PROPERTY_STRESS, STRESS_NONE) ||
        try_value(reducer, PROPERTY_STRESS, STRESS_REPEATS))
        return false;
    Variant variant = variant_of(c);
    variant.c.storage = NULL;
    variant.c.recipe = (Recipe){.pattern = PATTERN_RANDOM, .palette = PALETTE_BITS};
    /* A plainer call gets several chances, but half the size must fail twice in a row. */
    reducer->attempts = 8;
    reducer_adopt(reducer, &variant, true);
    shrink_properties(reducer);
    reducer->attempts = 1;
    reducer->wary = true;
    shrink_by_halves(reducer);
    return true;
}

void shrink(Reducer *reducer) {
    /* The sizes go first, while the flags still hold the case away from other bugs. */
    enum { MAX_ROUNDS = 12 };
    if (reducer_is_huge(reducer))
        shrink_huge(reducer);
    if (reducer_is_huge(reducer) || shrink_race(reducer))
        return;
    fill_empty_dims(reducer);
    const Recipe original = reducer->c.recipe;
    if (reducer->profile->compiles)
        take_bold_steps(reducer);
    for (int round = 0, progress = true; progress && round < MAX_ROUNDS; round++) {
        progress = try_value(reducer, PROPERTY_STRESS, STRESS_NONE);
        progress |= shrink_segments(reducer);
        progress |= shrink_sizes(reducer, &original);
        progress |= shrink_properties(reducer);
        progress |= shrink_numbers(reducer);
        progress = progress || simplify_layout(reducer);
    }
    reveal_with_indices(reducer);
    shrink_keys(reducer, &original);
    if (shrink_properties(reducer) | (int)shrink_sizes(reducer, &original))
        shrink_keys(reducer, &original);
}

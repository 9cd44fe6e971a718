/* Shrinks the call and the layout. No step gives a case an oddity that it lacked, such as a dim of
 * 0, since that is how a shrinker slips from the bug in hand to a shallower one. */
#include "harness/finding/inquiry.h"

#include "harness/case/layout.h"
#include "harness/finding/many_lines.h"

static bool try_value(Inquiry *inquiry, Facet facet, int value) {
    if (facet_of(&inquiry->c, facet) == BIT(value))
        return false;
    Variant variant = variant_of(&inquiry->c);
    bool made = vary(&variant, facet, value) && case_count(&variant.c) <= case_count(&inquiry->c);
    /* Turning the direction round needs the keys turned too. */
    Variant reversed = variant_of(&variant.c);
    if (made && facet == FACET_DESCENDING && inquiry_ask(inquiry, &variant.c) == ANSWER_PASSES &&
        inquiry_adopt(inquiry, &reversed, variant_twist_keys(&reversed, TWIST_REVERSE)))
        made = false;
    inquiry_adopt(inquiry, &variant, made);
    return facet_of(&inquiry->c, facet) == BIT(value);
}

static bool shrink_facets(Inquiry *inquiry) {
    static const Facet facets[] = {
        FACET_SEGMENTS,  FACET_LAYOUT,  FACET_OFFSET,     FACET_PLACEMENT,   FACET_AXIS,
        FACET_BIT_RANGE, FACET_THREADS, FACET_COMPARATOR, FACET_WIDE_VALUES, FACET_ALTERNATE,
        FACET_BAD_K,     FACET_OP,      FACET_DESCENDING, FACET_STABLE};
    bool progress = false;
    for (size_t i = 0; i < COUNT_OF(facets); i++)
        progress |= try_value(inquiry, facets[i], 0);
    if (inquiry->c.op > SORTFUZZ_ARGSORT)
        progress |= try_value(inquiry, FACET_OP, SORTFUZZ_ARGSORT);
    progress |= try_value(inquiry, FACET_NEGATIVE_AXIS, true);
    int usual = case_type(&inquiry->c)->family == FAMILY_FLOAT ? SORTFUZZ_FLOAT32 : SORTFUZZ_INT32;
    return try_value(inquiry, FACET_DTYPE, usual) || progress;
}

/* Sets the number at a byte offset of the case, and keeps the keys in their places. */
static bool try_number(Inquiry *inquiry, size_t at, int64_t number) {
    Variant variant = variant_of(&inquiry->c);
    Case edited = inquiry->c;
    memcpy((char *)&edited + at, &number, sizeof number);
    if (at != offsetof(Case, offset))
        case_set_lead(&edited, case_lead(&inquiry->c));
    uint32_t before =
        layout_styles(&variant.c, variant.c.strides) | BIT(STYLE_ROW_MAJOR) | BIT(STYLE_ODD_UNIT);
    bool made = !(layout_styles(&edited, edited.strides) & ~before);
    if (edited.offset != variant.c.offset ||
        memcmp(edited.strides, variant.c.strides, sizeof edited.strides) != 0)
        made = made && variant_move(&variant, &edited);
    else
        variant.c = edited;
    return inquiry_adopt(inquiry, &variant, made);
}

/* Moves a number towards its goal, in steps that halve. */
static bool lower_number(Inquiry *inquiry, size_t at, int64_t goal) {
    const int64_t *number = (const int64_t *)((const char *)&inquiry->c + at);
    bool progress = false;
    for (int64_t step = goal - *number; step != 0; step /= 2)
        while (llabs(goal - *number) >= llabs(step) && try_number(inquiry, at, *number + step))
            progress = true;
    return progress;
}

static bool lower_strides(Inquiry *inquiry, size_t at) {
    const Case *c = &inquiry->c;
    const int64_t *strides = (const int64_t *)((const char *)c + at);
    bool progress = false;
    for (int d = c->rank - 1; d >= 0 && !layout_is_row_major(c, strides); d--) {
        size_t stride_at = at + (size_t)d * sizeof *strides;
        int64_t usual[MAX_RANK];
        layout_row_major(c, usual);
        if (strides[d] <= 0)
            progress |= try_number(inquiry, stride_at, strides[d] ? -strides[d] : usual[d]);
        if (llabs(strides[d]) > 1)
            progress |= lower_number(inquiry, stride_at,
                                     strides[d] < 0          ? -1
                                     : strides[d] > usual[d] ? usual[d]
                                                             : strides[d]);
    }
    return progress;
}

/* Divides out the smallest step, for a bug that needs the strides in their proportions. */
static bool scale_strides(Inquiry *inquiry) {
    Case edited = inquiry->c;
    int64_t step = 0;
    for (int d = 0; d < edited.rank; d++)
        if (edited.shape[d] > 1 && edited.strides[d] && (!step || llabs(edited.strides[d]) < step))
            step = llabs(edited.strides[d]);
    for (int d = 0; d < edited.rank && step > 1; d++)
        edited.strides[d] /= edited.strides[d] % step ? 1 : step;
    case_set_lead(&edited, case_lead(&inquiry->c));
    Variant variant = variant_of(&inquiry->c);
    return inquiry_adopt(inquiry, &variant, step > 1 && variant_move(&variant, &edited));
}

static bool shrink_numbers(Inquiry *inquiry) {
    const Case *c = &inquiry->c;
    bool progress = scale_strides(inquiry);
    progress |= lower_strides(inquiry, offsetof(Case, strides));
    progress |= lower_strides(inquiry, offsetof(Case, out_strides));
    progress |= lower_number(inquiry, offsetof(Case, offset), c->offset - case_lead(c));
    progress |= lower_number(inquiry, offsetof(Case, low_bits_ignored), 0);
    progress |= lower_number(inquiry, offsetof(Case, high_bits_ignored), 0);
    progress |= lower_number(inquiry, offsetof(Case, threads), 1);
    progress |= lower_number(inquiry, offsetof(Case, k), min_of(c->k, 1));
    progress |= lower_number(inquiry, offsetof(Case, k_past_end), min_of(c->k_past_end, 1));
    if (case_axis(c) < 0)
        progress |= lower_number(inquiry, offsetof(Case, axis),
                                 c->axis < 0 ? -max_of(c->rank, 1) - 1 : max_of(c->rank, 1));
    return progress;
}

/* Strides that are odd in several ways, or beside an inner axis, can hold each dim at its size.
 * The plainest layout with just one of their oddities may let go. */
static bool simplify_layout(Inquiry *inquiry) {
    uint32_t styles = facet_of(&inquiry->c, FACET_LAYOUT);
    bool inner = facet_of(&inquiry->c, FACET_AXIS) == BIT(AXIS_INNER);
    for (int style = STYLE_ZERO; style < STYLE_COUNT && (inner || styles & (styles - 1)); style++) {
        Variant variant = variant_of(&inquiry->c);
        bool made = styles & BIT(style) && vary(&variant, FACET_AXIS, AXIS_LAST) &&
                    vary(&variant, FACET_LAYOUT, style) &&
                    case_count(&variant.c) <= case_count(&inquiry->c);
        if (inquiry_adopt(inquiry, &variant, made))
            return true;
    }
    return false;
}

/* Odd keys or a bit range may be there only to make a tie visible, which indices do with any. */
static void reveal_with_indices(Inquiry *inquiry) {
    const Case *c = &inquiry->c;
    if (inquiry->verdict.rule != RULE_STABILITY ||
        (!case_has_bit_range(c) && facet_of(c, FACET_KEYS) == BIT(KEY_ORDINARY)))
        return;
    for (int op = SORTFUZZ_ARGSORT; !op_selects(op); op++) {
        Variant variant = variant_of(c);
        variant.c.storage = NULL;
        variant.c.recipe = (Recipe){.distinct = 1};
        if (inquiry_adopt(inquiry, &variant,
                          vary(&variant, FACET_OP, op) && vary(&variant, FACET_BIT_RANGE, 0)))
            return;
    }
}

/* A dim of 0 is an oddity too, and misleads if the case fails just the same with one key. */
static void fill_empty_dims(Inquiry *inquiry) {
    Variant variant = variant_of(&inquiry->c);
    Case *c = &variant.c;
    if (case_count(c) > 0 || c->segments.present)
        return;
    c->storage = NULL;
    for (int d = 0; d < c->rank; d++)
        case_set_dim(c, d, 1);
    bool strict = inquiry->strict;
    inquiry->strict = true;
    inquiry_adopt(inquiry, &variant, true);
    inquiry->strict = strict;
}

/* Where each shape is compiled, one bold step saves dozens of small ones. A k near the length
 * would also hold that up, since a selection of every key is seldom wrong. */
static void take_bold_steps(Inquiry *inquiry) {
    if (inquiry->c.k > 1)
        try_number(inquiry, offsetof(Case, k), 1);
    if (inquiry->c.rank < 2 || inquiry_ask(inquiry, &inquiry->c) != ANSWER_FAILS)
        return;
    Variant variant = variant_of(&inquiry->c);
    inquiry_adopt(inquiry, &variant, variant_take_line(&variant, inquiry->latest_line));
}

/* True if the failure needs its traffic. Such a race only grows rarer with fewer keys or plainer
 * ones, so fine steps would follow luck, and end where it hardly ever shows. */
static bool shrink_race(Inquiry *inquiry) {
    const Case *c = &inquiry->c;
    if (c->stress != STRESS_TRAFFIC || try_value(inquiry, FACET_STRESS, STRESS_NONE) ||
        try_value(inquiry, FACET_STRESS, STRESS_REPEATS))
        return false;
    Variant variant = variant_of(c);
    variant.c.storage = NULL;
    variant.c.recipe = (Recipe){.pattern = PATTERN_RANDOM, .palette = PALETTE_BITS};
    /* A plainer call gets several chances, but half the size must fail twice in a row. */
    inquiry->attempts = 8;
    inquiry_adopt(inquiry, &variant, true);
    shrink_facets(inquiry);
    inquiry->attempts = 1;
    inquiry->wary = true;
    shrink_by_halves(inquiry);
    return true;
}

void shrink(Inquiry *inquiry) {
    /* The sizes go first, while the flags still hold the case away from other bugs. */
    enum { MAX_ROUNDS = 12 };
    if (inquiry_is_huge(inquiry))
        shrink_huge(inquiry);
    if (inquiry_is_huge(inquiry) || shrink_race(inquiry))
        return;
    fill_empty_dims(inquiry);
    const Recipe original = inquiry->c.recipe;
    if (inquiry->prober->profile.compiles)
        take_bold_steps(inquiry);
    for (int round = 0, progress = true; progress && round < MAX_ROUNDS; round++) {
        progress = try_value(inquiry, FACET_STRESS, STRESS_NONE);
        progress |= shrink_segments(inquiry);
        progress |= shrink_sizes(inquiry, &original);
        progress |= shrink_facets(inquiry);
        progress |= shrink_numbers(inquiry);
        progress = progress || simplify_layout(inquiry);
    }
    reveal_with_indices(inquiry);
    shrink_keys(inquiry, &original);
    if (shrink_facets(inquiry) | (int)shrink_sizes(inquiry, &original))
        shrink_keys(inquiry, &original);
}

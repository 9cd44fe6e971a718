/* The order of the passes, and those that shrink the call and the layout. */
#include "harness/reduce/flaky.h"
#include "harness/reduce/passes.h"

#include "harness/case/input.h"
#include "harness/case/layout.h"
#include "harness/reduce/many_lines.h"
#include "harness/reduce/simpler.h"

static bool try_value(Reducer *reducer, Property property, int value) {
    if (property_of(&reducer->c, property) == BIT(value))
        return false;
    Variant variant = variant_of(&reducer->c);
    bool made = vary(&variant, property, value);
    /* Turning the direction round needs the keys turned too. */
    Variant reversed = variant_of(&variant.c);
    if (made && property == PROPERTY_DESCENDING &&
        reducer_ask(reducer, &variant.c) == ANSWER_PASSES &&
        reducer_adopt(reducer, &reversed, variant_rearrange_keys(&reversed, REARRANGE_REVERSE)))
        made = false;
    reducer_adopt(reducer, &variant, made);
    return property_of(&reducer->c, property) == BIT(value);
}

static void simplify(Reducer *reducer, Property property) {
    uint32_t simplest = property_simplest(&reducer->c, property);
    for (; simplest && !try_value(reducer, property, __builtin_ctz(simplest));
         simplest &= simplest - 1) {
    }
}

static void drop_stress(Reducer *reducer) {
    simplify(reducer, PROPERTY_STRESS);
}

/* From the geometry down to the dtype, which changes the keys. */
void shrink_properties(Reducer *reducer) {
    for (Property property = PROPERTY_KEYS; property-- > 0;)
        if (property != PROPERTY_STRESS)
            simplify(reducer, property);
}

/* Sets the number at a byte offset of the case, and keeps the keys in their places. */
static bool try_number(Reducer *reducer, size_t at, int64_t number) {
    Variant variant = variant_of(&reducer->c);
    Case edited = reducer->c;
    if (at == offsetof(Case, k))
        number = sizes_nearest(&reducer->profile->sizes[SIZES_OF_K], min_of(number, 1), number);
    memcpy((char *)&edited + at, &number, sizeof number);
    edited.padded = case_has_short_row(&edited);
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
static void lower_number(Reducer *reducer, size_t at, int64_t goal) {
    const int64_t *number = (const int64_t *)((const char *)&reducer->c + at);
    for (int64_t step = goal - *number; step != 0; step /= 2)
        while (llabs(goal - *number) >= llabs(step) && try_number(reducer, at, *number + step)) {
        }
}

static void lower_strides(Reducer *reducer, size_t at) {
    const Case *c = &reducer->c;
    const int64_t *strides = (const int64_t *)((const char *)c + at);
    for (int d = c->rank - 1; d >= 0 && !layout_is_row_major(c, strides); d--) {
        size_t stride_at = at + (size_t)d * sizeof *strides;
        int64_t usual[MAX_RANK];
        layout_row_major(c, usual);
        if (strides[d] <= 0)
            try_number(reducer, stride_at, strides[d] ? -strides[d] : usual[d]);
        if (llabs(strides[d]) > 1)
            lower_number(reducer, stride_at,
                         strides[d] < 0          ? -1
                         : strides[d] > usual[d] ? usual[d]
                                                 : strides[d]);
    }
}

/* Closes the gap under one dim's step. The multiples of that step shrink with it, for a bug that
 * needs the strides in their proportions. */
static void scale_strides(Reducer *reducer, int dim) {
    Case edited = reducer->c;
    /* Only the span of a tensor that has elements is bounded. */
    if (edited.shape[dim] < 2 || case_count(&edited) == 0)
        return;
    int64_t step = llabs(edited.strides[dim]), inner = 1;
    for (int d = 0; d < edited.rank; d++)
        if (edited.shape[d] > 1 && llabs(edited.strides[d]) < step)
            inner = max_of(inner, llabs(edited.strides[d]) * edited.shape[d]);
    if (step <= inner)
        return;
    for (int d = 0; d < edited.rank; d++)
        if (edited.strides[d] % step == 0)
            edited.strides[d] = edited.strides[d] / step * inner;
    case_set_lead(&edited, case_lead(&reducer->c));
    Variant variant = variant_of(&reducer->c);
    reducer_adopt(reducer, &variant, variant_move(&variant, &edited));
}

static void shrink_numbers(Reducer *reducer) {
    const Case *c = &reducer->c;
    for (int d = 0; d < c->rank; d++)
        scale_strides(reducer, d);
    lower_strides(reducer, offsetof(Case, strides));
    lower_strides(reducer, offsetof(Case, out_strides));
    lower_number(reducer, offsetof(Case, offset), c->offset - case_lead(c));
    lower_number(reducer, offsetof(Case, low_bits_ignored), 0);
    lower_number(reducer, offsetof(Case, high_bits_ignored), 0);
    lower_number(reducer, offsetof(Case, threads), 1);
    lower_number(reducer, offsetof(Case, sort_keys), 1);
    lower_number(reducer, offsetof(Case, k), min_of(c->k, 1));
    lower_number(reducer, offsetof(Case, k_past_end), min_of(c->k_past_end, 1));
    if (case_axis(c) < 0)
        lower_number(reducer, offsetof(Case, axis),
                     c->axis < 0 ? -max_of(c->rank, 1) - 1 : max_of(c->rank, 1));
}

/* Keeps `count` of the rows' ranges from the `first` on, or all but those. */
static bool try_ranges(Reducer *reducer, int first, int count, bool keeping) {
    const Case *c = &reducer->c;
    Variant variant = variant_of(c);
    variant.c.range_count = 0;
    for (int i = 0; i < c->range_count; i++)
        if ((i >= first && i < first + count) == keeping)
            variant.c.ranges[variant.c.range_count++] = case_row_range(c, i);
    case_fit_k(&variant.c);
    return reducer_adopt(reducer, &variant, true);
}

static void shrink_row_ranges(Reducer *reducer) {
    const Case *c = &reducer->c;
    try_ranges(reducer, 0, (int)min_of(case_rows(c), MAX_ROW_RANGES), true);
    for (int count = 1; count <= 2; count++)
        for (int i = 0; i < c->range_count && c->range_count > count; i++)
            try_ranges(reducer, i, count, true);
    for (int i = c->range_count; i-- > 0;)
        try_ranges(reducer, i, 1, false);
    for (int i = 0; i < c->range_count; i++) {
        size_t at = offsetof(Case, ranges) + (size_t)i * sizeof(RowRange);
        lower_number(reducer, at + offsetof(RowRange, start), 0);
        lower_number(reducer, at + offsetof(RowRange, length), min_of(c->ranges[i].length, 1));
    }
}

/* Strides that are odd in several ways, or beside an inner axis, can hold each dim at its size.
 * The plainest layout with just one of their oddities may let go. */
static void simplify_layout(Reducer *reducer) {
    uint32_t styles = property_of(&reducer->c, PROPERTY_LAYOUT);
    bool inner = property_of(&reducer->c, PROPERTY_AXIS) == BIT(AXIS_INNER);
    for (int style = STYLE_ZERO; style < STYLE_COUNT && (inner || styles & (styles - 1)); style++) {
        Variant variant = variant_of(&reducer->c);
        bool made = styles & BIT(style) && vary(&variant, PROPERTY_AXIS, AXIS_LAST) &&
                    vary(&variant, PROPERTY_LAYOUT, style);
        if (reducer_adopt(reducer, &variant, made))
            return;
    }
}

/* Odd keys or a bit range may be there only to make a tie visible, which indices do with any. */
static void reveal_with_indices(Reducer *reducer) {
    const Case *c = &reducer->c;
    if (reducer->verdict.rule != RULE_STABILITY ||
        (!case_has_bit_range(c) && property_of(c, PROPERTY_KEYS) == BIT(KEY_ORDINARY)))
        return;
    for (int op = 0; op < OP_COUNT; op++) {
        if (op_selects(op) || OPERATIONS[op].writes == WRITES_KEYS)
            continue;
        Variant variant = variant_of(c);
        variant.c.storage = NULL;
        variant.c.recipe = (Recipe){.distinct = 1};
        if (reducer_replace(reducer, &variant,
                            vary(&variant, PROPERTY_OP, op) &&
                                vary(&variant, PROPERTY_BIT_RANGE, 0)))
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
    if (!case_compiles(&reducer->c, reducer->profile))
        return;
    if (reducer->c.k > 1)
        try_number(reducer, offsetof(Case, k), 1);
    if (reducer->c.rank < 2 || reducer_ask(reducer, &reducer->c) != ANSWER_FAILS)
        return;
    Variant variant = variant_of(&reducer->c);
    reducer_adopt(reducer, &variant, variant_take_line(&variant, reducer->latest.line));
}

/* Where rows may be short of k, an error that goes by k alone needs no keys to make up that many. A
 * wrong result in a short row would more likely be another bug. */
static void shorten_rows(Reducer *reducer) {
    const Case *c = &reducer->c;
    if (reducer->verdict.kind == KIND_MISMATCH || c->k <= FEW_KEYS ||
        !(profile_features(reducer->profile, c->op) & SORTFUZZ_SHORT_ROWS))
        return;
    Variant variant = variant_of(c);
    variant.c.padded = true;
    int64_t length = sizes_at_least(&reducer->profile->sizes[SIZES_OF_LENGTH], 1);
    reducer_adopt(reducer, &variant, variant_set_length(&variant, length));
}

/* The sizes go first, while the flags still hold the case away from other bugs. */
const Pass PASSES[] = {
    {fill_empty_dims, 0},
    {take_bold_steps, 0},
    {drop_stress, 0},
    {bucket_keys, 0},
    {shorten_rows, 0},
    {shrink_segments, 0},
    {shrink_row_ranges, 0},
    {divide_dims, 0},
    {lower_dims, 0},
    {drop_dims, 0},
    {join_lines, 0},
    {jump_sizes, 0},
    {shrink_properties, 0},
    {shrink_numbers, 0},
    {empty_lines, 1},
    {simplify_layout, 1},
    {reveal_with_indices, 2},
    {shrink_keys, 2},
    {NULL, 3},
};

static void run_passes(Reducer *reducer) {
    uint64_t before = input_hash(reducer->input);
    reducer->unsettled = true;
    for (const Pass *pass = PASSES; pass->run && !reducer_out_of_time(reducer);) {
        reducer->unsettled &= pass->stage == 0;
        pass->run(reducer);
        bool again = pass[1].stage > pass->stage && input_hash(reducer->input) != before;
        before = again ? input_hash(reducer->input) : before;
        pass = again ? PASSES : pass + 1;
    }
}

void shrink(Reducer *reducer) {
    drop_needless_stress(reducer);
    simplify(reducer, PROPERTY_TRANSFORM);
    if (case_is_expensive(&reducer->c, reducer->profile))
        shrink_huge(reducer);
    if (case_is_expensive(&reducer->c, reducer->profile))
        return;
    /* A race may fail each time in a large case, and show what it is only in a small one. */
    bool race = take_as_race(reducer);
    if (!race)
        run_passes(reducer);
    if (race || take_as_race(reducer))
        shrink_race(reducer);
}

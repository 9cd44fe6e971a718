/* Reduces a huge case, each run of which takes seconds. This asks a dozen questions where the
 * usual passes ask thousands: whether a small case will do, and if not, which power of two it takes
 * and which of its oddities. */
#include "harness/reduce/reducer.h"

#include "harness/case/layout.h"

static const Property ODDITIES[] = {PROPERTY_STRESS,    PROPERTY_SEGMENTS,   PROPERTY_OFFSET,
                                    PROPERTY_PLACEMENT, PROPERTY_BIT_RANGE,  PROPERTY_THREADS,
                                    PROPERTY_ALTERNATE, PROPERTY_COMPARATOR, PROPERTY_WIDE_VALUES,
                                    PROPERTY_OP,        PROPERTY_DESCENDING, PROPERTY_STABLE};

/* Keys that a reproducer makes in one short loop. */
static const Recipe PLAIN_KEYS = {PATTERN_SAWTOOTH, PALETTE_COUNTS, .distinct = 31};

static int64_t size_of(const Case *c) {
    return measure_of(c, deciding_measure(c));
}

/* The least size, from `size` up, that its largest dim or stride can give it. */
static bool scale(Variant *variant, int64_t size) {
    Case *c = &variant->c;
    bool by_span = deciding_measure(c) == MEASURE_SPAN;
    int dim = 0;
    for (int d = 1; d < c->rank; d++)
        if (by_span ? llabs(c->strides[d]) * (c->shape[d] - 1) >
                          llabs(c->strides[dim]) * (c->shape[dim] - 1)
                    : c->shape[d] > c->shape[dim])
            dim = d;
    int64_t steps = c->shape[dim] - 1, lead = case_lead(c);
    if (steps < 1)
        return false;
    if (!by_span) {
        int64_t others = case_count(c) / c->shape[dim];
        return variant_resize(variant, dim, (size + others - 1) / others);
    }
    c->strides[dim] = (c->strides[dim] < 0 ? -1 : 1) * ((size + steps - 2) / steps);
    case_set_lead(c, lead);
    return true;
}

static bool try_size(Reducer *reducer, int64_t size) {
    Variant variant = variant_of(&reducer->c);
    return reducer_adopt(reducer, &variant,
                         scale(&variant, size) && size_of(&variant.c) < size_of(&reducer->c));
}

/* From below, so that all the sizes that pass cost no more than the one that fails. */
static void find_power(Reducer *reducer, int first, int last, int step) {
    for (int power = first; power <= last; power += step) {
        int64_t size = INT64_C(1) << power;
        if (try_size(reducer, size + 1) || size_of(&reducer->c) == size + 1) {
            if (size > HUGE_SIZE && try_size(reducer, size))
                try_size(reducer, size - 1);
            return;
        }
    }
}

/* What goes by the length of a row fails with as few rows as the target takes. */
static void try_fewest_rows(Reducer *reducer) {
    Variant variant = variant_of(&reducer->c);
    int axis = case_axis(&variant.c);
    int64_t rows = profile_least_lines(reducer->profile);
    bool made = axis >= 0;
    for (int d = 0; d < variant.c.rank && made; d++)
        if (d != axis) {
            made = variant_resize(&variant, d, rows);
            rows = 1;
        }
    reducer_adopt(reducer, &variant, made);
}

/* Two keys at the ends of as much storage. */
static bool try_far_apart(Reducer *reducer) {
    Variant variant = variant_of(&reducer->c);
    Case *c = &variant.c;
    int64_t span = measure_of(c, MEASURE_SPAN);
    c->segments = CASE_DEFAULTS.segments;
    while (c->rank > 1)
        case_remove_dim(c, 0);
    c->axis = -1;
    case_set_dim(c, 0, 2);
    c->strides[0] = span - 1;
    c->out_strides[0] = 1;
    c->offset = 0;
    c->recipe = (Recipe){PATTERN_DESCENDING, PALETTE_COUNTS, .distinct = 16};
    return reducer_adopt(reducer, &variant, true);
}

/* A property that the target insists on stays as it is. */
static void make_plain(const Reducer *reducer, Variant *variant, Property property) {
    Case *c = &variant->c;
    Variant plain = variant_of(c);
    if (property == PROPERTY_SEGMENTS)
        plain.c.segments = CASE_DEFAULTS.segments;
    if ((property == PROPERTY_SEGMENTS || property_of(c, property) == BIT(0) ||
         vary(&plain, property, 0)) &&
        !plain.storage && profile_accepts(reducer->profile, &plain.c, case_features(&plain.c)))
        *c = plain.c;
    variant_free(&plain);
}

/* All at once, and failing that one by one. */
static void drop_oddities(Reducer *reducer) {
    Variant all = variant_of(&reducer->c);
    for (size_t i = 0; i < COUNT_OF(ODDITIES); i++)
        make_plain(reducer, &all, ODDITIES[i]);
    if (case_count(&all.c) > 2)
        all.c.recipe = PLAIN_KEYS;
    if (reducer_adopt(reducer, &all, true))
        return;
    for (size_t i = 0; i < COUNT_OF(ODDITIES); i++) {
        Variant one = variant_of(&reducer->c);
        make_plain(reducer, &one, ODDITIES[i]);
        reducer_adopt(reducer, &one, true);
    }
}

void shrink_huge(Reducer *reducer) {
    find_power(reducer, 6, bit_length(HUGE_SIZE) - 2, 4);
    if (case_is_huge(&reducer->c))
        try_fewest_rows(reducer);
    if (!case_is_huge(&reducer->c))
        return;
    try_far_apart(reducer);
    drop_oddities(reducer);
    find_power(reducer, bit_length(HUGE_SIZE) - 1, bit_length((uint64_t)size_of(&reducer->c)) - 1,
               1);
}

/* A property plays no part if the case fails with another value of it too. */
static uint32_t explain_by_one_other(Reducer *reducer, Property property, int other) {
    Variant variant = variant_of(&reducer->c);
    bool fails =
        vary(&variant, property, other) && reducer_ask(reducer, &variant.c) == ANSWER_FAILS;
    variant_free(&variant);
    return fails ? 0 : property_of(&reducer->c, property);
}

static int narrowest_other_dtype(const Reducer *reducer) {
    int best = reducer->c.dtype;
    for (int dtype = SORTFUZZ_INT8; dtype < DTYPE_COUNT; dtype++)
        if (dtype != reducer->c.dtype && reducer->profile->dtypes & BIT(dtype) &&
            (best == reducer->c.dtype || DTYPES[dtype].size < DTYPES[best].size))
            best = dtype;
    return best;
}

bool explain_huge(Reducer *reducer, Trigger *trigger) {
    const Case *c = &reducer->c;
    *trigger = (Trigger){0};
    trigger->ranges[deciding_measure(c)].least = size_of(c);
    for (size_t i = 0; i < COUNT_OF(ODDITIES); i++) {
        uint32_t shown = property_of(c, ODDITIES[i]);
        trigger->values[ODDITIES[i]] =
            shown == BIT(0) || ODDITIES[i] == PROPERTY_SEGMENTS ? 0 : shown;
    }
    /* What the target asks of every case is no need of the bug. */
    if (reducer->profile->ops == BIT(c->op))
        trigger->values[PROPERTY_OP] = 0;
    if (profile_needs(reducer->profile, c->op) & SORTFUZZ_DESCENDING)
        trigger->values[PROPERTY_DESCENDING] = 0;
    if (!c->descending && reducer->profile->accepts & SORTFUZZ_DESCENDING)
        trigger->values[PROPERTY_DESCENDING] =
            explain_by_one_other(reducer, PROPERTY_DESCENDING, true);
    if (narrowest_other_dtype(reducer) != c->dtype)
        trigger->values[PROPERTY_DTYPE] =
            explain_by_one_other(reducer, PROPERTY_DTYPE, narrowest_other_dtype(reducer));
    return !reducer_out_of_time(reducer);
}

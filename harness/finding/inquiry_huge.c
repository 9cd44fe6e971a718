/* An inquiry into a huge case, each run of which takes seconds. It asks a dozen questions where the
 * usual one asks thousands: whether a small case will do, and if not, which power of two it takes
 * and which of its oddities. */
#include "harness/finding/inquiry.h"

#include "harness/case/layout.h"

static const Facet ODDITIES[] = {FACET_STRESS,    FACET_SEGMENTS,   FACET_OFFSET,
                                 FACET_PLACEMENT, FACET_BIT_RANGE,  FACET_THREADS,
                                 FACET_ALTERNATE, FACET_COMPARATOR, FACET_WIDE_VALUES,
                                 FACET_OP,        FACET_DESCENDING, FACET_STABLE};

/* Keys that a reproducer makes in one short loop. */
static const Recipe PLAIN_KEYS = {PATTERN_SAWTOOTH, PALETTE_COUNTS, .distinct = 31};

static Measure deciding_measure(const Case *c) {
    return measure_of(c, MEASURE_SPAN) / 4 > case_count(c) ? MEASURE_SPAN : MEASURE_ELEMENTS;
}

static int64_t size_of(const Case *c) {
    return measure_of(c, deciding_measure(c));
}

bool case_is_huge(const Case *c) {
    return !c->storage && size_of(c) > HUGE_SIZE;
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

static bool try_size(Inquiry *inquiry, int64_t size) {
    Variant variant = variant_of(&inquiry->c);
    return inquiry_adopt(inquiry, &variant,
                         scale(&variant, size) && size_of(&variant.c) < size_of(&inquiry->c));
}

/* From below, so that all the sizes that pass cost no more than the one that fails. */
static void find_power(Inquiry *inquiry, int first, int last, int step) {
    for (int power = first; power <= last; power += step) {
        int64_t size = INT64_C(1) << power;
        if (try_size(inquiry, size + 1) || size_of(&inquiry->c) == size + 1) {
            if (size > HUGE_SIZE && try_size(inquiry, size))
                try_size(inquiry, size - 1);
            return;
        }
    }
}

/* Two keys at the ends of as much storage. */
static bool try_far_apart(Inquiry *inquiry) {
    Variant variant = variant_of(&inquiry->c);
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
    return inquiry_adopt(inquiry, &variant, true);
}

/* A facet that the target insists on stays as it is. */
static void make_plain(const Inquiry *inquiry, Variant *variant, Facet facet) {
    Case *c = &variant->c;
    Variant plain = variant_of(c);
    if (facet == FACET_SEGMENTS)
        plain.c.segments = CASE_DEFAULTS.segments;
    if ((facet == FACET_SEGMENTS || facet_of(c, facet) == BIT(0) || vary(&plain, facet, 0)) &&
        !plain.storage &&
        profile_accepts(&inquiry->prober->profile, &plain.c, case_features(&plain.c)))
        *c = plain.c;
    variant_free(&plain);
}

/* All at once, and failing that one by one. */
static void drop_oddities(Inquiry *inquiry) {
    Variant all = variant_of(&inquiry->c);
    for (size_t i = 0; i < COUNT_OF(ODDITIES); i++)
        make_plain(inquiry, &all, ODDITIES[i]);
    if (case_count(&all.c) > 2)
        all.c.recipe = PLAIN_KEYS;
    if (inquiry_adopt(inquiry, &all, true))
        return;
    for (size_t i = 0; i < COUNT_OF(ODDITIES); i++) {
        Variant one = variant_of(&inquiry->c);
        make_plain(inquiry, &one, ODDITIES[i]);
        inquiry_adopt(inquiry, &one, true);
    }
}

void shrink_huge(Inquiry *inquiry) {
    find_power(inquiry, 6, bit_length(HUGE_SIZE) - 2, 4);
    if (!case_is_huge(&inquiry->c))
        return;
    try_far_apart(inquiry);
    drop_oddities(inquiry);
    find_power(inquiry, bit_length(HUGE_SIZE), bit_length((uint64_t)size_of(&inquiry->c)) - 1, 1);
}

/* A facet plays no part if the case fails with another value of it too. */
static uint32_t explain_by_one_other(Inquiry *inquiry, Facet facet, int other) {
    Variant variant = variant_of(&inquiry->c);
    bool fails = vary(&variant, facet, other) && inquiry_ask(inquiry, &variant.c) == ANSWER_FAILS;
    variant_free(&variant);
    return fails ? 0 : facet_of(&inquiry->c, facet);
}

static int narrowest_other_dtype(const Inquiry *inquiry) {
    int best = inquiry->c.dtype;
    for (int dtype = SORTFUZZ_INT8; dtype < DTYPE_COUNT; dtype++)
        if (dtype != inquiry->c.dtype && inquiry->prober->profile.dtypes & BIT(dtype) &&
            (best == inquiry->c.dtype || DTYPES[dtype].size < DTYPES[best].size))
            best = dtype;
    return best;
}

bool explain_huge(Inquiry *inquiry, Trigger *trigger) {
    const Case *c = &inquiry->c;
    *trigger = (Trigger){0};
    trigger->ranges[deciding_measure(c)].least = size_of(c);
    for (size_t i = 0; i < COUNT_OF(ODDITIES); i++) {
        uint32_t shown = facet_of(c, ODDITIES[i]);
        trigger->values[ODDITIES[i]] = shown == BIT(0) || ODDITIES[i] == FACET_SEGMENTS ? 0 : shown;
    }
    if (!c->descending && inquiry->prober->profile.accepts & SORTFUZZ_DESCENDING)
        trigger->values[FACET_DESCENDING] = explain_by_one_other(inquiry, FACET_DESCENDING, true);
    if (narrowest_other_dtype(inquiry) != c->dtype)
        trigger->values[FACET_DTYPE] =
            explain_by_one_other(inquiry, FACET_DTYPE, narrowest_other_dtype(inquiry));
    return !inquiry_out_of_time(inquiry);
}

/* Finds the sizes at which a bug shows. The shrunk case gives the least; this looks upward. */
#include "harness/reduce/reducer.h"

#include "harness/case/layout.h"

static bool set_lines(Variant *variant, int64_t lines) {
    Case *c = &variant->c;
    if (c->segments.present || c->rank == 0 || case_axis(c) < 0 || case_rows(c) == 0)
        return false;
    if (c->rank == 1)
        variant_add_batch_dim(variant);
    int dim = case_largest_dim(c, BIT(case_axis(c)));
    int64_t others = case_rows(c) / c->shape[dim];
    return variant_resize(variant, dim, (lines + others - 1) / others);
}

static Answer ask_size(Reducer *reducer, Measure measure, int64_t size) {
    Variant variant = variant_of(&reducer->c);
    Case *c = &variant.c;
    /* A row that is short of k stays so, where the target has such a k. */
    int64_t k = c->padded && measure == MEASURE_LENGTH
                    ? sizes_at_least(&reducer->profile->sizes[SIZES_OF_K], size + 1)
                    : 0;
    c->k = max_of(c->k, k);
    bool made = k >= 0 && (measure == MEASURE_LENGTH ? variant_set_length(&variant, size)
                                                     : set_lines(&variant, size));
    if (reducer->whole_k)
        c->k = case_length(c) - OPERATIONS[c->op].k_shortfall;
    return reducer_ask_rearranged(reducer, &variant, made);
}

static const Sizes *sizes_of(const Reducer *reducer, Measure measure) {
    return &reducer->profile->sizes[measure == MEASURE_LENGTH ? SIZES_OF_LENGTH : SIZES_OF_LINES];
}

/* At the first size from this one on that the target takes. */
static Answer ask_from(Reducer *reducer, Measure measure, int64_t size) {
    size = sizes_at_least(sizes_of(reducer, measure), size);
    return size < 0 ? ANSWER_UNKNOWN : ask_size(reducer, measure, size);
}

static int64_t find_period(Reducer *reducer, Measure measure, int64_t least) {
    int64_t periods[64], count = 0;
    for (int64_t power = 2; power <= least * 2; power *= 2)
        periods[count++] = power;
    for (int64_t near = max_of(least - 1, 2); near <= least + 1; near++)
        periods[count++] = near;
    for (int64_t i = 0; i < count; i++)
        if (ask_size(reducer, measure, least + periods[i]) == ANSWER_FAILS &&
            ask_size(reducer, measure, least + periods[i] * 2) == ANSWER_FAILS &&
            ask_size(reducer, measure, least + periods[i] + 1) == ANSWER_PASSES)
            return periods[i];
    return 0;
}

/* The first size from which on everything tried passes, or 0. */
static int64_t find_end(Reducer *reducer, Measure measure, int64_t least) {
    int64_t fails = least, passes = 0;
    int64_t most = max_of(least * 16, 20000);
    int passed = 0;
    for (int64_t size = least * 2 + 1, step = 0; passed < 3 && size <= most;
         size = size * 3 + 2, step++) {
        /* Where each size is compiled, only a few are tried for as long as they fail. */
        if (case_compiles(&reducer->c, reducer->profile) && !passed && step % 4 &&
            size * 3 + 2 <= most)
            continue;
        Answer answer = ask_from(reducer, measure, size);
        if (answer == ANSWER_UNKNOWN)
            break;
        passed = answer == ANSWER_PASSES ? passed + 1 : 0;
        passes = passed == 1 ? size : passes;
        fails = passed ? fails : size;
    }
    while (passed && passes - fails > 1) {
        int64_t middle = fails + (passes - fails) / 2;
        *(ask_from(reducer, measure, middle) == ANSWER_PASSES ? &passes : &fails) = middle;
    }
    return passed ? passes : 0;
}

static Range explain_size(Reducer *reducer, Measure measure) {
    int64_t size = measure_of(&reducer->c, measure);
    /* What the target asks of every case is no need of the bug. */
    int64_t least = measure == MEASURE_LENGTH
                        ? profile_least_length(reducer->profile, reducer->c.op)
                        : sizes_at_least(sizes_of(reducer, measure), 1);
    Range range = {.least = size > max_of(least, 1) ? size : 0};
    if (size == 0)
        return range;
    if (size > 2 && ask_size(reducer, measure, size + 1) == ANSWER_PASSES)
        range.period = find_period(reducer, measure, size);
    range.least = range.period ? size : range.least;
    if (!range.period)
        range.below = find_end(reducer, measure, size);
    return range;
}

/* Whether as many elements fail in another shape: lines a third as long, or a third as many. */
static bool count_suffices(Reducer *reducer, int64_t length, int64_t lines) {
    Variant variant = variant_of(&reducer->c);
    int64_t count = length * lines;
    length = max_of(length > lines ? length / 3 : length * 3, 1);
    bool made = variant.c.segments.present;
    if (made)
        variant.c.segments = (Segments){true, .count = case_count(&variant.c) / length + 1};
    else
        made = variant_set_length(&variant, length) && set_lines(&variant, count / length + 1);
    return reducer_ask_rearranged(reducer, &variant, made) == ANSWER_FAILS;
}

/* Whether a few elements fail when they lie as far apart. */
static bool span_suffices(Reducer *reducer, int64_t span) {
    Variant variant = variant_of(&reducer->c);
    Case *c = &variant.c;
    c->storage = NULL;
    int dim = case_largest_dim(c, 0);
    case_set_dim(c, dim, 3);
    c->strides[dim] = span;
    case_set_lead(c, 0);
    if (reducer_ask_rearranged(reducer, &variant, !c->segments.present) != ANSWER_FAILS)
        return false;
    c->strides[dim] = span / 8;
    return reducer_ask_rearranged(reducer, &variant, true) == ANSWER_PASSES;
}

/* A k of 1 or 2 is only room for a wrong key. Of a short list, each k may have its own kernel. */
static Range explain_k(Reducer *reducer) {
    const Sizes *allowed = &reducer->profile->sizes[SIZES_OF_K];
    int64_t k = reducer->c.k, next = sizes_at_least(allowed, k + 1);
    Range range = {.least = k > max_of(sizes_at_least(allowed, 1), 2) ? k : 0};
    if (!op_selects(reducer->c.op) || !allowed->value_count || next < 0)
        return range;
    Variant variant = variant_of(&reducer->c);
    int64_t length = sizes_at_least(sizes_of(reducer, MEASURE_LENGTH),
                                    case_length(&variant.c) * next / max_of(k, 1));
    bool made = length > 0 && variant_set_length(&variant, length);
    variant.c.k = next;
    return reducer_ask_rearranged(reducer, &variant, made) == ANSWER_PASSES ? (Range){k, k + 1, 0}
                                                                            : range;
}

/* Whether longer rows pass with the same k, and fail once it has grown with them. */
static bool needs_whole_k(Reducer *reducer) {
    int64_t next = case_length(&reducer->c) + 1, later = next * 2 + 1;
    reducer->whole_k = false;
    if (property_of(&reducer->c, PROPERTY_WHOLE_K) != BIT(true) ||
        ask_from(reducer, MEASURE_LENGTH, next) != ANSWER_PASSES ||
        ask_from(reducer, MEASURE_LENGTH, later) != ANSWER_PASSES)
        return false;
    reducer->whole_k = true;
    return ask_from(reducer, MEASURE_LENGTH, next) == ANSWER_FAILS ||
           ask_from(reducer, MEASURE_LENGTH, later) == ANSWER_FAILS;
}

void explain_measures(Reducer *reducer, Trigger *trigger) {
    const Case *c = &reducer->c;
    Range *ranges = trigger->ranges;
    int64_t length = measure_of(c, MEASURE_LENGTH), lines = measure_of(c, MEASURE_LINES);
    int64_t count = case_count(c), span = measure_of(c, MEASURE_SPAN);
    ranges[MEASURE_RANK].least = c->rank > 2 ? c->rank : 0;
    reducer->whole_k = needs_whole_k(reducer);
    trigger->values[PROPERTY_WHOLE_K] = reducer->whole_k ? BIT(true) : 0;
    ranges[MEASURE_K] = reducer->whole_k ? (Range){0} : explain_k(reducer);
    if (c->rank < 2) {
        Variant variant = variant_of(c);
        variant_add_batch_dim(&variant);
        if (reducer_ask_rearranged(reducer, &variant, true) == ANSWER_PASSES)
            ranges[MEASURE_RANK].below = c->rank + 1;
    }
    if (span > count * 4 + LARGE_SIZE * 4 || (count > LARGE_SIZE && span_suffices(reducer, span)))
        ranges[MEASURE_SPAN].least = span;
    else if (count > LARGE_SIZE && count_suffices(reducer, length, lines))
        ranges[MEASURE_ELEMENTS].least = count;
    if (count > LARGE_SIZE &&
        (ranges[MEASURE_ELEMENTS].least || (ranges[MEASURE_SPAN].least && span <= count * 4)))
        return;
    /* Segments leave the count free, so one that would not shrink matters. */
    if (c->segments.present && count > LARGE_SIZE && count > length * 2)
        ranges[MEASURE_ELEMENTS].least = count;
    ranges[MEASURE_LENGTH] = explain_size(reducer, MEASURE_LENGTH);
    ranges[MEASURE_LINES] = explain_size(reducer, MEASURE_LINES);
}

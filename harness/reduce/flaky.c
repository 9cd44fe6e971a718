#include "harness/reduce/flaky.h"

#include "harness/case/layout.h"
#include "harness/reduce/passes.h"

enum {
    /* A variant passes if it has no failure in the tries in which the case would have this many.
     * So one that only makes the failure five times rarer is taken to pass once in 400 times. */
    EXPECTED_FAILURES = 30,
    MOST_TRIES = 400, /* to measure a rate */
    MOST_ATTEMPTS = 20000
};

/* A failure that costs an executor, or a timeout, is counted less finely. */
static int enough_failures(const Reducer *reducer) {
    return reducer->verdict.kind == KIND_HANG ? 1 : reducer->verdict.fatal ? 3 : 20;
}

static Rate rate_of(Reducer *reducer, const Case *c) {
    return reducer_count(reducer, c, MOST_TRIES, enough_failures(reducer));
}

static bool fails_steadily(Reducer *reducer, const Case *c) {
    Rate first = reducer_count(reducer, c, 1, 1);
    int more = enough_failures(reducer) - 1;
    Rate rest = first.failures ? reducer_count(reducer, c, more, more) : first;
    return first.failures && rest.failures == rest.tries;
}

void drop_needless_stress(Reducer *reducer) {
    Case plain = reducer->c;
    plain.stress = STRESS_NONE;
    if (reducer->c.stress && fails_steadily(reducer, &plain)) {
        reducer_take(reducer, &plain);
        reducer->attempts = 1;
    }
}

/* Only delays can say where a race is, so they also take the place of any other such stress. */
static void try_delays(Reducer *reducer) {
    const Case *c = &reducer->c;
    uint32_t dtypes = reducer->profile->delayed_dtypes;
    bool stressed = STRESSES[c->stress].exposes_races;
    if (!dtypes || case_is_delayed(c) || reducer_out_of_time(reducer) ||
        (!stressed && fails_steadily(reducer, c)))
        return;
    Variant variant = variant_of(c);
    if ((dtypes & BIT(c->dtype) || vary(&variant, PROPERTY_DTYPE, __builtin_ctz(dtypes))) &&
        vary(&variant, PROPERTY_STRESS, STRESS_DELAYS)) {
        int enough = reducer->verdict.fatal ? 8 : MOST_TRIES / 4;
        Rate own = stressed ? (Rate){0} : reducer_count(reducer, c, MOST_TRIES, enough);
        Rate delayed = reducer_count(reducer, &variant.c, MOST_TRIES, enough);
        if (stressed ? delayed.failures > 1 : rate_is_higher(delayed, own))
            reducer_take(reducer, &variant.c);
    }
    variant_free(&variant);
}

bool take_as_race(Reducer *reducer) {
    try_delays(reducer);
    const StressKind *kind = &STRESSES[reducer->c.stress];
    Variant milder = variant_of(&reducer->c);
    return kind->exposes_races &&
           !reducer_adopt(reducer, &milder,
                          kind->milder && vary(&milder, PROPERTY_STRESS, kind->milder));
}

static int tries_for(Reducer *reducer, int failures) {
    int enough = (int)min_of(enough_failures(reducer), 8);
    return rate_tries_for(reducer_count(reducer, &reducer->c, MOST_TRIES, enough), failures);
}

/* A race only grows rarer with fewer keys or plainer ones, so fine steps would follow luck, and end
 * where it hardly ever shows. */
void shrink_race(Reducer *reducer) {
    Variant variant = variant_of(&reducer->c);
    variant.c.storage = NULL;
    variant.c.recipe = (Recipe){.pattern = PATTERN_RANDOM, .palette = PALETTE_BITS};
    /* A plainer call gets several chances, but half the size must fail twice. Under a stress that
     * repeats the call, it must do so at once. */
    reducer->attempts = tries_for(reducer, 8);
    reducer_replace(reducer, &variant, true);
    shrink_properties(reducer);
    reducer->attempts = case_is_delayed(&reducer->c) ? tries_for(reducer, 8) : 1;
    reducer->needs_fresh = true;
    shrink_by_halves(reducer);
    reducer->needs_fresh = false;
}

/* Frees the variant. */
static Answer ask_by_counts(Reducer *reducer, Variant *variant, bool made) {
    Rate rate = made && !reducer_out_of_time(reducer)
                    ? reducer_count(reducer, &variant->c, reducer->attempts, 1)
                    : (Rate){0};
    variant_free(variant);
    return rate.failures                     ? ANSWER_FAILS
           : rate.tries == reducer->attempts ? ANSWER_PASSES
                                             : ANSWER_UNKNOWN;
}

static Answer ask_with(Reducer *reducer, Property property, int value) {
    Variant variant = variant_of(&reducer->c);
    return ask_by_counts(reducer, &variant, vary(&variant, property, value));
}

/* The trigger starts just above the largest size that is seen to pass. */
static void explain_size(Reducer *reducer, Trigger *trigger) {
    const Case *c = &reducer->c;
    int dim = case_largest_dim(c, 0);
    if (dim < 0)
        return;
    int64_t passing = 0, failing = c->shape[dim];
    while (failing - passing > 1) {
        int64_t size = (passing + failing) / 2;
        Variant variant = variant_of(c);
        Answer answer = ask_by_counts(reducer, &variant, variant_resize(&variant, dim, size));
        if (answer == ANSWER_UNKNOWN)
            break;
        *(answer == ANSWER_FAILS ? &failing : &passing) = size;
    }
    if (dim == case_axis(c) && !c->segments.present)
        trigger->ranges[MEASURE_LENGTH].least = passing ? passing + 1 : 0;
    else if (passing)
        trigger->ranges[MEASURE_ELEMENTS].least = case_count(c) / c->shape[dim] * passing + 1;
}

/* Shrinking has made plain what it could, so only the rest is in question. The keys never are:
 * those that pass are those in which a misplaced one goes unseen. */
void explain_race(Reducer *reducer, Trigger *trigger) {
    const Case *c = &reducer->c;
    Rate rate = rate_of(reducer, c);
    reducer->attempts = rate_tries_for(rate, EXPECTED_FAILURES);
    *trigger = (Trigger){.values[PROPERTY_STRESS] = BIT(c->stress)};
    if (!rate.failures || reducer->attempts > MOST_ATTEMPTS)
        return;
    if (ask_with(reducer, PROPERTY_STRESS, STRESS_NONE) == ANSWER_FAILS)
        trigger->values[PROPERTY_STRESS] = 0;
    for (Property property = PROPERTY_OP; property < PROPERTY_KEYS; property++) {
        uint32_t shown = property_of(c, property), simplest = property_simplest(c, property);
        if (property != PROPERTY_STRESS && simplest && !(shown & simplest) &&
            ask_with(reducer, property, __builtin_ctz(simplest)) == ANSWER_PASSES)
            trigger->values[property] = shown;
    }
    explain_size(reducer, trigger);
}

void demand_counts(Reducer *reducer) {
    bool costly = reducer->verdict.fatal && reducer->attempts == 1;
    if (costly || reducer_out_of_time(reducer) || fails_steadily(reducer, &reducer->c))
        return;
    reducer->attempts = (int)min_of(
        rate_tries_for(rate_of(reducer, &reducer->c), EXPECTED_FAILURES), MOST_ATTEMPTS);
    memset(reducer->passed, 0, sizeof reducer->passed);
}

#include "reference/check.h"

#include "harness/case/lines.h"

#include <inttypes.h>

static Strand strand_of(const Outcome *outcome, const uint8_t *image, Array array,
                        const Line *line) {
    const Span *span = &outcome->plan->spans[array];
    int64_t at = array == ARRAY_KEYS ? line->key_at : line->out_at;
    return (Strand){span->element_size ? image + span->origin + at * span->element_size : NULL,
                    array == ARRAY_KEYS ? line->key_step : line->out_step, (int)span->element_size};
}

static void aim_trial(const Outcome *outcome, const Line *line, Trial *trial) {
    const Case *c = outcome->c;
    Array sorted = c->double_buffer && outcome->result->in_keys ? ARRAY_KEYS : ARRAY_SORTED;
    Array values =
        c->double_buffer && outcome->result->in_values ? ARRAY_VALUES : ARRAY_SORTED_VALUES;
    trial->length = line->length;
    trial->keys = strand_of(outcome, outcome->before, ARRAY_KEYS, line);
    trial->sorted = strand_of(outcome, outcome->after, sorted, line);
    trial->sources =
        strand_of(outcome, outcome->after, trial->by_value ? values : ARRAY_INDICES, line);
    const Span *span = &outcome->plan->spans[ARRAY_VALUES];
    if (trial->by_value)
        trial->first_value =
            (uint64_t)((span->origin - span->at) / span->element_size + line->out_at);
}

/* Copies what the call was free to write, so that whatever then differs is a stray write. */
static void settle_line(const Outcome *outcome, const Line *line) {
    for (Array array = 0; array < ARRAY_COUNT; array++) {
        bool spare = outcome->c->double_buffer && (array == ARRAY_KEYS || array == ARRAY_VALUES);
        if (!outcome->plan->spans[array].element_size || (array < ARRAY_SORTED && !spare))
            continue;
        Strand from = strand_of(outcome, outcome->after, array, line);
        uint8_t *to = outcome->before + (from.first - outcome->after);
        if (from.step == 1)
            memcpy(to, from.first, (size_t)(line->length * from.size));
        else
            for (int64_t i = 0, at = 0; i < line->length; i++, at += from.step)
                key_store(to, from.size, at, key_load(from.first, from.size, at));
    }
}

static bool allowed_with_other_zero(const Outcome *outcome, Trial trial) {
    int64_t at;
    trial.order.positive_zero = trial.order.negative_zero = trial.order.type.sign - 1;
    return outcome->contract->terms & SORTFUZZ_EITHER_ZERO_BITS && case_has_bit_range(outcome->c) &&
           trial_check(&trial, &at) == RULE_NONE;
}

static Rule check_lines(const Outcome *outcome, Error *detail, Evidence *evidence) {
    const Case *c = outcome->c;
    uint32_t terms = outcome->contract->terms;
    Trial trial = {.order = order_of(c, outcome->contract),
                   .stable = c->stable || terms & SORTFUZZ_ALWAYS_STABLE,
                   .rewrites_nan = terms & SORTFUZZ_MAY_REWRITE_NAN,
                   .by_value = c->op == SORTFUZZ_PAIRS};
    for (LineWalk walk = lines_of(c); lines_next(&walk);) {
        if (walk.line.length == 0)
            continue;
        int64_t at;
        aim_trial(outcome, &walk.line, &trial);
        Rule rule = trial_check(&trial, &at);
        if (rule && !allowed_with_other_zero(outcome, trial)) {
            error_set(detail, "in %s %" PRId64 " of %" PRId64,
                      c->segments.present ? "segment" : "line", walk.line.number, walk.count);
            if (evidence) {
                trial_evidence(&trial, rule, at, evidence);
                evidence->line = walk.line;
            }
            return rule;
        }
        settle_line(outcome, &walk.line);
    }
    return RULE_NONE;
}

static int64_t distance_to(const Span *span, int64_t at) {
    return max_of(max_of(span->at - at, at - (span->at + span->size - 1)), 0);
}

static Rule check_rest(const Outcome *outcome, Error *detail, Evidence *evidence) {
    const Plan *plan = outcome->plan;
    if (!memcmp(outcome->before, outcome->after, (size_t)plan->size))
        return RULE_NONE;
    int64_t at = 0;
    while (at < plan->size - 1 && outcome->before[at] == outcome->after[at])
        at++;
    Array nearest = ARRAY_KEYS;
    for (Array array = 1; array < ARRAY_COUNT; array++)
        if (plan->spans[array].element_size &&
            distance_to(&plan->spans[array], at) < distance_to(&plan->spans[nearest], at))
            nearest = array;
    const Span *span = &plan->spans[nearest];
    int64_t element = at < span->at ? -((span->at - at - 1) / span->element_size) - 1
                                    : (at - span->at) / span->element_size;
    error_set(detail, "element %" PRId64 " of the %" PRId64 " stored under `%s` was written",
              element, span->size / span->element_size, ARRAY_NAMES[nearest]);
    if (evidence)
        *evidence = (Evidence){.stray_array = nearest, .stray_element = element};
    bool read_only = nearest < ARRAY_SORTED && !outcome->c->in_place && !outcome->c->double_buffer;
    return read_only && distance_to(span, at) == 0 ? RULE_INPUT : RULE_BOUNDS;
}

static Rule check_form(const Case *c, const sortfuzz_result *result, Error *detail) {
    if (case_axis(c) < 0) {
        error_set(detail, "axis %" PRId64 " was accepted at rank %d", c->axis, c->rank);
        return RULE_AXIS;
    }
    if (result->dtype != (uint32_t)c->dtype) {
        error_set(detail, "the result is %s",
                  result->dtype < DTYPE_COUNT ? DTYPES[result->dtype].name : "of no known dtype");
        return RULE_DTYPE;
    }
    if (result->rank != c->rank) {
        error_set(detail, "the result has rank %d", result->rank);
        return RULE_SHAPE;
    }
    for (int d = 0; d < c->rank; d++)
        if (result->shape[d] != c->shape[d]) {
            error_set(detail, "dim %d of the result is %" PRId64, d, result->shape[d]);
            return RULE_SHAPE;
        }
    return RULE_NONE;
}

Rule check_outcome(const Outcome *outcome, Error *detail, Evidence *evidence) {
    Rule rule = check_form(outcome->c, outcome->result, detail);
    if (!rule)
        rule = check_lines(outcome, detail, evidence);
    return rule ? rule : check_rest(outcome, detail, evidence);
}

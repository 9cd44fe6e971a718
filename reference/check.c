#include "reference/check.h"

#include "harness/base/parallel.h"
#include "harness/case/lines.h"
#include "reference/unpromised.h"

#include <inttypes.h>

static Strided strided_of(const Outcome *outcome, const uint8_t *image, Array array,
                          const Line *line) {
    const Span *span = &outcome->plan->spans[array];
    int64_t at = array == ARRAY_KEYS ? line->key_at : line->out_at;
    return (Strided){span->element_size ? image + span->origin + at * span->element_size : NULL,
                     array == ARRAY_KEYS ? line->key_step : line->out_step,
                     (int)span->element_size};
}

static void aim_check(const Outcome *outcome, const Line *line, LineCheck *check) {
    const Case *c = outcome->c;
    Array sorted = c->double_buffer && outcome->result->in_keys ? ARRAY_KEYS : ARRAY_SORTED;
    Array values =
        c->double_buffer && outcome->result->in_values ? ARRAY_VALUES : ARRAY_SORTED_VALUES;
    check->length = line->length;
    check->k = c->padded ? min_of(c->k, line->length) : c->k;
    check->two_pivots = c->alternate;
    check->keys = strided_of(outcome, outcome->before, ARRAY_KEYS, line);
    check->sorted = strided_of(outcome, outcome->after, sorted, line);
    check->sources =
        strided_of(outcome, outcome->after, check->by_value ? values : ARRAY_INDICES, line);
    if (outcome->lacks_keys)
        check->sorted.first = NULL;
    const Span *span = &outcome->plan->spans[ARRAY_VALUES];
    if (check->by_value)
        check->first_value =
            (uint64_t)((span->origin - span->at) / span->element_size + line->out_at);
}

/* Copies what the call was free to write, so that whatever then differs is a stray write. */
static void settle_line(const Outcome *outcome, const Line *line, int64_t kept) {
    for (Array array = 0; array < ARRAY_COUNT; array++) {
        bool spare = outcome->c->double_buffer && (array == ARRAY_KEYS || array == ARRAY_VALUES);
        if (!outcome->plan->spans[array].element_size || (array < ARRAY_SORTED && !spare))
            continue;
        Strided from = strided_of(outcome, outcome->after, array, line);
        uint8_t *to = outcome->before + (from.first - outcome->after);
        if (from.step == 1)
            parallel_copy(to, from.first, kept * from.size);
        else
            for (int64_t i = 0, at = 0; i < kept; i++, at += from.step)
                key_store(to, from.size, at, key_load(from.first, from.size, at));
    }
}

/* The same line of the CPU's result. */
static LineCheck on_cpu_form(const Outcome *outcome, const Line *line, LineCheck check) {
    Outcome cpu_form = *outcome;
    cpu_form.after = outcome->cpu_form;
    aim_check(&cpu_form, line, &check);
    return check;
}

/* In more than the order of ties. Sets *at if they do. */
static bool results_differ(const LineCheck *check, const LineCheck *other, int64_t *at) {
    bool ordered = OPERATIONS[check->op].ordered;
    for (int64_t i = 0, kept = ordered ? line_check_kept(check) : 0; i < kept; i++)
        if (result_rank(check, i) != result_rank(other, i)) {
            *at = i;
            return true;
        }
    return false;
}

static Rule check_line(const Outcome *outcome, const Line *line, const LineCheck *check,
                       int64_t *at) {
    Rule rule = line_broken_rule(check, at);
    if (rule)
        rule = unpromised_applied(outcome->c, outcome->contract, *check, rule);
    if (!outcome->cpu_form || (rule && !rule_is_divergence(rule)))
        return rule;
    LineCheck cpu_form = on_cpu_form(outcome, line, *check);
    return results_differ(check, &cpu_form, at) ? RULE_DEVICE : rule;
}

static void gather_evidence(const Outcome *outcome, const Line *line, const LineCheck *check,
                            Rule rule, int64_t at, Evidence *evidence) {
    line_check_evidence(check, rule, at, evidence);
    evidence->line = *line;
    for (int i = 0; rule == RULE_DEVICE && i < evidence->count; i++) {
        LineCheck cpu_form = on_cpu_form(outcome, line, *check);
        evidence->expected[i] = result_at(&cpu_form, evidence->first + i);
        evidence->has_sources = evidence->one_of_several = false;
    }
}

/* Some rules are checked for a whole line at once, so that only evidence can place the fault. */
static int64_t wrong_position(Rule rule, int64_t at, const Evidence *evidence) {
    if (evidence && evidence->count)
        return evidence->wrong;
    return rule == RULE_PERMUTATION || (rule_is_divergence(rule) && rule != RULE_DEVICE) ? -1 : at;
}

/* A list of indices does not show why a selection is wrong, so this names the two keys. */
static bool name_missed_key(const LineCheck *check, Error *words) {
    if (OPERATIONS[check->op].kept != KEEPS_FIRST_K || !check->sources.first ||
        check->length > HUGE_SIZE)
        return false;
    bool *taken = allocate((size_t)check->length, sizeof *taken);
    int64_t worst = -1, best = -1;
    uint64_t worst_rank = 0, best_rank = UINT64_MAX;
    for (int64_t i = 0; i < check->k; i++)
        if (in_line(check, source_at(check, i)))
            taken[source_at(check, i)] = true;
    for (int64_t i = 0; i < check->length; i++) {
        uint64_t rank = rank_of(&check->order, strided_at(&check->keys, i));
        if (taken[i] && rank >= worst_rank)
            worst = i, worst_rank = rank;
        if (!taken[i] && rank < best_rank)
            best = i, best_rank = rank;
    }
    free(taken);
    if (best_rank >= worst_rank)
        return false;
    const Dtype *type = &check->order.type;
    error_set(words, "it leaves out %s at index %" PRId64 ", and takes %s at index %" PRId64,
              key_text(type, strided_at(&check->keys, best)).text, best,
              key_text(type, strided_at(&check->keys, worst)).text, worst);
    return true;
}

static void describe_line(const LineWalk *walk, const LineCheck *check, Rule rule, int64_t at,
                          Error *detail) {
    const char *remedy =
        rule == RULE_PERMUTATION || rule == RULE_PAIRING ? missing_term(*check) : "";
    char position[48] = "", row[48] = "";
    if (at >= 0)
        SET_TEXT(position, " at index %" PRId64, at);
    if (walk->count > 1 || walk->c->segments.present)
        SET_TEXT(row, " %s %s %" PRId64, at >= 0 ? "of" : "in",
                 walk->c->segments.present ? "segment" : "row", walk->line.number);
    Error missed;
    if (rule == RULE_ORDER && name_missed_key(check, &missed))
        error_set(detail, "%s%s", missed.text, row);
    else
        error_set(detail, "%s%s%s%s", line_check_complaint(check, rule, at), position, row, remedy);
}

static LineCheck line_check_of(const Outcome *outcome) {
    const Case *c = outcome->c;
    uint32_t terms = case_type(c)->family == FAMILY_FLOAT ? outcome->contract->terms : 0;
    return (LineCheck){.order = order_of(c, outcome->contract),
                       .op = c->op,
                       .padded_to = c->padded ? c->k : 0,
                       .padding = outcome->contract->padding,
                       .stable = promises_stability(outcome->contract, c),
                       .rewrites_nan = terms & SORTFUZZ_MAY_REWRITE_NAN,
                       .rewrites_zero = terms & SORTFUZZ_MAY_REWRITE_ZERO,
                       .by_value = op_moves_values(c->op)};
}

/* Aims at the next line before `end` that has a result. */
static bool aim_next(const Outcome *outcome, LineWalk *walk, int64_t end, LineCheck *check) {
    while (lines_next(walk) && walk->line.number < end)
        if (walk->line.length > 0 || check->padded_to) {
            aim_check(outcome, &walk->line, check);
            return true;
        }
    return false;
}

static Rule check_some_lines(const Outcome *outcome, LineWalk *walk, int64_t end, Error *detail,
                             Evidence *evidence) {
    Rule divergence = RULE_NONE;
    for (LineCheck check = line_check_of(outcome); aim_next(outcome, walk, end, &check);) {
        int64_t at;
        Rule rule = check_line(outcome, &walk->line, &check, &at);
        if (!rule && outcome->shows && evidence && !evidence->count)
            gather_evidence(outcome, &walk->line, &check, rule, 0, evidence);
        if (rule && !(divergence && rule_is_divergence(rule))) {
            if (evidence)
                gather_evidence(outcome, &walk->line, &check, rule, at, evidence);
            describe_line(walk, &check, rule, wrong_position(rule, at, evidence), detail);
            if (!rule_is_divergence(rule))
                return rule;
            divergence = rule;
        }
        settle_line(outcome, &walk->line, line_check_with_padding(&check));
    }
    return divergence;
}

/* Added to the number of a line that only diverges, so that any broken promise comes before it. */
#define DIVERGENT (MAX_EXTENT * 2)

/* It settles nothing, since that would lose the input of a line that was sorted in place. */
static int64_t gravest_line(void *job, int64_t begin, int64_t end) {
    const Outcome *outcome = job;
    LineWalk walk = lines_from(outcome->c, begin);
    int64_t found = NOTHING_FOUND, at;
    for (LineCheck check = line_check_of(outcome);
         found >= DIVERGENT && aim_next(outcome, &walk, end, &check);) {
        Rule rule = check_line(outcome, &walk.line, &check, &at);
        if (rule)
            found = min_of(found, walk.line.number + (rule_is_divergence(rule) ? DIVERGENT : 0));
    }
    return found;
}

static int64_t settle_lines(void *job, int64_t begin, int64_t end) {
    const Outcome *outcome = job;
    LineWalk walk = lines_from(outcome->c, begin);
    for (LineCheck check = line_check_of(outcome); aim_next(outcome, &walk, end, &check);)
        settle_line(outcome, &walk.line, line_check_with_padding(&check));
    return NOTHING_FOUND;
}

/* Many lines of a huge case are shared out among the cores; with few, each line is. */
static Rule check_lines(const Outcome *outcome, Error *detail, Evidence *evidence) {
    enum { MANY_LINES = 16 };
    LineWalk walk = lines_of(outcome->c);
    if (case_count(outcome->c) <= HUGE_SIZE || walk.count <= MANY_LINES)
        return check_some_lines(outcome, &walk, walk.count, detail, evidence);
    Rule rule = RULE_NONE;
    int64_t found = parallel_spread(gravest_line, (void *)outcome, walk.count);
    if (found != NOTHING_FOUND) {
        walk = lines_from(outcome->c, found % DIVERGENT);
        rule = check_some_lines(outcome, &walk, found % DIVERGENT + 1, detail, evidence);
    }
    if (!rule || rule_is_divergence(rule))
        parallel_spread(settle_lines, (void *)outcome, walk.count);
    return rule;
}

static int64_t distance_to(const Span *span, int64_t at) {
    return max_of(max_of(span->at - at, at - (span->at + span->size - 1)), 0);
}

static Rule check_rest(const Outcome *outcome, Error *detail, Evidence *evidence) {
    const Plan *plan = outcome->plan;
    int64_t at = parallel_compare(outcome->before, outcome->after, plan->size);
    if (at == NOTHING_FOUND)
        return RULE_NONE;
    Array nearest = ARRAY_KEYS;
    for (Array array = 1; array < ARRAY_COUNT; array++)
        if (plan->spans[array].element_size &&
            distance_to(&plan->spans[array], at) < distance_to(&plan->spans[nearest], at))
            nearest = array;
    const Span *span = &plan->spans[nearest];
    int64_t element = at < span->at ? -((span->at - at - 1) / span->element_size) - 1
                                    : (at - span->at) / span->element_size;
    if (evidence)
        *evidence = (Evidence){.stray_array = nearest, .stray_element = element};
    bool read_only = nearest < ARRAY_SORTED && !outcome->c->in_place && !outcome->c->double_buffer;
    bool inside = distance_to(span, at) == 0;
    error_set(detail, "a write to element %" PRId64 " of the buffer `%s`, which %s", element,
              ARRAY_NAMES[nearest],
              element < 0 ? "is before its start"
              : !inside   ? "is past its end"
              : read_only ? "is input"
                          : "is not part of the result");
    return read_only && inside ? RULE_INPUT : RULE_BOUNDS;
}

static Rule check_form(const Case *c, const sortfuzz_result *result, Error *detail) {
    if (case_axis(c) < 0) {
        error_set(detail, "no error for axis %" PRId64 " of a tensor of rank %d", c->axis, c->rank);
        return RULE_AXIS;
    }
    if (c->k_past_end) {
        error_set(detail, "no error for k %" PRId64 " on a row of length %" PRId64, case_given_k(c),
                  case_length(c));
        return RULE_K;
    }
    if (result->dtype != (uint32_t)c->dtype) {
        error_set(detail, "a result of %s",
                  result->dtype < DTYPE_COUNT ? DTYPES[result->dtype].name : "an unknown dtype");
        return RULE_DTYPE;
    }
    if (result->rank != c->rank) {
        error_set(detail, "a result of rank %d", result->rank);
        return RULE_SHAPE;
    }
    for (int d = 0; d < c->rank; d++)
        if (result->shape[d] != case_result_dim(c, d)) {
            error_set(detail, "a result of size %" PRId64 " in dimension %d", result->shape[d], d);
            return RULE_SHAPE;
        }
    return RULE_NONE;
}

Rule check_outcome(const Outcome *outcome, Error *detail, Evidence *evidence) {
    Rule rule = check_form(outcome->c, outcome->result, detail);
    if (!rule)
        rule = check_lines(outcome, detail, evidence);
    if (rule && !rule_is_divergence(rule))
        return rule;
    Rule stray = check_rest(outcome, detail, evidence);
    return stray ? stray : rule;
}

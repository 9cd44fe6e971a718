#include "harness/reduce/reducer.h"

#include "harness/base/process.h"
#include "harness/case/input.h"
#include "harness/reduce/simpler.h"

static const double SHRINKING_SHARE = 0.6;

Reducer *reducer_open(Oracle oracle, const Profile *profile, Bytes input, const Verdict *verdict) {
    Reducer *reducer = allocate(1, sizeof *reducer);
    reducer->oracle = oracle;
    reducer->profile = profile;
    reducer->attempts = 1;
    reducer->input = bytes_copy(input.data, input.size);
    reducer->c = input_case(reducer->input);
    reducer->verdict = *verdict;
    reducer->original = reducer->c.recipe;
    reducer->needs_fresh = !strcmp(verdict->where, IN_ALLOCATOR);
    return reducer;
}

void reducer_close(Reducer *reducer) {
    bytes_free(&reducer->input);
    free(reducer);
}

bool reducer_run(Reducer *reducer, double seconds, Trigger *trigger, Signatures *signatures) {
    double start = now();
    reducer->deadline = start + seconds * SHRINKING_SHARE;
    shrink(reducer);
    reducer->deadline = start + seconds;
    /* A trigger takes its least sizes from the shrunk case. */
    return explain(reducer, trigger, signatures) && !reducer->unsettled;
}

bool reducer_out_of_time(const Reducer *reducer) {
    return now() > reducer->deadline || stop_requested();
}

/* One slip breaks different rules in different calls, and a wild access that faults in a large
 * case only spoils the result of a small one. */
static bool fails_alike(const Reducer *reducer, const Verdict *verdict) {
    const Verdict *first = &reducer->verdict;
    Signature signature = signature_of(first);
    if (reducer->strict || first->kind == KIND_DIVERGENCE)
        return signature_matches(&signature, verdict);
    if (verdict->kind == KIND_MISMATCH && (verdict_is_stray(first) || first->kind == KIND_MISMATCH))
        return (rule_is_about_contents(verdict->rule) && rule_is_about_contents(first->rule)) ||
               verdict->rule == first->rule;
    if (verdict_is_stray(first) && verdict_is_stray(verdict) && first->kind != KIND_CUDA_ERROR &&
        verdict->kind != KIND_CUDA_ERROR)
        return true;
    return first->kind == verdict->kind && first->fatal == verdict->fatal &&
           (first->kind != KIND_EXCEPTION || signature_matches(&signature, verdict));
}

/* From here to reducer_ask, each function is an oracle that wraps the one before it. */
static Answer ask_alike(Reducer *reducer, const Case *c, bool fresh) {
    Failure failure;
    Answer answer = reducer->oracle.ask(reducer->oracle.owner, c, fresh, &failure);
    if (answer != ANSWER_FAILS)
        return answer;
    if (!fails_alike(reducer, &failure.verdict))
        return ANSWER_UNKNOWN;
    reducer->latest = failure;
    return ANSWER_FAILS;
}

static Answer ask_repeatedly(Reducer *reducer, const Case *c, bool fresh) {
    for (int attempt = 0; attempt < reducer->attempts; attempt++) {
        Answer answer = ask_alike(reducer, c, fresh && attempt == 0);
        if (answer != ANSWER_PASSES)
            return answer;
        if (reducer_out_of_time(reducer))
            return ANSWER_UNKNOWN;
    }
    return ANSWER_PASSES;
}

static Answer ask_confirmed(Reducer *reducer, const Case *c) {
    Answer answer = ask_repeatedly(reducer, c, false);
    return answer == ANSWER_FAILS && reducer->needs_fresh ? ask_repeatedly(reducer, c, true)
                                                          : answer;
}

static Answer ask_cached(Reducer *reducer, const Case *c) {
    Bytes input = input_of(c);
    uint64_t hash = input_hash(input), *passed = &reducer->passed[hash % COUNT_OF(reducer->passed)];
    bytes_free(&input);
    Answer answer = *passed == hash ? ANSWER_PASSES : ask_confirmed(reducer, c);
    if (answer == ANSWER_PASSES)
        *passed = hash;
    return answer;
}

static bool can_run(const Reducer *reducer, const Case *c) {
    Error ignored;
    return case_validate(c, &ignored) && profile_accepts(reducer->profile, c, case_features(c)) &&
           case_cost(c) <= case_cost(&reducer->c) * 4 + (1 << 19);
}

Answer reducer_ask(Reducer *reducer, const Case *c) {
    return reducer_out_of_time(reducer) || !can_run(reducer, c) ? ANSWER_UNKNOWN
                                                                : ask_cached(reducer, c);
}

Rate reducer_count(Reducer *reducer, const Case *c, int most, int enough) {
    Rate rate = {0};
    for (bool more = can_run(reducer, c); more && rate.tries < most && rate.failures < enough;) {
        Answer answer = ask_alike(reducer, c, false);
        rate.tries += answer != ANSWER_UNKNOWN;
        rate.failures += answer == ANSWER_FAILS;
        more = answer != ANSWER_UNKNOWN && !reducer_out_of_time(reducer);
    }
    return rate;
}

void reducer_take(Reducer *reducer, const Case *c) {
    Bytes input = input_of(c);
    bytes_free(&reducer->input);
    reducer->input = input;
    reducer->c = input_case(input);
    reducer->verdict = reducer->latest.verdict;
}

bool reducer_replace(Reducer *reducer, Variant *variant, bool made) {
    Error ignored;
    Bytes input = made && case_validate(&variant->c, &ignored) ? input_of(&variant->c) : (Bytes){0};
    bool adopted = input.data && input_hash(input) != input_hash(reducer->input) &&
                   reducer_ask(reducer, &variant->c) == ANSWER_FAILS;
    if (adopted)
        reducer_take(reducer, &variant->c);
    variant_free(variant);
    bytes_free(&input);
    return adopted;
}

bool reducer_adopt(Reducer *reducer, Variant *variant, bool made) {
    Error ignored;
    return reducer_replace(reducer, variant,
                           made && case_validate(&variant->c, &ignored) &&
                               case_is_simpler(&variant->c, &reducer->c));
}

Answer reducer_ask_rearranged(Reducer *reducer, Variant *variant, bool made) {
    Error ignored;
    made = made && case_validate(&variant->c, &ignored);
    Answer answer = made ? reducer_ask(reducer, &variant->c) : ANSWER_UNKNOWN;
    int tries = made && case_count(&variant->c) > 0 && !reducer->profile->without_values
                    ? KEY_REARRANGEMENTS
                    : 0;
    for (int nth = 1; nth < tries && answer == ANSWER_PASSES; nth++) {
        Variant rearranged = variant_of(&variant->c);
        if (variant_rearrange_keys(&rearranged, nth) &&
            reducer_ask(reducer, &rearranged.c) == ANSWER_FAILS)
            answer = ANSWER_FAILS;
        variant_free(&rearranged);
    }
    variant_free(variant);
    return answer;
}

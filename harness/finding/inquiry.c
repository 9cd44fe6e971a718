#include "harness/finding/inquiry.h"

#include "harness/case/input.h"

#include <math.h>

static const double SHRINKING_SHARE = 0.6;
/* What a small case is allowed while a hang is being shrunk. With any other failure it has a share
 * of the inquiry's time, so that one variant that hangs does not take it all. */
static const double QUICK_TIMEOUT = 0.05, TIMEOUT_SHARE = 0.1;

Inquiry *inquiry_open(Prober *prober, const Ledger *ledger, Bytes input, const Verdict *verdict) {
    Inquiry *inquiry = allocate(1, sizeof *inquiry);
    inquiry->prober = prober;
    inquiry->attempts = 1;
    inquiry->input = bytes_copy(input.data, input.size);
    inquiry->c = input_case(inquiry->input);
    inquiry->verdict = *verdict;
    inquiry->wary = !strcmp(verdict->where, IN_ALLOCATOR);
    const Finding *other;
    for (size_t at = 0; ledger && (other = ledger_next(ledger, prober->file->name, &at));) {
        /* A replay has not tried the kept findings. Shrinking into one would excuse a new bug. */
        bool untried = other->kept && !other->recheck && !other->fixed_in[0];
        if (!(other->seen || untried) || other->repeats == 0)
            continue;
        /* Inside another bug's trigger, only the signature tells the two apart. */
        if (finding_covers(other, &inquiry->c))
            inquiry->strict |= other->seen || other->kept;
        else if (inquiry->other_count < (int)COUNT_OF(inquiry->others))
            inquiry->others[inquiry->other_count++] = other;
    }
    return inquiry;
}

void inquiry_close(Inquiry *inquiry) {
    bytes_free(&inquiry->input);
    free(inquiry);
}

static double quick_timeout(const Inquiry *inquiry) {
    return QUICK_TIMEOUT * patience_with(&inquiry->prober->profile);
}

bool inquiry_conduct(Inquiry *inquiry, double seconds, Trigger *trigger, Signatures *signatures) {
    Prober *prober = inquiry->prober;
    double start = now(), timeout = prober->timeout;
    double quick = quick_timeout(inquiry);
    double most =
        inquiry->verdict.kind == KIND_HANG ? quick : fmax(seconds * TIMEOUT_SHARE, quick * 10);
    prober->timeout = fmin(timeout, most);
    prober->deadline = start + seconds + prober->timeout;
    inquiry->deadline = start + seconds * SHRINKING_SHARE;
    shrink(inquiry);
    inquiry->deadline = start + seconds;
    bool explained = explain(inquiry, trigger, signatures);
    prober->timeout = timeout;
    prober->deadline = INFINITY;
    return explained;
}

bool inquiry_out_of_time(const Inquiry *inquiry) {
    return now() > inquiry->deadline || stop_requested();
}

/* One slip breaks different rules in different calls, and a wild access that faults in a large
 * case only spoils the result of a small one. */
static bool fails_alike(const Inquiry *inquiry, const Verdict *verdict) {
    const Verdict *first = &inquiry->verdict;
    Signature signature = signature_of(first);
    if (inquiry->strict || first->kind == KIND_DIVERGENCE)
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

static bool is_another_bug(const Inquiry *inquiry, const Case *c) {
    for (int i = 0; i < inquiry->other_count; i++)
        if (finding_covers(inquiry->others[i], c))
            return true;
    return false;
}

static Answer run_variant(Inquiry *inquiry, const Case *c) {
    Probe probe;
    for (int attempt = 0; attempt < inquiry->attempts; attempt++) {
        prober_run(inquiry->prober, c, &probe);
        if (verdict_failed(&probe.verdict) && fails_alike(inquiry, &probe.verdict)) {
            inquiry->latest = probe.verdict;
            inquiry->latest_line = probe.evidence.count ? probe.evidence.line : (Line){0};
            return ANSWER_FAILS;
        }
        /* Where one variant hangs, more will. */
        if (probe.verdict.kind == KIND_HANG &&
            inquiry->prober->timeout / 2 > quick_timeout(inquiry))
            inquiry->prober->timeout /= 2;
        if (probe.verdict.kind != KIND_PASS || inquiry_out_of_time(inquiry))
            return ANSWER_UNKNOWN;
    }
    return ANSWER_PASSES;
}

Answer inquiry_ask(Inquiry *inquiry, const Case *c) {
    Error ignored;
    if (inquiry_out_of_time(inquiry) || !case_validate(c, &ignored) ||
        !profile_accepts(&inquiry->prober->profile, c, case_features(c)) ||
        case_cost(c) > case_cost(&inquiry->c) * 4 + (1 << 19) || is_another_bug(inquiry, c))
        return ANSWER_UNKNOWN;
    Bytes input = input_of(c);
    uint64_t hash = input_hash(input), *passed = &inquiry->passed[hash % COUNT_OF(inquiry->passed)];
    bytes_free(&input);
    Answer answer = *passed == hash ? ANSWER_PASSES : run_variant(inquiry, c);
    if (answer == ANSWER_FAILS && inquiry->wary) {
        prober_refresh(inquiry->prober);
        answer = run_variant(inquiry, c);
    }
    if (answer == ANSWER_PASSES)
        *passed = hash;
    return answer;
}

bool inquiry_adopt(Inquiry *inquiry, Variant *variant, bool made) {
    Error ignored;
    Bytes input = made && case_validate(&variant->c, &ignored) ? input_of(&variant->c) : (Bytes){0};
    bool adopted = input.data && input_hash(input) != input_hash(inquiry->input) &&
                   inquiry_ask(inquiry, &variant->c) == ANSWER_FAILS;
    variant_free(variant);
    bytes_free(adopted ? &inquiry->input : &input);
    if (adopted) {
        inquiry->input = input;
        inquiry->c = input_case(input);
        inquiry->verdict = inquiry->latest;
    }
    return adopted;
}

Answer inquiry_ask_twisted(Inquiry *inquiry, Variant *variant, bool made) {
    Error ignored;
    made = made && case_validate(&variant->c, &ignored);
    Answer answer = made ? inquiry_ask(inquiry, &variant->c) : ANSWER_UNKNOWN;
    int twists =
        made && case_count(&variant->c) > 0 && !inquiry->prober->profile.dry ? KEY_TWISTS : 0;
    for (int nth = 1; nth < twists && answer == ANSWER_PASSES; nth++) {
        Variant twisted = variant_of(&variant->c);
        if (variant_twist_keys(&twisted, nth) && inquiry_ask(inquiry, &twisted.c) == ANSWER_FAILS)
            answer = ANSWER_FAILS;
        variant_free(&twisted);
    }
    variant_free(variant);
    return answer;
}

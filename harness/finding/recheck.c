#include "harness/finding/recheck.h"

#include "harness/base/process.h"
#include "harness/case/input.h"
#include "harness/case/layout.h"
#include "harness/finding/causes.h"
#include "harness/finding/known.h"
#include "harness/finding/nearby.h"
#include "harness/reduce/reducer.h"

#include <math.h>

enum { STEADY_TRIES = 10, SAMPLE_CASES = 1000 };
static const double SAMPLE_SECONDS = 0.5;
/* For a flaky finding that has just passed, once fuzzing has met what looks like it. */
static const double INSIST_SECONDS = 10;

static bool wants_another_try(Rate rate, const Verdict *verdict) {
    int wanted = verdict->kind == KIND_HANG ? 1 : verdict->fatal ? 3 : STEADY_TRIES;
    int most = rate.failures ? 10000 : 1000;
    bool rare = rate.failures < rate.tries && rate.failures < RATE_FAILURES && rate.tries < most;
    return rate.tries < wanted || rare;
}

Rate count_repeats(Triage *triage, Bytes input, Trial *trial) {
    const Verdict first = trial->verdict;
    Rate rate = {0};
    runner_refresh(triage->runner);
    for (double limit = 0; !stop_requested();) {
        Trial latest;
        bool failed = triage_try(triage, input, &latest);
        if (latest.verdict.kind == KIND_UNSUPPORTED || triage->broken)
            break;
        /* The first try also starts the executor, which may take all the time that there is. */
        if (rate.tries++ == 0)
            limit = now() + RETRY_SECONDS;
        rate.failures += failed;
        if (failed && latest.verdict.kind == first.kind)
            *trial = latest;
        if (now() >= limit || !wants_another_try(rate, &first))
            break;
    }
    return rate;
}

Rate sample_trigger(Triage *triage, const Finding *finding) {
    Runner *runner = triage->runner;
    Walk walk = walk_from(finding, &runner->profile, &finding->triggers[0]);
    Rate rate = {0};
    double limit = now() + SAMPLE_SECONDS;
    runner->deadline = limit + SAMPLE_SECONDS;
    for (Case c;
         rate.tries < SAMPLE_CASES && now() < limit && !stop_requested() && walk_next(&walk, &c);) {
        Trial trial;
        triage_run(triage, &c, &trial);
        bool failed = finding_has_shown(finding, &trial.verdict);
        rate.tries += failed || trial.verdict.kind == KIND_PASS;
        rate.failures += failed;
        walk_advance(&walk);
    }
    walk_free(&walk);
    runner->deadline = INFINITY;
    return rate;
}

/* A pass may be luck, and most of all for a flaky finding or a target that compiles. */
static void try_own_input(Triage *triage, const Finding *finding, double seconds, Trial *trial) {
    const Profile *profile = &triage->runner->profile;
    bool flaky = finding_is_flaky(finding);
    bool expected = !finding->fixed_in[0] && !strcmp(finding->library, profile->library);
    int recompiles = profile->compiles && expected && !finding->recheck ? RECOMPILES : 0;
    double limit = 0;
    for (int tries = 1;
         !triage_try(triage, finding->inputs.items[0], trial) && trial->verdict.kind == KIND_PASS;
         tries++) {
        limit = limit ? limit : now() + (flaky ? seconds : SAMPLE_SECONDS / 5);
        if (now() < limit && (flaky || tries < STEADY_TRIES))
            continue;
        if (recompiles-- == 0)
            return;
        runner_refresh(triage->runner);
    }
}

static bool fails_as_before(const Finding *finding, const Verdict *verdict) {
    Kind kind = verdict->kind;
    /* These name a function or a kernel, which may have been renamed or inlined since. */
    bool placed = kind != KIND_MISMATCH && kind != KIND_DIVERGENCE && kind != KIND_EXCEPTION;
    return (placed && kind == finding_signature(finding)->kind) ||
           (finding->kept ? finding_has_shown : finding_resembles)(finding, verdict);
}

static bool could_be_higher(Rate rate) {
    return rate_is_higher((Rate){SAMPLE_CASES, SAMPLE_CASES}, rate);
}

static bool has_got_worse(Triage *triage, Finding *known, Trial *trial) {
    Rate own = {known->tries, known->repeats};
    if (known->group)
        return false;
    if (could_be_higher(own)) {
        /* Ten failures in ten tries are enough for a steady finding, but too few to compare. */
        Rate now_own = count_repeats(triage, known->inputs.items[0], trial);
        Trial again;
        for (double limit = now() + RETRY_SECONDS;
             now_own.failures < COMPARED_FAILURES && now() < limit && !stop_requested();
             now_own.tries++)
            now_own.failures += triage_try(triage, known->inputs.items[0], &again);
        known->worse = (Worsening){own, now_own};
    }
    if (!rate_is_higher(known->worse.later, known->worse.earlier) && could_be_higher(known->nearby))
        known->worse = (Worsening){known->nearby, sample_trigger(triage, known)};
    return rate_is_higher(known->worse.later, known->worse.earlier);
}

void recheck(Triage *triage, Finding *finding, double seconds, Trial *trial) {
    Runner *runner = triage->runner;
    trial->verdict = (Verdict){.kind = KIND_UNSUPPORTED};
    finding->predates_fix = known_predates_fix(finding, runner->profile.library, triage->is_source);
    if (finding_tool(finding) == TOOL_MARKS && !runner->file->reached_fd)
        return;
    if (finding->group && !runner->profile.fails_only_alone)
        runner_run_group(runner, &finding->inputs, seconds, trial);
    else
        try_own_input(triage, finding, seconds, trial);
    triage_note_broken(triage, trial);

    const Verdict *verdict = &trial->verdict;
    if (verdict_failed(verdict) && fails_as_before(finding, verdict)) {
        signatures_add(&finding->signatures, signature_of(verdict));
        /* The wrong values are this build's. A target's own words stay, with their paths as saved.
         */
        if (!finding->group && verdict->rule && verdict->rule != RULE_REFUSAL &&
            verdict->rule == finding_signature(finding)->rule)
            finding_quote(finding, verdict, &trial->evidence);
        bool known = finding_status(finding) == STATUS_KNOWN;
        if (finding->recheck != RECHECK_FAILS && finding->recheck != RECHECK_WORSE)
            finding->recheck =
                known && has_got_worse(triage, finding, trial) ? RECHECK_WORSE : RECHECK_FAILS;
    } else if ((verdict->kind == KIND_PASS || verdict_failed(verdict)) && !finding->seen &&
               finding->without_values == runner->profile.without_values) {
        finding->recheck = verdict_failed(verdict) ? RECHECK_DIFFERS : RECHECK_PASSES;
    } else if (verdict->kind == KIND_UNSUPPORTED && !finding->recheck && !stop_requested()) {
        finding->recheck = RECHECK_UNSUPPORTED;
    }
}

Finding *find_excuse(Triage *triage, const Case *c, const Verdict *verdict) {
    Finding *known;
    for (size_t at = 0;
         (known = finding_set_next(triage->findings, triage->runner->file->name, &at));) {
        if (!known_describes(known, c, verdict))
            continue;
        bool lucky = known->recheck == RECHECK_PASSES && finding_is_flaky(known);
        if ((!known->recheck || lucky) && !known->retried_fully) {
            known->retried_fully = true;
            recheck(triage, known, INSIST_SECONDS, &(Trial){0});
        }
        if (known_excuses(known, c, verdict))
            return known;
    }
    return NULL;
}

Bytes failure_below_trigger(Triage *triage, const Finding *known, Trial *trial) {
    Case own = input_case(known->inputs.items[0]);
    int dim = case_largest_dim(&own, 0);
    if (known->group || !known->explained || trigger_size(&known->triggers[0]) <= LARGE_SIZE ||
        dim < 0 || case_is_huge(&own) || finding_signature(known)->kind == KIND_HANG)
        return (Bytes){0};
    Variant variant = variant_of(&own);
    Error ignored;
    Bytes input = {0};
    if (variant_resize(&variant, dim, own.shape[dim] - 1) && case_validate(&variant.c, &ignored) &&
        !finding_covers(known, &variant.c))
        input = input_of(&variant.c);
    variant_free(&variant);
    double limit = now() + RETRY_SECONDS;
    for (int left = finding_attempts(known); input.size && left > 0 && now() < limit; left--)
        if (triage_try(triage, input, trial))
            return input;
    bytes_free(&input);
    return input;
}

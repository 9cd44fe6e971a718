#include "harness/finding/investigate.h"

#include "harness/case/input.h"
#include "harness/finding/recheck.h"
#include "harness/reduce/reducer.h"
#include "harness/reduce/words.h"

static void record_repeats(Triage *triage, Bytes input, Finding *finding, Trial *trial) {
    Rate rate = count_repeats(triage, input, trial);
    finding->tries = rate.tries;
    finding->repeats = rate.failures;
}

static void count_recompiled(Triage *triage, Finding *finding) {
    for (int i = 0; i < RECOMPILES && !finding_is_flaky(finding); i++) {
        if (triage_seconds_left(triage, 1) <= 0 || stop_requested())
            return;
        Trial trial;
        runner_refresh(triage->runner);
        bool failed = triage_try(triage, finding->inputs.items[0], &trial);
        finding->tries += failed || trial.verdict.kind == KIND_PASS;
        finding->repeats += failed;
    }
}

typedef struct Investigation {
    Triage *triage;
    Bytes input;
    Finding *finding;
    Trial *trial;
    double seconds; /* that are left of its own */
    Signatures met;
} Investigation;

/* True if the shrunk case fails on a fresh executor too, and so has become the finding's. */
static bool reduce_failure(Investigation *work, bool needs_fresh) {
    Triage *triage = work->triage;
    Finding *finding = work->finding;
    TargetOracle oracle = {.runner = triage->runner, .filter = triage->filter};
    Reducer *reducer =
        target_reducer(&oracle, triage->findings, work->input, &work->trial->verdict);
    reducer->needs_fresh |= needs_fresh;
    reducer->attempts = finding_attempts(finding);
    work->met = (Signatures){0};
    double start = now();
    finding->explained = target_reduce(reducer, triage_seconds_left(triage, work->seconds),
                                       &finding->triggers[0], &work->met);
    finding->needs_pattern = finding->explained && !STRESSES[reducer->c.stress].exposes_races &&
                             needs_pattern(reducer, &finding->triggers[0]);
    work->seconds -= now() - start;
    Trial small = {.verdict = reducer->verdict};
    record_repeats(triage, reducer->input, finding, &small);
    bool holds = finding->repeats > 0;
    if (holds) {
        *work->trial = small;
        Case shrunk = reducer->c;
        shrunk.delay_seed = small.delay_seed;
        bytes_list_add(&finding->inputs, input_of(&shrunk));
    }
    reducer_close(reducer);
    return holds;
}

/* An earlier variant may have left the executor in a state in which any case fails. */
static bool reduce_warily(Investigation *work) {
    if (triage_seconds_left(work->triage, work->seconds) <= 0 ||
        work->trial->verdict.kind == KIND_HANG)
        return false;
    record_repeats(work->triage, work->input, work->finding, work->trial);
    return work->finding->repeats > 0 && reduce_failure(work, true);
}

/* A reducer with no time gives a trigger for its case alone. */
static void keep_unshrunk(Investigation *work) {
    Finding *finding = work->finding;
    TargetOracle oracle = {.runner = work->triage->runner};
    Reducer *reducer = target_reducer(&oracle, NULL, work->input, &work->trial->verdict);
    work->met = (Signatures){0};
    finding->explained = explain(reducer, &finding->triggers[0], &work->met);
    reducer_close(reducer);
    record_repeats(work->triage, work->input, finding, work->trial);
    bytes_list_add(&finding->inputs, bytes_copy(work->input.data, work->input.size));
}

static void put_into_words(Finding *finding, const Case *c, const Profile *profile) {
    bool race = STRESSES[c->stress].exposes_races;
    if (race)
        SET_TEXT(finding->race, "the result depends on timing");
    if (!finding->explained && !race && finding->repeats && finding->repeats < finding->tries)
        SET_TEXT(finding->words,
                 "is flaky, and triage ran out of time before it could tell what it needs");
    else
        (race                 ? race_words
         : finding->explained ? trigger_words
                              : unfinished_words)(&finding->triggers[0], profile, finding->words,
                                                  sizeof finding->words);
    size_t used = strlen(finding->words);
    if (finding->needs_pattern)
        snprintf(finding->words + used, sizeof finding->words - used,
                 "; only with some orders of keys");
}

void investigate(Triage *triage, Bytes input, Finding *finding, Trial *trial) {
    Runner *runner = triage->runner;
    Case c = input_case(input);
    bool huge = case_is_expensive(&c, &runner->profile);
    Investigation work = {triage, input, finding, trial,
                          .seconds = TRIAGE_SECONDS * (huge ? 10 : 1)};
    finding->trigger_count = 1;
    /* Only a failure that costs nothing to repeat is tried again first. */
    if (!trial->verdict.fatal)
        record_repeats(triage, input, finding, trial);
    if (!reduce_failure(&work, false) && !reduce_warily(&work))
        keep_unshrunk(&work);
    if (runner->profile.compiles && !trial->verdict.fatal && !huge)
        count_recompiled(triage, finding);

    c = input_case(finding->inputs.items[0]);
    if (trial->verdict.kind == KIND_CUDA_ERROR && !trial->verdict.where[0])
        runner_locate(runner, &c, &trial->verdict);
    signatures_add(&finding->signatures, signature_of(&trial->verdict));
    for (int i = 0; i < work.met.count; i++)
        signatures_add(&finding->signatures, work.met.items[i]);
    /* The sizes at which such a bug stops are those at which the keys that were tried stop. */
    bool by_keys = finding->needs_pattern || finding->triggers[0].values[PROPERTY_CLOSE_KEYS];
    for (Measure measure = MEASURE_LENGTH; measure < MEASURE_COUNT && by_keys; measure++)
        finding->triggers[0].ranges[measure] =
            (Range){.least = finding->triggers[0].ranges[measure].least};
    trigger_widen(&finding->triggers[0], &c);
    put_into_words(finding, &c, &runner->profile);
}

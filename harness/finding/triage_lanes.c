/* Finds the case behind a failure among the lanes: alone, repeated, under a stress, or as a group.
 */
#include "harness/base/process.h"
#include "harness/case/input.h"
#include "harness/finding/race_candidates.h"
#include "harness/finding/recheck.h"

/* For repeating a failure among the lanes with all its calls at once. */
static const double GROUP_SECONDS = 3;

static Finding *triage_group(Triage *triage, const BytesList *inputs, const Trial *failure) {
    Trial trial = *failure, replayed = {.verdict.kind = KIND_PASS};
    if (inputs->count > 1)
        runner_run_group(triage->runner, inputs, GROUP_SECONDS, &replayed);
    triage_note_broken(triage, &replayed);
    bool repeated = verdict_failed(&replayed.verdict);
    triage->unjudged += !repeated && stop_requested();
    if (triage->broken || (!repeated && stop_requested()))
        return NULL;
    if (repeated)
        trial = replayed;
    trial.evidence.count = 0;
    Finding *finding = triage_new_finding(triage);
    finding->group = finding->explained = true;
    finding->tries = 1;
    finding->repeats = repeated;
    signatures_add(&finding->signatures, signature_of(&trial.verdict));
    signatures_add(&finding->signatures, signature_of(&failure->verdict));
    for (size_t i = 0; i < inputs->count; i++)
        bytes_list_add(&finding->inputs, bytes_copy(inputs->items[i].data, inputs->items[i].size));
    SET_TEXT(finding->words,
             repeated ? "needs several calls at once: none of the %zu that were running fails alone"
                      : "did not happen again when its %zu calls were rerun, alone or together",
             inputs->count);
    return triage_file(triage, finding, &trial);
}

static Finding *triage_alone(Triage *triage, Bytes input) {
    Trial trial;
    triage->runner->brief = true;
    bool failed = triage_try(triage, input, &trial);
    triage->runner->brief = false;
    Finding *finding = failed ? triage_failure(triage, input, &trial) : NULL;
    if (finding)
        triage_note_repeat(triage, finding);
    return finding;
}

static Finding *triage_first(Triage *triage, const Bytes *inputs, size_t count) {
    Finding *finding = NULL;
    for (size_t i = 0; i < count && !finding && !triage->broken; i++)
        finding = triage_alone(triage, inputs[i]);
    return finding;
}

static Finding *triage_repeatedly(Triage *triage, const Bytes *inputs, size_t count) {
    Finding *finding = NULL;
    double limit = now() + RETRY_SECONDS;
    while (!finding && count && now() < limit && !triage->broken && !stop_requested())
        finding = triage_first(triage, inputs, count);
    return finding;
}

/* A race that took the load of all the lanes to show may show with one call under a stress. */
static Finding *triage_as_race(Triage *triage, const Bytes *inputs, size_t count) {
    uint32_t stresses = stresses_that_expose_races(profile_stresses(&triage->runner->profile));
    if (!stresses)
        return NULL;
    BytesList candidates = race_candidates(inputs, count), stressed = {0};
    for (size_t i = 0; i < candidates.count && !triage->broken; i++) {
        /* One that fails with no stress has some other bug, which must not excuse this failure. */
        Trial trial;
        if (triage_try(triage, candidates.items[i], &trial))
            continue;
        Case c = input_case(candidates.items[i]);
        for (c.stress = 0; c.stress < STRESS_COUNT; c.stress++)
            if (stresses & BIT(c.stress))
                bytes_list_add(&stressed, input_of(&c));
    }
    Finding *finding = triage_repeatedly(triage, stressed.items, stressed.count);
    bytes_list_free(&candidates);
    bytes_list_free(&stressed);
    return finding;
}

/* One that this run has reproduced, and that the input would fail with. */
static Finding *expected_of(Triage *triage, Bytes input, const Verdict *verdict) {
    Case c = input_case(input);
    Finding *finding = triage_match(triage, &c, verdict);
    return finding && (finding->seen || finding->kept) ? finding : NULL;
}

/* A known finding in one lane says nothing of the others, so each of those is run alone. */
static Finding *triage_suspects(Triage *triage, const Bytes *inputs, size_t count,
                                const Verdict *verdict) {
    for (size_t i = 0; i < count; i++) {
        Finding *expected = expected_of(triage, inputs[i], verdict);
        if (expected && finding_fails(expected, triage->strict))
            return triage_note_seen(triage, expected);
    }
    Finding *first = NULL;
    bool fresh = false;
    for (size_t i = 0; i < count && !triage->broken; i++) {
        Finding *finding = expected_of(triage, inputs[i], verdict);
        if (finding) {
            triage_note_seen(triage, finding);
        } else {
            if (!fresh)
                runner_refresh(triage->runner);
            fresh = true;
            finding = triage_alone(triage, inputs[i]);
        }
        if (finding && finding_fails(finding, triage->strict))
            return finding;
        first = first ? first : finding;
    }
    return first;
}

Finding *triage_lanes(Triage *triage, const BytesList *inputs, size_t suspects,
                      const Trial *failure) {
    const Verdict *verdict = &failure->verdict;
    double warm_up = triage->runner->warm_up;
    Finding *finding = triage_suspects(triage, inputs->items, suspects, verdict);
    bool was_warming_up = verdict->kind == KIND_HANG && triage->runner->warm_up > warm_up;
    if (!finding && (failure->cut_short || failure->killed || was_warming_up)) {
        triage->unjudged += stop_requested() ? suspects : 0;
        return NULL;
    }
    if (!finding && !suspects)
        runner_refresh(triage->runner);
    finding = finding ? finding
                      : triage_first(triage, inputs->items + suspects, inputs->count - suspects);
    if (finding || triage->runner->profile.fails_only_alone)
        return finding;
    if ((finding = find_excuse(triage, NULL, verdict)) ||
        (finding = finding_set_cause(triage->findings, triage->runner->file->name, verdict))) {
        /* A busy machine can hold up a call any number of times. */
        if (verdict->kind != KIND_HANG && !failure->only_marked)
            triage_note_repeat(triage, finding);
        return triage_note_seen(triage, finding);
    }
    finding = triage_repeatedly(triage, inputs->items, suspects);
    finding = finding ? finding : triage_as_race(triage, inputs->items, suspects);
    return finding ? finding : triage_group(triage, inputs, failure);
}

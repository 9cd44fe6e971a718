#include "harness/finding/investigate.h"

#include "harness/case/input.h"
#include "harness/finding/inquiry.h"
#include "harness/finding/recheck.h"
#include "harness/finding/words.h"

static void record_repeats(Triage *triage, Bytes input, Finding *finding, Probe *probe) {
    Rate rate = count_repeats(triage, input, probe);
    finding->tries = rate.tries;
    finding->repeats = rate.failures;
}

static void count_recompiled(Triage *triage, Finding *finding) {
    for (int i = 0; i < RECOMPILES && !finding_is_flaky(finding); i++) {
        if (triage_seconds_left(triage, 1) <= 0 || stop_requested())
            return;
        Probe probe;
        prober_refresh(triage->prober);
        bool failed = triage_try(triage, finding->inputs.items[0], &probe);
        finding->tries += failed || probe.verdict.kind == KIND_PASS;
        finding->repeats += failed;
    }
}

typedef struct Investigation {
    Triage *triage;
    Bytes input;
    Finding *finding;
    Probe *probe;
    double seconds; /* that are left of its own */
    Signatures met;
} Investigation;

/* True if the shrunk case fails on a fresh executor too, and so has become the finding's. */
static bool inquire(Investigation *work, bool wary) {
    Triage *triage = work->triage;
    Finding *finding = work->finding;
    Inquiry *inquiry =
        inquiry_open(triage->prober, triage->ledger, work->input, &work->probe->verdict);
    inquiry->wary |= wary;
    inquiry->attempts = finding_attempts(finding);
    work->met = (Signatures){0};
    double start = now();
    finding->explained = inquiry_conduct(inquiry, triage_seconds_left(triage, work->seconds),
                                         &finding->triggers[0], &work->met);
    finding->needs_pattern = finding->explained && needs_pattern(inquiry, &finding->triggers[0]);
    work->seconds -= now() - start;
    Probe small = {.verdict = inquiry->verdict};
    record_repeats(triage, inquiry->input, finding, &small);
    bool holds = finding->repeats > 0;
    if (holds) {
        *work->probe = small;
        bytes_list_add(&finding->inputs, bytes_copy(inquiry->input.data, inquiry->input.size));
    }
    inquiry_close(inquiry);
    return holds;
}

/* An earlier variant may have left the executor in a state in which any case fails. */
static bool inquire_warily(Investigation *work) {
    if (triage_seconds_left(work->triage, work->seconds) <= 0 ||
        work->probe->verdict.kind == KIND_HANG)
        return false;
    record_repeats(work->triage, work->input, work->finding, work->probe);
    return work->finding->repeats > 0 && inquire(work, true);
}

/* An inquiry with no time gives a trigger for its case alone. */
static void keep_unshrunk(Investigation *work) {
    Finding *finding = work->finding;
    Inquiry *inquiry = inquiry_open(work->triage->prober, NULL, work->input, &work->probe->verdict);
    work->met = (Signatures){0};
    finding->explained = explain(inquiry, &finding->triggers[0], &work->met);
    inquiry_close(inquiry);
    record_repeats(work->triage, work->input, finding, work->probe);
    bytes_list_add(&finding->inputs, bytes_copy(work->input.data, work->input.size));
}

void investigate(Triage *triage, Bytes input, Finding *finding, Probe *probe) {
    Prober *prober = triage->prober;
    Case c = input_case(input);
    bool huge = case_is_huge(&c) && !prober->profile.dry;
    Investigation work = {triage, input, finding, probe,
                          .seconds = TRIAGE_SECONDS * (huge ? 10 : 1)};
    finding->trigger_count = 1;
    /* Only a failure that costs nothing to repeat is tried again first. */
    if (!probe->verdict.fatal)
        record_repeats(triage, input, finding, probe);
    if (!inquire(&work, false) && !inquire_warily(&work))
        keep_unshrunk(&work);
    if (prober->profile.compiles && !probe->verdict.fatal && !huge)
        count_recompiled(triage, finding);

    c = input_case(finding->inputs.items[0]);
    if (probe->verdict.kind == KIND_CUDA_ERROR && !probe->verdict.where[0])
        prober_locate(prober, &c, &probe->verdict);
    signatures_add(&finding->signatures, signature_of(&probe->verdict));
    for (int i = 0; i < work.met.count; i++)
        signatures_add(&finding->signatures, work.met.items[i]);
    /* The sizes at which such a bug stops are those at which the keys that were tried stop. */
    for (Measure measure = MEASURE_LENGTH; measure < MEASURE_COUNT && finding->needs_pattern;
         measure++)
        finding->triggers[0].ranges[measure] =
            (Range){.least = finding->triggers[0].ranges[measure].least};
    trigger_widen(&finding->triggers[0], &c);
    (finding->explained ? trigger_words : unfinished_words)(&finding->triggers[0], &prober->profile,
                                                            finding->words, sizeof finding->words);
    size_t used = strlen(finding->words);
    if (finding->needs_pattern)
        snprintf(finding->words + used, sizeof finding->words - used,
                 "; only with some orders of keys");
}

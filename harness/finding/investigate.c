#include "harness/finding/investigate.h"

#include "harness/case/input.h"
#include "harness/finding/inquiry.h"
#include "harness/finding/words.h"

/* For one failure, and ten times as long for a huge one. */
static const double TRIAGE_SECONDS = 40;

static bool wants_another_try(const Finding *finding, const Verdict *verdict) {
    int wanted = verdict->kind == KIND_HANG ? 1 : verdict->fatal ? 3 : 10;
    bool rare = finding->repeats < finding->tries && finding->repeats < 5 && finding->tries < 1000;
    return finding->tries < wanted || rare;
}

/* Counts how often the input fails, starting on a fresh executor. `probe` keeps a failure. */
static void count_repeats(Triage *triage, Bytes input, Finding *finding, Probe *probe) {
    const Verdict first = probe->verdict;
    prober_refresh(triage->prober);
    finding->tries = finding->repeats = 0;
    for (double limit = 0; !stop_requested();) {
        Probe latest;
        bool failed = triage_try(triage, input, &latest);
        if (latest.verdict.kind == KIND_UNSUPPORTED || triage->broken)
            return;
        /* The first try also starts the executor, which may take all the time that there is. */
        if (finding->tries++ == 0)
            limit = now() + triage_seconds_left(triage, RETRY_SECONDS);
        finding->repeats += failed;
        if (failed && latest.verdict.kind == first.kind)
            *probe = latest;
        if (now() >= limit || !wants_another_try(finding, &first))
            return;
    }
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
    if (finding_is_flaky(finding))
        inquiry->attempts = (int)min_of(finding->tries * 4 / max_of(finding->repeats, 1), 200);
    work->met = (Signatures){0};
    double start = now();
    finding->explained = inquiry_conduct(inquiry, triage_seconds_left(triage, work->seconds),
                                         &finding->triggers[0], &work->met);
    work->seconds -= now() - start;
    Probe small = {.verdict = inquiry->verdict};
    count_repeats(triage, inquiry->input, finding, &small);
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
    if (triage_seconds_left(work->triage, work->seconds) <= 0)
        return false;
    count_repeats(work->triage, work->input, work->finding, work->probe);
    return work->finding->repeats > 0 && inquire(work, true);
}

/* An inquiry with no time gives a trigger for its case alone. */
static void keep_unshrunk(Investigation *work) {
    Finding *finding = work->finding;
    Inquiry *inquiry = inquiry_open(work->triage->prober, NULL, work->input, &work->probe->verdict);
    work->met = (Signatures){0};
    finding->explained = explain(inquiry, &finding->triggers[0], &work->met);
    inquiry_close(inquiry);
    count_repeats(work->triage, work->input, finding, work->probe);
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
        count_repeats(triage, input, finding, probe);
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
    trigger_widen(&finding->triggers[0], &c);
    (finding->explained ? trigger_words : unfinished_words)(&finding->triggers[0], &prober->profile,
                                                            finding->words, sizeof finding->words);
}

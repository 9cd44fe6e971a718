#include "harness/finding/triage.h"

#include "harness/case/input.h"
#include "harness/finding/inquiry.h"
#include "harness/finding/investigate.h"
#include "harness/finding/kinship.h"
#include "harness/finding/racers.h"

#include <inttypes.h>
#include <math.h>
#include <xxhash.h>

/* For repeating a failure among the lanes with all its calls at once. */
static const double GROUP_SECONDS = 3;

static const char *target_of(const Triage *triage) {
    return triage->prober->file->name;
}

double triage_seconds_left(const Triage *triage, double wanted) {
    return fmax(fmin(wanted, triage->deadline - now()), 0);
}

static void note_broken(Triage *triage, const Probe *probe) {
    if (probe->verdict.kind == KIND_BROKEN && !triage->broken) {
        triage->broken = true;
        error_set(&triage->error, "%s", probe->verdict.detail);
    }
}

bool triage_try(Triage *triage, Bytes input, Probe *probe) {
    Case c = input_case(input);
    prober_run(triage->prober, &c, probe);
    note_broken(triage, probe);
    return verdict_failed(&probe->verdict);
}

static Finding *note_seen(Triage *triage, Finding *finding) {
    finding->hits++;
    finding->gone = false;
    if (!finding->seen) {
        finding->seen = true;
        finding->first_seen = triage->failed_at - triage->started;
        finding->first_seen_cases = triage->cases;
        triage->desk.announce(triage->desk.owner, finding, &triage->prober->profile);
    }
    return finding;
}

static void save(Triage *triage, Finding *finding, const Dossier *dossier) {
    if (!triage->broken)
        triage->broken = !triage->desk.save(triage->desk.owner, finding, dossier, &triage->error);
}

/* A failure that had not been seen twice now has been. */
static void note_repeat(Triage *triage, Finding *finding) {
    if (finding->repeats > 0)
        return;
    finding->repeats++;
    finding->tries++;
    if (finding->group)
        SET_TEXT(finding->words,
                 "is rare: it came again, but no one of the %zu calls in flight fails alone",
                 finding->inputs.count);
    save(triage, finding, NULL);
}

static Finding *new_finding(const Triage *triage) {
    Finding *finding = allocate(1, sizeof *finding);
    SET_TEXT(finding->target, "%s", target_of(triage));
    SET_TEXT(finding->library, "%s", triage->prober->profile.library);
    finding->dry = triage->prober->profile.dry;
    return finding;
}

static Finding *file_finding(Triage *triage, Finding *finding, const Probe *probe) {
    Prober *prober = triage->prober;
    Bytes input = finding->inputs.items[0];
    uint64_t hash = XXH3_64bits_withSeed(finding->target, strlen(finding->target),
                                         input_hash(input) +
                                             symptom_of(probe->verdict.kind, probe->verdict.rule));
    hash ^= prober->tool ? mix(prober->tool) : 0;
    SET_TEXT(finding->id, "%010" PRIx64, hash >> 24);
    SET_TEXT(finding->detail, "%s", probe->verdict.detail);
    finding->fatal = probe->verdict.fatal;
    size_t count = triage->ledger->count;
    finding = ledger_add(triage->ledger, finding);
    if (triage->ledger->count > count) {
        Case c = input_case(finding->inputs.items[0]);
        sortfuzz_spelling spelling;
        bool spelled = prober_spell(prober, &c, &spelling);
        save(triage, finding,
             &(Dossier){prober->file, &prober->profile, prober->device, probe,
                        spelled ? &spelling : NULL});
    }
    return note_seen(triage, finding);
}

static Finding *find_kin(const Triage *triage, const Finding *fresh, const Verdict *verdict) {
    Case shrunk = input_case(fresh->inputs.items[0]);
    Finding *known = ledger_match(triage->ledger, target_of(triage), &shrunk, verdict);
    for (size_t at = 0; !known && at < triage->ledger->count;) {
        Finding *other = ledger_next(triage->ledger, target_of(triage), &at);
        known = other && finding_stands(other) && findings_are_kin(other, fresh, &shrunk) ? other
                                                                                          : NULL;
    }
    return known;
}

static void join(Triage *triage, Finding *known, const Finding *fresh, const Case *c,
                 const Verdict *verdict) {
    Case shrunk = input_case(fresh->inputs.items[0]);
    if (!finding_covers(known, &shrunk))
        finding_add_way(known, fresh);
    if (!finding_covers(known, c))
        finding_add_trigger(known, &fresh->triggers[0], c);
    signatures_add(&known->signatures, signature_of(verdict));
    signatures_add(&known->signatures, *finding_signature(fresh));
    save(triage, known, NULL);
}

/* Whether shrinking may have left the failure's own bug for a shallower one, which this run had not
 * seen, and so did not keep clear of. */
static bool may_have_slipped(const Triage *triage, const Finding *finding, const Finding *fresh,
                             const Case *c) {
    Case shrunk = input_case(fresh->inputs.items[0]);
    return !finding->seen && fresh->explained && !finding_is_flaky(fresh) && !case_is_huge(c) &&
           finding_covers(finding, &shrunk) && !finding_covers(finding, c) &&
           triage_seconds_left(triage, 1) > 0 && !stop_requested();
}

/* NULL if the input should be triaged `again`, clear of the finding that it has led to. */
static Finding *triage_once(Triage *triage, Bytes input, const Probe *first, bool again) {
    Case c = input_case(input);
    Probe probe = *first;
    Finding *fresh = new_finding(triage);
    investigate(triage, input, fresh, &probe);
    Finding *known = find_kin(triage, fresh, &probe.verdict);
    again = again && may_have_slipped(triage, known ? known : fresh, fresh, &c);
    if (known && !again)
        join(triage, known, fresh, &c, &first->verdict);
    Finding *finding = known ? note_seen(triage, known) : file_finding(triage, fresh, &probe);
    if (known)
        finding_free(fresh);
    return again && !triage->broken ? NULL : finding;
}

Finding *triage_failure(Triage *triage, Bytes input, const Probe *first) {
    Case c = input_case(input);
    Finding *finding = ledger_match(triage->ledger, target_of(triage), &c, &first->verdict);
    if (finding)
        return note_seen(triage, finding);
    finding = triage_once(triage, input, first, true);
    return finding ? finding : triage_once(triage, input, first, false);
}

/* Tries until the finding's input fails, for as long as a pass may be luck. */
static void try_again(Triage *triage, const Finding *finding, double limit, Probe *probe) {
    const Profile *profile = &triage->prober->profile;
    bool expected = !finding->fixed_in[0] && !strcmp(finding->library, profile->library);
    int recompiles = profile->compiles && expected && !finding->gone ? RECOMPILES : 0;
    while (!triage_try(triage, finding->inputs.items[0], probe) &&
           probe->verdict.kind == KIND_PASS) {
        if (now() < limit)
            continue;
        if (recompiles-- == 0 || triage_seconds_left(triage, 1) <= 0)
            return;
        prober_refresh(triage->prober);
    }
}

bool triage_recheck(Triage *triage, Finding *finding, Probe *probe) {
    Bytes input = finding->inputs.items[0];
    probe->verdict.kind = KIND_UNSUPPORTED;
    if (finding_tool(finding) == TOOL_MARKS && !triage->prober->file->reached_fd)
        return false;
    triage->failed_at = now();
    double limit =
        now() + triage_seconds_left(triage, finding_is_flaky(finding) ? RETRY_SECONDS : 0);
    if (finding->group && !triage->prober->profile.dry)
        prober_run_group(triage->prober, &finding->inputs, limit - now(), probe);
    else
        try_again(triage, finding, limit, probe);
    note_broken(triage, probe);
    Case c = input_case(input);
    /* A function may have been renamed or inlined since. */
    bool same = verdict_failed(&probe->verdict) &&
                (finding_matches(finding, &c, &probe->verdict) ||
                 (probe->verdict.kind != KIND_MISMATCH &&
                  probe->verdict.kind == finding_signature(finding)->kind));
    if (same) {
        signatures_add(&finding->signatures, signature_of(&probe->verdict));
        note_repeat(triage, finding);
        note_seen(triage, finding);
    } else if ((probe->verdict.kind == KIND_PASS || verdict_failed(&probe->verdict)) &&
               !finding->gone && !finding->seen && finding->dry == triage->prober->profile.dry) {
        finding->gone = true;
        triage->desk.announce(triage->desk.owner, finding, &triage->prober->profile);
    }
    return same;
}

/* An earlier run that was cut short may have left a trigger that is too narrow. */
static void finish_explaining(Triage *triage, Finding *finding, Probe *probe) {
    Finding *fresh = new_finding(triage);
    investigate(triage, finding->inputs.items[0], fresh, probe);
    if (fresh->explained) {
        Case c = input_case(finding->inputs.items[0]);
        finding->explained = true;
        finding->trigger_count = 0;
        finding_add_trigger(finding, &fresh->triggers[0], &c);
        memcpy(finding->words, fresh->words, sizeof finding->words);
        save(triage, finding, NULL);
    }
    finding_free(fresh);
}

void triage_recheck_all(Triage *triage) {
    size_t earlier = triage->ledger->count;
    Finding *finding;
    for (size_t at = 0;
         (finding = ledger_next(triage->ledger, target_of(triage), &at)) && at <= earlier;) {
        Probe probe = {0};
        if (!finding->group && triage_recheck(triage, finding, &probe)) {
            if (!finding->explained)
                finish_explaining(triage, finding, &probe);
        } else if (verdict_failed(&probe.verdict)) {
            triage_failure(triage, finding->inputs.items[0], &probe);
        }
    }
}

static Finding *triage_group(Triage *triage, const BytesList *inputs, const Probe *failure) {
    Probe probe = *failure, replayed = {.verdict.kind = KIND_PASS};
    if (inputs->count > 1)
        prober_run_group(triage->prober, inputs, triage_seconds_left(triage, GROUP_SECONDS),
                         &replayed);
    note_broken(triage, &replayed);
    bool repeated = verdict_failed(&replayed.verdict);
    if (triage->broken || (!repeated && stop_requested()))
        return NULL;
    if (repeated)
        probe = replayed;
    probe.evidence.count = 0;
    Finding *finding = new_finding(triage);
    finding->group = finding->explained = true;
    finding->tries = 1;
    finding->repeats = repeated;
    signatures_add(&finding->signatures, signature_of(&probe.verdict));
    signatures_add(&finding->signatures, signature_of(&failure->verdict));
    for (size_t i = 0; i < inputs->count; i++)
        bytes_list_add(&finding->inputs, bytes_copy(inputs->items[i].data, inputs->items[i].size));
    SET_TEXT(finding->words,
             repeated ? "needs several calls at once: none of the %zu in flight fails alone"
             : now() > triage->prober->deadline
                 ? "was not tried again, since time ran out; %zu were in flight"
                 : "did not happen again, with the %zu in flight alone or together",
             inputs->count);
    return file_finding(triage, finding, &probe);
}

static Finding *triage_first(Triage *triage, const Bytes *inputs, size_t count) {
    Probe probe;
    for (size_t i = 0; i < count && !triage->broken; i++)
        if (triage_try(triage, inputs[i], &probe)) {
            Finding *finding = triage_failure(triage, inputs[i], &probe);
            note_repeat(triage, finding);
            return finding;
        }
    return NULL;
}

static Finding *triage_repeatedly(Triage *triage, const Bytes *inputs, size_t count) {
    Finding *finding = NULL;
    double limit = now() + triage_seconds_left(triage, RETRY_SECONDS);
    while (!finding && count && now() < limit && !triage->broken && !stop_requested())
        finding = triage_first(triage, inputs, count);
    return finding;
}

/* A race that took the load of all the lanes to show may show in traffic with one call. */
static Finding *triage_in_traffic(Triage *triage, const Bytes *inputs, size_t count) {
    if (!profile_bears(&triage->prober->profile, STRESS_TRAFFIC))
        return NULL;
    BytesList racers = likely_racers(inputs, count), flooded = {0};
    for (size_t i = 0; i < racers.count && !triage->broken; i++) {
        Case c = input_case(racers.items[i]);
        c.stress = STRESS_TRAFFIC;
        /* One that fails in peace has some other bug, which must not excuse this failure. */
        Probe probe;
        if (!triage_try(triage, racers.items[i], &probe))
            bytes_list_add(&flooded, input_of(&c));
    }
    Finding *finding = triage_repeatedly(triage, flooded.items, flooded.count);
    bytes_list_free(&racers);
    bytes_list_free(&flooded);
    return finding;
}

Finding *triage_lanes(Triage *triage, const BytesList *inputs, size_t suspects,
                      const Probe *failure) {
    for (size_t i = 0; i < suspects; i++) {
        Case c = input_case(inputs->items[i]);
        Finding *known = ledger_match(triage->ledger, target_of(triage), &c, &failure->verdict);
        if (known && known->seen)
            return note_seen(triage, known);
    }
    prober_refresh(triage->prober);
    Finding *finding = triage_first(triage, inputs->items, inputs->count);
    /* The lanes' executor may have been misled, so only what fails on a fresh one counts. */
    if (triage->prober->profile.dry)
        return finding;
    if (!finding &&
        (finding = ledger_cause(triage->ledger, target_of(triage), &failure->verdict))) {
        /* A busy machine can hold up a call any number of times. */
        if (failure->verdict.kind != KIND_HANG && !failure->only_marked)
            note_repeat(triage, finding);
        return note_seen(triage, finding);
    }
    finding = finding ? finding : triage_repeatedly(triage, inputs->items, suspects);
    finding = finding ? finding : triage_in_traffic(triage, inputs->items, suspects);
    return finding ? finding : triage_group(triage, inputs, failure);
}

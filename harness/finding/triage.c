#include "harness/finding/triage.h"

#include "harness/case/input.h"
#include "harness/finding/inquiry.h"
#include "harness/finding/investigate.h"
#include "harness/finding/kinship.h"
#include "harness/finding/recheck.h"

#include <inttypes.h>
#include <math.h>
#include <xxhash.h>

/* A hang is shrunk for this long however late it comes. One that would be slow to confirm gets
 * longer, since a smaller case is confirmed sooner. */
static const double HANG_SECONDS = 3, SLOW_HANG_SECONDS = 15;

static const char *target_of(const Triage *triage) {
    return triage->prober->file->name;
}

double triage_seconds_left(const Triage *triage, double wanted) {
    return fmax(fmin(wanted, triage->deadline - now()), 0);
}

void triage_note_broken(Triage *triage, const Probe *probe) {
    if (probe->verdict.kind == KIND_BROKEN && !triage->broken) {
        triage->broken = true;
        error_set(&triage->error, "%s", probe->verdict.detail);
    }
}

bool triage_try(Triage *triage, Bytes input, Probe *probe) {
    Case c = input_case(input);
    prober_run(triage->prober, &c, probe);
    triage_note_broken(triage, probe);
    return verdict_failed(&probe->verdict);
}

Finding *triage_note_seen(Triage *triage, Finding *finding) {
    finding->hits++;
    finding->recheck = RECHECK_FAILS;
    if (!finding->seen) {
        finding->seen = true;
        finding->first_seen = triage->failed_at - triage->started;
        finding->first_seen_cases = triage->cases;
        triage->desk.announce(triage->desk.owner, finding, &triage->prober->profile);
    }
    return finding;
}

/* A known finding stays as its user accepted it. */
static void save(Triage *triage, Finding *finding, const Dossier *dossier) {
    if (!triage->broken && !finding->kept)
        triage->broken = !triage->desk.save(triage->desk.owner, finding, dossier, &triage->error);
}

void triage_note_repeat(Triage *triage, Finding *finding) {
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

Finding *triage_new_finding(const Triage *triage) {
    Finding *finding = allocate(1, sizeof *finding);
    SET_TEXT(finding->target, "%s", target_of(triage));
    SET_TEXT(finding->library, "%s", triage->prober->profile.library);
    finding->dry = triage->prober->profile.dry;
    return finding;
}

static bool is_known_id(const Triage *triage, const char *id) {
    const Finding *other;
    for (size_t at = 0; (other = ledger_next(triage->ledger, target_of(triage), &at));)
        if (other->kept && !strcmp(other->id, id))
            return true;
    return false;
}

/* A failure that a known finding does not excuse may still have that one's very input. */
static void name_finding(const Triage *triage, Finding *finding, const Verdict *verdict) {
    uint64_t hash = XXH3_64bits_withSeed(finding->target, strlen(finding->target),
                                         input_hash(finding->inputs.items[0]) +
                                             symptom_of(verdict->kind, verdict->rule));
    hash ^= triage->prober->tool ? mix(triage->prober->tool) : 0;
    do {
        SET_TEXT(finding->id, "%010" PRIx64, hash >> 24);
        hash = mix(hash);
    } while (is_known_id(triage, finding->id));
}

Finding *triage_file(Triage *triage, Finding *finding, const Probe *probe) {
    Prober *prober = triage->prober;
    name_finding(triage, finding, &probe->verdict);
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
    return triage_note_seen(triage, finding);
}

Finding *triage_find_kin(const Triage *triage, const Finding *fresh, const Verdict *verdict) {
    Case shrunk = input_case(fresh->inputs.items[0]);
    Finding *known = ledger_match(triage->ledger, target_of(triage), &shrunk, verdict);
    for (size_t at = 0; !known && at < triage->ledger->count;) {
        Finding *other = ledger_next(triage->ledger, target_of(triage), &at);
        known = other && finding_stands(other) && findings_are_kin(other, fresh, &shrunk) ? other
                                                                                          : NULL;
    }
    return known;
}

void triage_join(Triage *triage, Finding *known, const Finding *fresh, const Case *c,
                 const Verdict *verdict) {
    Case shrunk = input_case(fresh->inputs.items[0]);
    if (!finding_covers(known, &shrunk))
        finding_add_way(known, fresh);
    Trigger way = trigger_of_way(known, fresh->triggers[0]);
    if (!finding_covers(known, c))
        finding_add_trigger(known, &way, c);
    signatures_add(&known->signatures, signature_of(verdict));
    for (int i = 0; i < fresh->signatures.count; i++)
        signatures_add(&known->signatures, fresh->signatures.items[i]);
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

Finding *triage_match(Triage *triage, const Case *c, const Verdict *verdict) {
    Finding *finding = find_excuse(triage, c, verdict);
    finding = finding ? finding : ledger_match(triage->ledger, target_of(triage), c, verdict);
    if (finding && !finding_has_shown(finding, verdict)) {
        signatures_add(&finding->signatures, signature_of(verdict));
        save(triage, finding, NULL);
    }
    return finding;
}

/* Sets `*again` only if it was set, and the input should be triaged clear of what it has led to. */
static Finding *triage_once(Triage *triage, Bytes input, const Probe *first, bool *again) {
    Case c = input_case(input);
    Probe probe = *first;
    Finding *fresh = triage_new_finding(triage);
    investigate(triage, input, fresh, &probe);
    if (first->impatient && !fresh->repeats) {
        triage->unjudged += stop_requested();
        *again = false;
        finding_free(fresh);
        return NULL;
    }
    Case shrunk = input_case(fresh->inputs.items[0]);
    Finding *known = find_excuse(triage, &shrunk, &probe.verdict);
    known = known ? known : triage_find_kin(triage, fresh, &probe.verdict);
    *again = *again && may_have_slipped(triage, known ? known : fresh, fresh, &c);
    if (known && !known->kept && !*again)
        triage_join(triage, known, fresh, &c, &first->verdict);
    Finding *finding = known ? triage_note_seen(triage, known) : triage_file(triage, fresh, &probe);
    if (known)
        finding_free(fresh);
    return finding;
}

Finding *triage_failure(Triage *triage, Bytes input, const Probe *first) {
    Case c = input_case(input);
    Finding *finding = triage_match(triage, &c, &first->verdict);
    if (finding && (finding->seen || !first->impatient))
        return triage_note_seen(triage, finding);
    double deadline = triage->deadline;
    if (first->verdict.kind == KIND_HANG)
        triage->deadline =
            fmax(deadline, now() + (first->impatient ? SLOW_HANG_SECONDS : HANG_SECONDS));
    bool again = true;
    finding = triage_once(triage, input, first, &again);
    if (again && !triage->broken)
        finding = triage_once(triage, input, first, &(bool){false});
    triage->deadline = deadline;
    return finding;
}

/* An earlier run that was cut short may have left a trigger that is too narrow. */
static void finish_explaining(Triage *triage, Finding *finding, Probe *probe) {
    Finding *fresh = triage_new_finding(triage);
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

/* What is just too small for a known finding's trigger is where it would show first if worse. */
static void look_below_trigger(Triage *triage, const Finding *known) {
    Probe probe;
    Bytes input = failure_below_trigger(triage, known, &probe);
    if (input.size)
        triage_failure(triage, input, &probe);
    bytes_free(&input);
}

Finding *triage_recheck(Triage *triage, Finding *finding, Probe *probe) {
    Bytes input = finding->inputs.items[0];
    Case c = input_case(input);
    Recheck before = finding->recheck;
    triage->failed_at = now();
    recheck(triage, finding, RETRY_SECONDS, probe);
    triage->unjudged += !finding->recheck && stop_requested();
    if (finding->recheck > RECHECK_FAILS && finding->recheck != before)
        triage->desk.announce(triage->desk.owner, finding, &triage->prober->profile);
    if (!verdict_failed(&probe->verdict))
        return NULL;
    if (finding->recheck != RECHECK_FAILS)
        return finding->group ? triage_lanes(triage, &finding->inputs, finding->inputs.count, probe)
                              : triage_failure(triage, input, probe);
    /* An earlier run's finding may since have been accepted, under the ID of another seed. */
    Finding *known =
        finding->kept ? NULL : find_excuse(triage, finding->group ? NULL : &c, &probe->verdict);
    if (known)
        return triage_note_seen(triage, known);
    triage_note_repeat(triage, finding);
    triage_note_seen(triage, finding);
    if (finding_status(finding) == STATUS_KNOWN)
        look_below_trigger(triage, finding);
    return finding;
}

void triage_recheck_all(Triage *triage) {
    size_t earlier = triage->ledger->count;
    Finding *finding;
    for (size_t at = 0;
         (finding = ledger_next(triage->ledger, target_of(triage), &at)) && at <= earlier;) {
        Probe probe = {0};
        bool due = !finding->seen && finding->recheck <= RECHECK_FAILS && !finding->group;
        if ((due && triage_recheck(triage, finding, &probe) == finding) && !finding->explained &&
            !finding->kept)
            finish_explaining(triage, finding, &probe);
    }
}

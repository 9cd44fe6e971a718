#include "harness/finding/triage.h"

#include "harness/case/input.h"
#include "harness/finding/investigate.h"
#include "harness/finding/match.h"
#include "harness/finding/race_lines.h"
#include "harness/finding/recheck.h"
#include "harness/reduce/reducer.h"

#include <inttypes.h>
#include <math.h>
#include <xxhash.h>

/* A hang is shrunk for this long however late it comes. One that would be slow to confirm gets
 * longer, since a smaller case is confirmed sooner. */
static const double HANG_SECONDS = 3, SLOW_HANG_SECONDS = 15;

static const char *target_of(const Triage *triage) {
    return triage->runner->file->name;
}

double triage_seconds_left(const Triage *triage, double wanted) {
    return fmax(fmin(wanted, triage->deadline - now()), 0);
}

void triage_note_broken(Triage *triage, const Trial *trial) {
    if (trial->verdict.kind == KIND_BROKEN && !triage->broken) {
        triage->broken = true;
        error_set(&triage->error, "%s", trial->verdict.detail);
    }
}

void triage_run(Triage *triage, const Case *c, Trial *trial) {
    run_filtered(triage->runner, triage->filter, c, trial);
}

bool triage_try(Triage *triage, Bytes input, Trial *trial) {
    Case c = input_case(input);
    triage_run(triage, &c, trial);
    triage_note_broken(triage, trial);
    return verdict_failed(&trial->verdict);
}

Finding *triage_note_seen(Triage *triage, Finding *finding) {
    finding->hits++;
    finding->recheck = RECHECK_FAILS;
    if (!finding->seen) {
        finding->seen = true;
        finding->first_seen = triage->failed_at - triage->started;
        finding->first_seen_cases = triage->cases;
        triage->observer.announce(triage->observer.owner, finding, &triage->runner->profile);
    }
    return finding;
}

/* A known finding stays as its user accepted it. */
static void save(Triage *triage, Finding *finding, const FindingContext *context) {
    if (!triage->broken && !finding->kept)
        triage->broken =
            !triage->observer.save(triage->observer.owner, finding, context, &triage->error);
}

void triage_note_repeat(Triage *triage, Finding *finding) {
    if (finding->repeats > 0)
        return;
    finding->repeats++;
    finding->tries++;
    if (finding->group)
        SET_TEXT(finding->words,
                 "is rare: it came again, but none of the %zu calls that were running fails alone",
                 finding->inputs.count);
    save(triage, finding, NULL);
}

Finding *triage_new_finding(const Triage *triage) {
    Finding *finding = allocate(1, sizeof *finding);
    SET_TEXT(finding->target, "%s", target_of(triage));
    SET_TEXT(finding->library, "%s", triage->runner->profile.library);
    finding->without_values = triage->runner->profile.without_values;
    return finding;
}

static bool is_known_id(const Triage *triage, const char *id) {
    const Finding *other;
    for (size_t at = 0; (other = finding_set_next(triage->findings, target_of(triage), &at));)
        if (other->kept && !strcmp(other->id, id))
            return true;
    return false;
}

/* A failure that a known finding does not excuse may still have that one's very input. */
static void name_finding(const Triage *triage, Finding *finding, const Verdict *verdict) {
    uint64_t hash = XXH3_64bits_withSeed(finding->target, strlen(finding->target),
                                         input_hash(finding->inputs.items[0]) +
                                             symptom_of(verdict->kind, verdict->rule));
    hash ^= triage->runner->tool ? mix(triage->runner->tool) : 0;
    do {
        SET_TEXT(finding->id, "%010" PRIx64, hash >> 24);
        hash = mix(hash);
    } while (is_known_id(triage, finding->id));
}

Finding *triage_file(Triage *triage, Finding *finding, const Trial *trial) {
    Runner *runner = triage->runner;
    name_finding(triage, finding, &trial->verdict);
    finding_quote(finding, &trial->verdict, &trial->evidence);
    finding->fatal = trial->verdict.fatal;
    size_t count = triage->findings->count;
    finding = finding_set_add(triage->findings, finding);
    if (triage->findings->count > count) {
        Case c = input_case(finding->inputs.items[0]);
        find_race_lines(triage, finding, &trial->verdict);
        sortfuzz_spelling spelling;
        bool spelled = runner_spell(runner, &c, &spelling);
        save(triage, finding,
             &(FindingContext){runner->file, &runner->profile, runner->device, trial,
                               spelled ? &spelling : NULL, case_is_delayed(&c)});
    }
    return triage_note_seen(triage, finding);
}

Finding *triage_find_alike(const Triage *triage, const Finding *fresh, const Verdict *verdict) {
    Case shrunk = input_case(fresh->inputs.items[0]);
    Finding *known = finding_set_match(triage->findings, target_of(triage), &shrunk, verdict);
    for (size_t at = 0; !known && at < triage->findings->count;) {
        Finding *other = finding_set_next(triage->findings, target_of(triage), &at);
        known = other && finding_stands(other) && findings_are_alike(other, fresh, &shrunk) ? other
                                                                                            : NULL;
    }
    return known;
}

void triage_join(Triage *triage, Finding *known, const Finding *fresh, const Case *c,
                 const Verdict *verdict) {
    Case shrunk = input_case(fresh->inputs.items[0]);
    if (!finding_covers(known, &shrunk))
        finding_add_duplicate(known, fresh);
    Trigger duplicate = trigger_of_duplicate(known, fresh->triggers[0]);
    if (!finding_covers(known, c))
        finding_add_trigger(known, &duplicate, c);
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
    finding =
        finding ? finding : finding_set_match(triage->findings, target_of(triage), c, verdict);
    if (finding && !finding_has_shown(finding, verdict)) {
        signatures_add(&finding->signatures, signature_of(verdict));
        save(triage, finding, NULL);
    }
    return finding;
}

/* Sets `*again` only if it was set, and the input should be triaged clear of what it has led to. */
static Finding *triage_once(Triage *triage, Bytes input, const Trial *first, bool *again) {
    Case c = input_case(input);
    Trial trial = *first;
    Finding *fresh = triage_new_finding(triage);
    investigate(triage, input, fresh, &trial);
    if (first->cut_short && !fresh->repeats) {
        triage->unjudged += stop_requested();
        *again = false;
        finding_free(fresh);
        return NULL;
    }
    Case shrunk = input_case(fresh->inputs.items[0]);
    Finding *known = find_excuse(triage, &shrunk, &trial.verdict);
    known = known ? known : triage_find_alike(triage, fresh, &trial.verdict);
    *again = *again && may_have_slipped(triage, known ? known : fresh, fresh, &c);
    if (known && !known->kept && !*again)
        triage_join(triage, known, fresh, &c, &first->verdict);
    Finding *finding = known ? triage_note_seen(triage, known) : triage_file(triage, fresh, &trial);
    if (known)
        finding_free(fresh);
    return finding;
}

Finding *triage_failure(Triage *triage, Bytes input, const Trial *first) {
    Case c = input_case(input);
    Finding *finding = triage_match(triage, &c, &first->verdict);
    if (finding && (finding->seen || !first->cut_short))
        return triage_note_seen(triage, finding);
    double deadline = triage->deadline;
    if (first->verdict.kind == KIND_HANG)
        triage->deadline =
            fmax(deadline, now() + (first->cut_short ? SLOW_HANG_SECONDS : HANG_SECONDS));
    bool again = true;
    finding = triage_once(triage, input, first, &again);
    if (again && !triage->broken)
        finding = triage_once(triage, input, first, &(bool){false});
    triage->deadline = deadline;
    return finding;
}

/* An earlier run that was cut short may have left a trigger that is too narrow. */
static void finish_explaining(Triage *triage, Finding *finding, Trial *trial) {
    Finding *fresh = triage_new_finding(triage);
    investigate(triage, finding->inputs.items[0], fresh, trial);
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
    Trial trial;
    Bytes input = failure_below_trigger(triage, known, &trial);
    if (input.size)
        triage_failure(triage, input, &trial);
    bytes_free(&input);
}

Finding *triage_recheck(Triage *triage, Finding *finding, Trial *trial) {
    Bytes input = finding->inputs.items[0];
    Case c = input_case(input);
    Recheck before = finding->recheck;
    triage->failed_at = now();
    recheck(triage, finding, RETRY_SECONDS, trial);
    triage->unjudged += !finding->recheck && stop_requested();
    if (finding->recheck > RECHECK_FAILS && finding->recheck != before)
        triage->observer.announce(triage->observer.owner, finding, &triage->runner->profile);
    if (!verdict_failed(&trial->verdict))
        return NULL;
    if (finding->recheck != RECHECK_FAILS)
        return finding->group ? triage_lanes(triage, &finding->inputs, finding->inputs.count, trial)
                              : triage_failure(triage, input, trial);
    /* An earlier run's finding may since have been accepted, under the ID of another seed. */
    Finding *known =
        finding->kept ? NULL : find_excuse(triage, finding->group ? NULL : &c, &trial->verdict);
    if (known)
        return triage_note_seen(triage, known);
    triage_note_repeat(triage, finding);
    triage_note_seen(triage, finding);
    if (finding_status(finding) == STATUS_KNOWN)
        look_below_trigger(triage, finding);
    return finding;
}

void triage_recheck_all(Triage *triage) {
    size_t earlier = triage->findings->count;
    Finding *finding;
    for (size_t at = 0;
         (finding = finding_set_next(triage->findings, target_of(triage), &at)) && at <= earlier;) {
        Trial trial = {0};
        bool due = !finding->seen && finding->recheck <= RECHECK_FAILS && !finding->group;
        if ((due && triage_recheck(triage, finding, &trial) == finding) && !finding->explained &&
            !finding->kept)
            finish_explaining(triage, finding, &trial);
    }
}

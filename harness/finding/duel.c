#include "harness/finding/duel.h"

#include "harness/case/input.h"
#include "harness/finding/known.h"

#include <limits.h>
#include <math.h>

/* How hard the other version is tried before a failure is called one version's alone. */
enum { INSIST_TRIES = 8, STEADY_TRIES = 30, MAX_DOUBTS = 8 };
static const double INSIST_SECONDS = 0.1, STEADY_SECONDS = 1, FLAKY_SECONDS = 3;
static const double LEAST_SPARE_SECONDS = 60;

static Side side_of(Standing standing) {
    return standing == FIXED ? OLD : NEW;
}

static Side other_than(Side side) {
    return side == OLD ? NEW : OLD;
}

const Error *duel_trouble(const Duel *duel) {
    for (const Court *court = duel->courts; court < duel->courts + STANDING_COUNT; court++)
        if (court->triage.broken)
            return &court->triage.error;
    return NULL;
}

bool duel_must_stop(const Duel *duel) {
    return duel_trouble(duel) || stop_requested() || now() > duel->courts[BROKE].triage.deadline;
}

Digest duel_run(Duel *duel, Side side, const Case *c, Probe *probe) {
    Prober *prober = duel->probers[side];
    Sieve sieve = prober->sieve;
    prober->sieve = (Sieve){0};
    prober_run(prober, c, probe);
    prober->sieve = sieve;
    Triage *triage = &duel->courts[BROKE].triage;
    if (probe->verdict.kind == KIND_BROKEN && !triage->broken)
        triage->broken =
            !fail(&triage->error, "%s: %s", side == OLD ? "OLD" : "NEW", probe->verdict.detail);
    if (probe->verdict.kind == KIND_UNSUPPORTED && (stop_requested() || now() > prober->deadline))
        return (Digest){0};
    return digest_of(prober_caller(prober), c, &probe->verdict);
}

/* A divergence breaks no promise, so it is no excuse for a failure that does. */
static int gravity(Digest digest) {
    return !digest_failed(digest) ? 0 : digest.kind == KIND_DIVERGENCE ? 1 : 2;
}

/* A wrong answer is no excuse for a crash or a hang, unless it came of a stray write. */
static bool is_worse(Digest first, Digest second) {
    bool tame = second.kind == KIND_EXCEPTION ||
                (second.kind == KIND_MISMATCH && second.rule != RULE_BOUNDS &&
                 second.rule != RULE_SCRATCH && second.rule != RULE_AXIS && second.rule != RULE_K);
    bool dies = gravity(first) == 2 && first.kind != KIND_MISMATCH && first.kind != KIND_EXCEPTION;
    return gravity(first) > gravity(second) || (dies && tame);
}

bool standing_of(Digest older, Digest newer, Standing *standing) {
    bool withdrawn = digest_passed(older) && newer.declined;
    *standing = withdrawn || is_worse(newer, older) ? BROKE
                : gravity(newer) < gravity(older)   ? FIXED
                                                    : BOTH;
    return older.ran && newer.ran &&
           (withdrawn || (newer.kind != KIND_UNSUPPORTED && gravity(older) + gravity(newer) > 0));
}

/* What the new version declares and the old one sorts, the new one must not decline. */
static void count_as_failure(Verdict *verdict) {
    Verdict declined = *verdict;
    *verdict = (Verdict){.kind = KIND_EXCEPTION, .where = "unsupported"};
    SET_TEXT(verdict->detail, "NEW declines a case that it declares, and that OLD sorts%s%.300s",
             declined.detail[0] ? ": " : "", declined.detail);
}

/* For a side that has passed what the other failed. A flaky bug in both would otherwise be cut into
 * a piece for each pass. */
static void insist(Duel *duel, Side side, const Case *c, Digest *digest, Probe *probe) {
    double limit = now() + INSIST_SECONDS;
    for (int i = 0; i < INSIST_TRIES && digest_passed(*digest) && now() < limit; i++)
        *digest = duel_run(duel, side, c, probe);
}

static void note_doubt(Duel *duel, const Case *c) {
    if (duel->doubts.count < MAX_DOUBTS)
        bytes_list_add(&duel->doubts, input_of(c));
}

/* An old bug's trigger leaves out whatever the old version passes, since it is steered by. */
static void sift(void *owner, const Case *c, Probe *probe) {
    const Court *court = owner;
    Duel *duel = court->duel;
    bool declined = probe->verdict.kind == KIND_UNSUPPORTED && probe->verdict.declined;
    if (!verdict_failed(&probe->verdict) && !(declined && court->standing == BROKE))
        return;
    Side side = side_of(court->standing);
    Prober *other = duel->probers[other_than(side)];
    double timeout = other->timeout;
    if (court->standing == BOTH && probe->verdict.kind == KIND_HANG)
        other->timeout = duel->probers[side]->timeout;
    other->deadline = duel->probers[side]->deadline;
    Probe unused;
    Digest digests[SIDE_COUNT];
    digests[side] = digest_of(prober_caller(duel->probers[side]), c, &probe->verdict);
    digests[other_than(side)] = duel_run(duel, other_than(side), c, &unused);
    if (court->standing == BOTH)
        insist(duel, OLD, c, &digests[OLD], &unused);
    other->timeout = timeout;
    other->deadline = INFINITY;
    Standing standing;
    bool told = standing_of(digests[OLD], digests[NEW], &standing);
    if (told && standing == court->standing) {
        if (declined)
            count_as_failure(&probe->verdict);
        return;
    }
    bool doubt = told && standing == BROKE;
    if (doubt)
        note_doubt(duel, c);
    probe->verdict = (Verdict){.kind = doubt ? KIND_PASS : KIND_UNSUPPORTED};
}

/* Runs a finding's case on one version until its rate is known. */
static Rate rate_on(Duel *duel, Side side, const Finding *finding, int most_tries, double seconds) {
    const Signature *signature = finding_signature(finding);
    Digest own = {.kind = (uint8_t)signature->kind, .rule = (uint8_t)signature->rule};
    Case c = input_case(finding->inputs.items[0]);
    Rate rate = {0};
    for (double limit = now() + seconds;
         rate.tries < most_tries && now() < limit && rate.failures < COMPARED_FAILURES &&
         !duel_trouble(duel) && !stop_requested();
         rate.tries++) {
        Digest digest = duel_run(duel, side, &c, &(Probe){0});
        rate.failures += digest_failed(digest) && !is_worse(own, digest);
    }
    return rate;
}

/* A race in both versions shows in one and not in the other by luck. But it is this version's own
 * if it comes clearly more often here. */
static bool other_fails_too(Duel *duel, Standing standing, Finding *finding) {
    Side side = side_of(standing), other = other_than(side);
    if (finding->group) {
        Probe probe;
        prober_run_group(duel->probers[other], &finding->inputs, FLAKY_SECONDS, &probe);
        return gravity((Digest){.kind = (uint8_t)probe.verdict.kind}) >=
               gravity((Digest){.kind = (uint8_t)finding_signature(finding)->kind});
    }
    bool flaky = finding_is_flaky(finding);
    Rate there = flaky ? rate_on(duel, other, finding, INT_MAX, FLAKY_SECONDS)
                       : rate_on(duel, other, finding, STEADY_TRIES, STEADY_SECONDS);
    if (!flaky && !there.failures)
        return false;
    there = flaky ? there : rate_on(duel, other, finding, INT_MAX, STEADY_SECONDS);
    finding->worse = (Worsening){there, rate_on(duel, side, finding, INT_MAX, STEADY_SECONDS)};
    return (there.failures || !flaky) && !rate_is_higher(finding->worse.later, there);
}

static bool save(void *owner, Finding *finding, const Dossier *dossier, Error *error) {
    const Court *court = owner;
    Duel *duel = court->duel;
    if (dossier && court->standing != BOTH)
        finding->kept = other_fails_too(duel, court->standing, finding);
    return duel->clerk.save(duel->clerk.owner, final_standing(court->standing, finding), finding,
                            dossier, error);
}

static void announce(void *owner, const Finding *finding, const Profile *profile) {
    const Court *court = owner;
    const Clerk *clerk = &court->duel->clerk;
    (void)profile;
    if (finding->seen)
        clerk->announce(clerk->owner, final_standing(court->standing, finding), finding);
}

static void aim(Duel *duel, Standing standing) {
    duel->probers[side_of(standing)]->sieve = (Sieve){sift, &duel->courts[standing]};
}

static void set_deadline(Duel *duel, double deadline) {
    for (Standing standing = 0; standing < STANDING_COUNT; standing++)
        duel->courts[standing].triage.deadline = deadline;
}

void duel_refund(Duel *duel, double began) {
    double seconds = fmin(now() - began, duel->spare);
    duel->spare -= seconds;
    duel->end += seconds;
    set_deadline(duel, duel->courts[BROKE].triage.deadline + seconds);
}

Duel *duel_open(Prober *older, Prober *newer, Clerk clerk, double started, double end) {
    Duel *duel = allocate(1, sizeof *duel);
    duel->probers[OLD] = older;
    duel->probers[NEW] = newer;
    duel->clerk = clerk;
    for (Standing standing = 0; standing < STANDING_COUNT; standing++) {
        Court *court = &duel->courts[standing];
        *court = (Court){duel,
                         standing,
                         {.prober = duel->probers[side_of(standing)],
                          .ledger = &duel->ledgers[standing],
                          .desk = {court, save, announce},
                          .started = started}};
    }
    aim(duel, BROKE);
    aim(duel, FIXED);
    duel->end = end;
    duel->spare = fmax(end - now(), LEAST_SPARE_SECONDS);
    /* A break in the last turn is still shrunk. */
    set_deadline(duel, end + fmin(fmax((end - now()) / 4, 15), 60));
    return duel;
}

void duel_close(Duel *duel) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        duel->probers[side]->sieve = (Sieve){0};
    for (Standing standing = 0; standing < STANDING_COUNT; standing++)
        ledger_free(&duel->ledgers[standing]);
    for (int i = 0; i < duel->alteration_count; i++)
        bytes_free(&duel->alterations[i].input);
    bytes_list_free(&duel->doubts);
    free(duel);
}

static void judge_one(Duel *duel, Bytes input, Digest digests[SIDE_COUNT]) {
    Case c = input_case(input);
    Probe probes[SIDE_COUNT];
    double started = now();
    for (Side side = 0; side < SIDE_COUNT; side++) {
        duel->probers[side]->brief = true;
        digests[side] = duel_run(duel, side, &c, &probes[side]);
        duel->probers[side]->brief = false;
        /* A slow answer from the old version must not pass for a hang, which would excuse one. */
        if (side == OLD && probes[OLD].impatient)
            digests[OLD] = duel_run(duel, OLD, &c, &probes[OLD]);
    }
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (digest_failed(digests[other_than(side)]))
            insist(duel, side, &c, &digests[side], &probes[side]);
    Standing standing;
    if (!standing_of(digests[OLD], digests[NEW], &standing)) {
        alteration_note(duel, input, digests[OLD], digests[NEW]);
        return;
    }
    Triage *triage = &duel->courts[standing].triage;
    triage->failed_at = started;
    if (digests[NEW].declined && standing == BROKE)
        count_as_failure(&probes[NEW].verdict);
    double judged = now();
    aim(duel, standing);
    Finding *finding = triage_failure(triage, input, &probes[side_of(standing)]);
    aim(duel, BROKE);
    if (standing != BROKE)
        duel_refund(duel, judged);
    if (finding)
        finding->fatal |= standing == BOTH && probes[OLD].verdict.fatal;
}

void duel_judge(Duel *duel, Bytes input, Digest digests[SIDE_COUNT]) {
    judge_one(duel, input, digests);
    BytesList doubts = duel->doubts;
    duel->doubts = (BytesList){0};
    for (size_t i = 0; i < doubts.count && !duel_must_stop(duel); i++)
        judge_one(duel, doubts.items[i], (Digest[SIDE_COUNT]){{0}});
    bytes_list_free(&doubts);
}

static uint32_t flaky_symptoms(const Ledger *ledger) {
    uint32_t symptoms = 0;
    for (size_t i = 0; i < ledger->count; i++)
        if (finding_is_flaky(ledger->findings[i]))
            symptoms |= finding_symptoms(ledger->findings[i]);
    return symptoms;
}

void duel_conclude(Duel *duel) {
    uint32_t older = duel->old_symptoms | flaky_symptoms(&duel->ledgers[FIXED]) |
                     flaky_symptoms(&duel->ledgers[BOTH]);
    uint32_t newer = flaky_symptoms(&duel->ledgers[BROKE]) | flaky_symptoms(&duel->ledgers[BOTH]);
    for (Standing standing = BROKE; standing <= FIXED; standing++)
        for (size_t i = 0; i < duel->ledgers[standing].count; i++) {
            Finding *finding = duel->ledgers[standing].findings[i];
            finding->kept |= finding_is_flaky(finding) &&
                             !rate_is_higher(finding->worse.later, finding->worse.earlier) &&
                             finding_symptoms(finding) & (standing == BROKE ? older : newer);
        }
}

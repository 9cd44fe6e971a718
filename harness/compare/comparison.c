#include "harness/compare/comparison.h"

#include "harness/case/input.h"
#include "harness/finding/known.h"

#include <limits.h>
#include <math.h>

/* How hard the other version is tried before a failure is called one version's alone. */
enum { INSIST_TRIES = 8, STEADY_TRIES = 30, MAX_RECHECKS = 8 };
static const double INSIST_SECONDS = 0.1, STEADY_SECONDS = 1, FLAKY_SECONDS = 3;
static const double LEAST_SPARE_SECONDS = 60;

static Side side_of(Standing standing) {
    return standing == FIXED ? OLD : NEW;
}

static Side other_than(Side side) {
    return side == OLD ? NEW : OLD;
}

const Error *comparison_trouble(const Comparison *comparison) {
    for (const Group *group = comparison->groups; group < comparison->groups + STANDING_COUNT;
         group++)
        if (group->triage.broken)
            return &group->triage.error;
    return NULL;
}

bool comparison_must_stop(const Comparison *comparison) {
    return comparison_trouble(comparison) || stop_requested() ||
           now() > comparison->groups[BROKE].triage.deadline;
}

Digest comparison_run(Comparison *comparison, Side side, const Case *c, Trial *trial) {
    Runner *runner = comparison->runners[side];
    runner_run(runner, c, trial);
    Triage *triage = &comparison->groups[BROKE].triage;
    if (trial->verdict.kind == KIND_BROKEN && !triage->broken)
        triage->broken =
            !fail(&triage->error, "%s: %s", side == OLD ? "OLD" : "NEW", trial->verdict.detail);
    if (trial->verdict.kind == KIND_UNSUPPORTED && (stop_requested() || now() > runner->deadline))
        return (Digest){0};
    return digest_of(runner_client(runner), c, &trial->verdict);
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
    SET_TEXT(verdict->detail,
             "NEW returns unsupported for a case that it declares, and that OLD sorts%s%.300s",
             declined.detail[0] ? ": " : "", declined.detail);
}

/* For a side that has passed what the other failed. A flaky bug in both would otherwise be cut into
 * a piece for each pass. */
static void insist(Comparison *comparison, Side side, const Case *c, Digest *digest, Trial *trial) {
    double limit = now() + INSIST_SECONDS;
    for (int i = 0; i < INSIST_TRIES && digest_passed(*digest) && now() < limit; i++)
        *digest = comparison_run(comparison, side, c, trial);
}

static void note_doubt(Comparison *comparison, const Case *c) {
    if (comparison->rechecks.count < MAX_RECHECKS)
        bytes_list_add(&comparison->rechecks, input_of(c));
}

/* An old bug's trigger leaves out whatever the old version passes, since it is steered by. */
static void keep_if_in_group(void *owner, const Case *c, Trial *trial) {
    const Group *group = owner;
    Comparison *comparison = group->comparison;
    bool declined = trial->verdict.kind == KIND_UNSUPPORTED && trial->verdict.declined;
    if (!verdict_failed(&trial->verdict) && !(declined && group->standing == BROKE))
        return;
    Side side = side_of(group->standing);
    Runner *other = comparison->runners[other_than(side)];
    double timeout = other->timeout;
    if (group->standing == BOTH && trial->verdict.kind == KIND_HANG)
        other->timeout = comparison->runners[side]->timeout;
    other->deadline = comparison->runners[side]->deadline;
    Trial unused;
    Digest digests[SIDE_COUNT];
    digests[side] = digest_of(runner_client(comparison->runners[side]), c, &trial->verdict);
    digests[other_than(side)] = comparison_run(comparison, other_than(side), c, &unused);
    if (group->standing == BOTH)
        insist(comparison, OLD, c, &digests[OLD], &unused);
    other->timeout = timeout;
    other->deadline = INFINITY;
    Standing standing;
    bool told = standing_of(digests[OLD], digests[NEW], &standing);
    if (told && standing == group->standing) {
        if (declined)
            count_as_failure(&trial->verdict);
        return;
    }
    bool doubt = told && standing == BROKE;
    if (doubt)
        note_doubt(comparison, c);
    trial->verdict = (Verdict){.kind = doubt ? KIND_PASS : KIND_UNSUPPORTED};
}

/* Runs a finding's case on one version until its rate is known. */
static Rate rate_on(Comparison *comparison, Side side, const Finding *finding, int most_tries,
                    double seconds) {
    const Signature *signature = finding_signature(finding);
    Digest own = {.kind = (uint8_t)signature->kind, .rule = (uint8_t)signature->rule};
    Case c = input_case(finding->inputs.items[0]);
    Rate rate = {0};
    for (double limit = now() + seconds;
         rate.tries < most_tries && now() < limit && rate.failures < COMPARED_FAILURES &&
         !comparison_trouble(comparison) && !stop_requested();
         rate.tries++) {
        Digest digest = comparison_run(comparison, side, &c, &(Trial){0});
        rate.failures += digest_failed(digest) && !is_worse(own, digest);
    }
    return rate;
}

/* A race in both versions shows in one and not in the other by luck. But it is this version's own
 * if it comes clearly more often here. */
static bool other_fails_too(Comparison *comparison, Standing standing, Finding *finding) {
    Side side = side_of(standing), other = other_than(side);
    if (finding->group) {
        Trial trial;
        runner_run_group(comparison->runners[other], &finding->inputs, FLAKY_SECONDS, &trial);
        return gravity((Digest){.kind = (uint8_t)trial.verdict.kind}) >=
               gravity((Digest){.kind = (uint8_t)finding_signature(finding)->kind});
    }
    bool flaky = finding_is_flaky(finding);
    Rate there = flaky ? rate_on(comparison, other, finding, INT_MAX, FLAKY_SECONDS)
                       : rate_on(comparison, other, finding, STEADY_TRIES, STEADY_SECONDS);
    if (!flaky && !there.failures)
        return false;
    there = flaky ? there : rate_on(comparison, other, finding, INT_MAX, STEADY_SECONDS);
    finding->worse =
        (Worsening){there, rate_on(comparison, side, finding, INT_MAX, STEADY_SECONDS)};
    return (there.failures || !flaky) && !rate_is_higher(finding->worse.later, there);
}

static bool save(void *owner, Finding *finding, const FindingContext *context, Error *error) {
    const Group *group = owner;
    Comparison *comparison = group->comparison;
    if (context && group->standing != BOTH)
        finding->kept = other_fails_too(comparison, group->standing, finding);
    return comparison->observer.save(comparison->observer.owner,
                                     final_standing(group->standing, finding), finding, context,
                                     error);
}

static void announce(void *owner, const Finding *finding, const Profile *profile) {
    const Group *group = owner;
    const ComparisonObserver *observer = &group->comparison->observer;
    (void)profile;
    if (finding->seen)
        observer->announce(observer->owner, final_standing(group->standing, finding), finding);
}

static void set_deadline(Comparison *comparison, double deadline) {
    for (Standing standing = 0; standing < STANDING_COUNT; standing++)
        comparison->groups[standing].triage.deadline = deadline;
}

void comparison_refund(Comparison *comparison, double began) {
    double seconds = fmin(now() - began, comparison->spare);
    comparison->spare -= seconds;
    comparison->end += seconds;
    set_deadline(comparison, comparison->groups[BROKE].triage.deadline + seconds);
}

Comparison *comparison_open(Runner *older, Runner *newer, ComparisonObserver observer,
                            double started, double end) {
    Comparison *comparison = allocate(1, sizeof *comparison);
    comparison->runners[OLD] = older;
    comparison->runners[NEW] = newer;
    comparison->observer = observer;
    for (Standing standing = 0; standing < STANDING_COUNT; standing++) {
        Group *group = &comparison->groups[standing];
        *group = (Group){comparison,
                         standing,
                         {.runner = comparison->runners[side_of(standing)],
                          .filter = {keep_if_in_group, group},
                          .findings = &comparison->findings[standing],
                          .observer = {group, save, announce},
                          .started = started}};
    }
    comparison->end = end;
    comparison->spare = fmax(end - now(), LEAST_SPARE_SECONDS);
    /* A break in the last turn is still shrunk. */
    set_deadline(comparison, end + fmin(fmax((end - now()) / 4, 15), 60));
    return comparison;
}

void comparison_close(Comparison *comparison) {
    for (Standing standing = 0; standing < STANDING_COUNT; standing++)
        finding_set_free(&comparison->findings[standing]);
    for (int i = 0; i < comparison->alteration_count; i++)
        bytes_free(&comparison->alterations[i].input);
    bytes_list_free(&comparison->rechecks);
    free(comparison);
}

static void judge_one(Comparison *comparison, Bytes input, Digest digests[SIDE_COUNT]) {
    Case c = input_case(input);
    Trial trials[SIDE_COUNT];
    double started = now();
    for (Side side = 0; side < SIDE_COUNT; side++) {
        comparison->runners[side]->brief = true;
        digests[side] = comparison_run(comparison, side, &c, &trials[side]);
        comparison->runners[side]->brief = false;
        /* A slow answer from the old version must not pass for a hang, which would excuse one. */
        if (side == OLD && trials[OLD].cut_short)
            digests[OLD] = comparison_run(comparison, OLD, &c, &trials[OLD]);
    }
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (digest_failed(digests[other_than(side)]))
            insist(comparison, side, &c, &digests[side], &trials[side]);
    Standing standing;
    if (!standing_of(digests[OLD], digests[NEW], &standing)) {
        alteration_note(comparison, input, digests[OLD], digests[NEW]);
        return;
    }
    Triage *triage = &comparison->groups[standing].triage;
    triage->failed_at = started;
    if (digests[NEW].declined && standing == BROKE)
        count_as_failure(&trials[NEW].verdict);
    Finding *finding = triage_failure(triage, input, &trials[side_of(standing)]);
    if (standing != BROKE)
        comparison_refund(comparison, started);
    if (finding)
        finding->fatal |= standing == BOTH && trials[OLD].verdict.fatal;
}

void comparison_judge(Comparison *comparison, Bytes input, Digest digests[SIDE_COUNT]) {
    judge_one(comparison, input, digests);
    BytesList rechecks = comparison->rechecks;
    comparison->rechecks = (BytesList){0};
    for (size_t i = 0; i < rechecks.count && !comparison_must_stop(comparison); i++)
        judge_one(comparison, rechecks.items[i], (Digest[SIDE_COUNT]){{0}});
    bytes_list_free(&rechecks);
}

static uint32_t flaky_symptoms(const FindingSet *findings) {
    uint32_t symptoms = 0;
    for (size_t i = 0; i < findings->count; i++)
        if (finding_is_flaky(findings->findings[i]))
            symptoms |= finding_symptoms(findings->findings[i]);
    return symptoms;
}

void comparison_conclude(Comparison *comparison) {
    uint32_t older = comparison->old_symptoms | flaky_symptoms(&comparison->findings[FIXED]) |
                     flaky_symptoms(&comparison->findings[BOTH]);
    uint32_t newer =
        flaky_symptoms(&comparison->findings[BROKE]) | flaky_symptoms(&comparison->findings[BOTH]);
    for (Standing standing = BROKE; standing <= FIXED; standing++)
        for (size_t i = 0; i < comparison->findings[standing].count; i++) {
            Finding *finding = comparison->findings[standing].findings[i];
            finding->kept |= finding_is_flaky(finding) &&
                             !rate_is_higher(finding->worse.later, finding->worse.earlier) &&
                             finding_symptoms(finding) & (standing == BROKE ? older : newer);
        }
}

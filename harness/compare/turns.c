/* The two campaigns of a comparison. Processes that share a GPU slow each other down, so they take
 * turns: the new version is fuzzed on all lanes, and then the old one runs the same cases. */
#include "harness/case/input.h"
#include "harness/compare/comparison.h"
#include "harness/engine/case_queue.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

/* Short turns report soonest, and long ones lose least to waiting for a large case at their end. */
static const double FIRST_TURN_SECONDS = 0.25, LONGEST_TURN_SECONDS = 10;
/* In one turn, the failures that are run again and do not come again. */
enum { MAX_FALSE_LEADS = 32 };

typedef struct Turns {
    Comparison *comparison;
    const CampaignConfig *config;
    CaseQueues *queues;
    double turn_end;
    int false_leads;
} Turns;

static bool has_broken(const Comparison *comparison) {
    const FindingSet *findings = &comparison->findings[BROKE];
    for (size_t i = 0; i < findings->count; i++)
        if (finding_fails_run(findings->findings[i]) && !findings->findings[i]->kept)
            return true;
    return false;
}

static bool is_settled(const Turns *turns) {
    return comparison_must_stop(turns->comparison) ||
           (turns->config->first && has_broken(turns->comparison));
}

static bool leader_is_done(void *owner) {
    const Turns *turns = owner;
    bool full = false, empty = true;
    for (const CaseQueue *queue = turns->queues->queues; queue < turns->queues->queues + MAX_LANES;
         queue++) {
        full |= queue->written - queue->read > CASE_QUEUE_SIZE / 2;
        empty &= queue->written == queue->read;
    }
    /* However short the time, the lanes get to start. */
    const Stats *stats = &turns->comparison->stats[NEW];
    bool started = !empty || stats->checked > 0 || stats->triage_seconds > 0;
    return full || is_settled(turns) || (started && now() > turns->turn_end);
}

static bool follower_is_done(void *owner) {
    const Turns *turns = owner;
    bool played = true;
    for (const CaseQueue *queue = turns->queues->queues; queue < turns->queues->queues + MAX_LANES;
         queue++)
        played &= queue->played == queue->written;
    return played || comparison_must_stop(turns->comparison);
}

/* True if one of them fails alone on the side whose lanes have stopped. */
static bool judge_suspects(Comparison *comparison, Side side, const BytesList *inputs,
                           size_t suspects) {
    bool found = false;
    /* However late it is, a failure of the new version is judged. */
    for (size_t i = 0; i < (found ? suspects : inputs->count) && !comparison_trouble(comparison) &&
                       (!comparison_must_stop(comparison) ||
                        (side == NEW && i < suspects && !has_broken(comparison)));
         i++) {
        Digest digests[SIDE_COUNT];
        comparison_judge(comparison, inputs->items[i], digests);
        found |= digest_failed(digests[side]);
        comparison->groups[BROKE].triage.unjudged += side == NEW && i < suspects &&
                                                     stop_requested() &&
                                                     !(digests[OLD].ran && digests[NEW].ran);
        comparison->compared += side == NEW && digest_failed(digests[NEW]) && digests[OLD].ran;
    }
    return found;
}

static bool judge_leader(void *owner, const BytesList *inputs, size_t suspects) {
    return judge_suspects(((Turns *)owner)->comparison, NEW, inputs, suspects);
}

static bool judge_follower(void *owner, const BytesList *inputs, size_t suspects) {
    return judge_suspects(((Turns *)owner)->comparison, OLD, inputs, suspects);
}

static Finding *finding_for(const FindingSet *findings, Bytes input, Digest digest) {
    Case c = input_case(input);
    uint32_t symptom = symptom_of(digest.declined ? KIND_EXCEPTION : digest.kind, digest.rule);
    for (size_t i = 0; i < findings->count; i++)
        if (finding_symptoms(findings->findings[i]) & symptom && !findings->findings[i]->group &&
            finding_covers(findings->findings[i], &c))
            return findings->findings[i];
    return NULL;
}

static void judge_again(Turns *turns, QueuedCase *queued) {
    Comparison *comparison = turns->comparison;
    Digest older = queued->follower, newer = queued->leader, again[SIDE_COUNT];
    if (comparison_must_stop(comparison) || turns->false_leads >= MAX_FALSE_LEADS) {
        comparison->groups[BROKE].triage.unjudged +=
            comparison_must_stop(comparison) && digest_passed(older) && !digest_passed(newer);
        return;
    }
    comparison_judge(comparison, queued_input(queued), again);
    bool old_lapsed = digest_failed(older) && digest_passed(again[OLD]);
    comparison->old_symptoms |= old_lapsed ? symptom_of(older.kind, older.rule) : 0;
    turns->false_leads += old_lapsed || (!digest_passed(newer) && digest_passed(again[NEW]));
}

/* An old bug's trigger excuses nothing: what counts is whether the old version failed this case. */
static void read_take(Turns *turns, QueuedCase *queued) {
    Comparison *comparison = turns->comparison;
    Digest older = queued->follower, newer = queued->leader;
    comparison->compared +=
        older.ran && newer.ran && older.kind != KIND_UNSUPPORTED && newer.kind != KIND_UNSUPPORTED;
    Standing standing;
    if (standing_of(older, newer, &standing)) {
        Finding *known = standing == BOTH
                             ? NULL
                             : finding_for(&comparison->findings[standing], queued_input(queued),
                                           standing == FIXED ? older : newer);
        /* The leader has counted its own. */
        if (known)
            known->hits += standing == FIXED;
        else if (standing != BOTH)
            judge_again(turns, queued);
    } else if (digest_failed(newer)) {
        judge_again(turns, queued);
    } else {
        alteration_note(comparison, queued_input(queued), older, newer);
    }
}

static void read_queues(Turns *turns) {
    turns->false_leads = 0;
    for (CaseQueue *queue = turns->queues->queues; queue < turns->queues->queues + MAX_LANES;
         queue++)
        while (queue->read != queue->played) {
            QueuedCase *queued = case_queue_at(queue, queue->read);
            read_take(turns, queued);
            queue->read += queued_length(queued);
        }
}

/* Each of the leader's turns leaves the follower time for its own before the deadline. */
static void alternate(Turns *turns, Campaign *leader, Campaign *follower) {
    Comparison *comparison = turns->comparison;
    double length = FIRST_TURN_SECONDS, ratio = 1,
           grace = fmax(comparison->end, now()) + GRACE_SECONDS;
    for (bool more = true; more;) {
        double began = now();
        turns->turn_end = began + fmin(length, (comparison->end - began) / (1 + ratio));
        more = campaign_turn(leader);
        double led = now();
        if (!comparison_must_stop(comparison))
            campaign_turn(follower);
        ratio = (now() - led) / fmax(led - began, 1e-3);
        read_queues(turns);
        length = fmin(length * 2, LONGEST_TURN_SECONDS);
        if (now() + FIRST_TURN_SECONDS > comparison->end && now() < grace &&
            !has_broken(comparison) &&
            stats_wants_time(&comparison->stats[NEW], &comparison->runners[NEW]->profile, false))
            comparison->end = now() + FIRST_TURN_SECONDS * 2;
        more &= !is_settled(turns) && now() + FIRST_TURN_SECONDS < comparison->end;
    }
}

static void show_progress(void *owner, const Stats *stats) {
    const Comparison *comparison = ((const Group *)owner)->comparison;
    (void)stats;
    comparison->observer.progress(comparison->observer.owner, &comparison->stats[NEW],
                                  comparison->end);
}

static void run_campaigns(Turns *turns, int queues_fd) {
    Comparison *comparison = turns->comparison;
    const FindingSet *both = &comparison->findings[BOTH];
    ComparisonSide sides[SIDE_COUNT] = {[OLD] = {turns, ROLE_FOLLOWER, queues_fd, both,
                                                 judge_follower, follower_is_done,
                                                 &comparison->end},
                                        [NEW] = {turns, ROLE_LEADER, queues_fd, both, judge_leader,
                                                 leader_is_done, &comparison->end}};
    CampaignConfig lead = *turns->config;
    lead.deadline = INFINITY;
    lead.first = false;
    lead.progress = show_progress;
    lead.side = &sides[NEW];
    CampaignConfig follow = lead;
    follow.engine = ENGINE_FOLLOW;
    follow.runs = 0;
    follow.feedback = false;
    follow.diff = NULL;
    follow.seeds = &(BytesList){0};
    follow.side = &sides[OLD];
    Campaign *leader =
        campaign_open(&lead, &comparison->groups[BROKE].triage, &comparison->stats[NEW]);
    Campaign *follower =
        campaign_open(&follow, &comparison->groups[FIXED].triage, &comparison->stats[OLD]);
    alternate(turns, leader, follower);
    campaign_close(follower);
    campaign_close(leader);
}

void comparison_fuzz(Comparison *comparison, const CampaignConfig *config) {
    Triage *triage = &comparison->groups[BROKE].triage;
    Turns turns = {comparison, config, .queues = NULL};
    if (is_settled(&turns))
        return;
    int fd = shared_create(sizeof(CaseQueues), &triage->error);
    turns.queues = fd < 0 ? NULL : shared_map(fd, 0, sizeof(CaseQueues), &triage->error);
    triage->broken = !turns.queues;
    if (turns.queues) {
        run_campaigns(&turns, fd);
        munmap(turns.queues, sizeof(CaseQueues));
    }
    close(fd);
}

/* The two campaigns of a comparison. Processes that share a GPU slow each other down, so they take
 * turns: the new version is fuzzed on all lanes, and then the old one runs the same cases. */
#include "harness/case/input.h"
#include "harness/engine/tape.h"
#include "harness/finding/duel.h"

#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

/* Short turns report soonest, and long ones lose least to waiting for a large case at their end. */
static const double FIRST_TURN_SECONDS = 0.25, LONGEST_TURN_SECONDS = 10;
/* In one turn, the failures that are run again and do not come again. */
enum { MAX_FALSE_LEADS = 32 };

typedef struct Turns {
    Duel *duel;
    const Orders *orders;
    Tape *tape;
    double turn_end;
    int false_leads;
} Turns;

static bool has_broken(const Duel *duel) {
    const Ledger *ledger = &duel->ledgers[BROKE];
    for (size_t i = 0; i < ledger->count; i++)
        if (finding_is_grave(ledger->findings[i]) && !ledger->findings[i]->kept)
            return true;
    return false;
}

static bool is_settled(const Turns *turns) {
    return duel_must_stop(turns->duel) || (turns->orders->first && has_broken(turns->duel));
}

static bool leader_is_done(void *owner) {
    const Turns *turns = owner;
    bool full = false, empty = true;
    for (const Reel *reel = turns->tape->reels; reel < turns->tape->reels + MAX_LANES; reel++) {
        full |= reel->written - reel->read > REEL_SIZE / 2;
        empty &= reel->written == reel->read;
    }
    /* However short the time, the lanes get to start. */
    const Tally *tally = &turns->duel->tallies[NEW];
    bool started = !empty || tally->checked > 0 || tally->triage_seconds > 0;
    return full || is_settled(turns) || (started && now() > turns->turn_end);
}

static bool follower_is_done(void *owner) {
    const Turns *turns = owner;
    bool played = true;
    for (const Reel *reel = turns->tape->reels; reel < turns->tape->reels + MAX_LANES; reel++)
        played &= reel->played == reel->written;
    return played || duel_must_stop(turns->duel);
}

/* True if one of them fails alone on the side whose lanes have stopped. */
static bool judge_suspects(Duel *duel, Side side, const BytesList *inputs, size_t suspects) {
    bool found = false;
    /* However late it is, a failure of the new version is judged. */
    for (size_t i = 0;
         i < (found ? suspects : inputs->count) && !duel_trouble(duel) &&
         (!duel_must_stop(duel) || (side == NEW && i < suspects && !has_broken(duel)));
         i++) {
        Digest digests[SIDE_COUNT];
        duel_judge(duel, inputs->items[i], digests);
        found |= digest_failed(digests[side]);
        duel->courts[BROKE].triage.unjudged += side == NEW && i < suspects && stop_requested() &&
                                               !(digests[OLD].ran && digests[NEW].ran);
        duel->compared += side == NEW && digest_failed(digests[NEW]) && digests[OLD].ran;
    }
    return found;
}

static bool judge_leader(void *owner, const BytesList *inputs, size_t suspects) {
    return judge_suspects(((Turns *)owner)->duel, NEW, inputs, suspects);
}

static bool judge_follower(void *owner, const BytesList *inputs, size_t suspects) {
    return judge_suspects(((Turns *)owner)->duel, OLD, inputs, suspects);
}

static Finding *finding_for(const Ledger *ledger, Bytes input, Digest digest) {
    Case c = input_case(input);
    uint32_t symptom = symptom_of(digest.declined ? KIND_EXCEPTION : digest.kind, digest.rule);
    for (size_t i = 0; i < ledger->count; i++)
        if (finding_symptoms(ledger->findings[i]) & symptom && !ledger->findings[i]->group &&
            finding_covers(ledger->findings[i], &c))
            return ledger->findings[i];
    return NULL;
}

static void judge_again(Turns *turns, Take *take) {
    Duel *duel = turns->duel;
    Digest older = take->follower, newer = take->leader, again[SIDE_COUNT];
    if (duel_must_stop(duel) || turns->false_leads >= MAX_FALSE_LEADS) {
        duel->courts[BROKE].triage.unjudged +=
            duel_must_stop(duel) && digest_passed(older) && !digest_passed(newer);
        return;
    }
    duel_judge(duel, take_input(take), again);
    bool old_lapsed = digest_failed(older) && digest_passed(again[OLD]);
    duel->old_symptoms |= old_lapsed ? symptom_of(older.kind, older.rule) : 0;
    turns->false_leads += old_lapsed || (!digest_passed(newer) && digest_passed(again[NEW]));
}

/* An old bug's trigger excuses nothing: what counts is whether the old version failed this case. */
static void read_take(Turns *turns, Take *take) {
    Duel *duel = turns->duel;
    Digest older = take->follower, newer = take->leader;
    duel->compared +=
        older.ran && newer.ran && older.kind != KIND_UNSUPPORTED && newer.kind != KIND_UNSUPPORTED;
    Standing standing;
    if (standing_of(older, newer, &standing)) {
        Finding *known = standing == BOTH ? NULL
                                          : finding_for(&duel->ledgers[standing], take_input(take),
                                                        standing == FIXED ? older : newer);
        /* The leader has counted its own. */
        if (known)
            known->hits += standing == FIXED;
        else if (standing != BOTH)
            judge_again(turns, take);
    } else if (digest_failed(newer)) {
        judge_again(turns, take);
    } else {
        alteration_note(duel, take_input(take), older, newer);
    }
}

static void read_tape(Turns *turns) {
    turns->false_leads = 0;
    for (Reel *reel = turns->tape->reels; reel < turns->tape->reels + MAX_LANES; reel++)
        while (reel->read != reel->played) {
            Take *take = reel_at(reel, reel->read);
            read_take(turns, take);
            reel->read += take_length(take);
        }
}

/* Each of the leader's turns leaves the follower time for its own before the deadline. */
static void alternate(Turns *turns, Campaign *leader, Campaign *follower) {
    Duel *duel = turns->duel;
    double length = FIRST_TURN_SECONDS, ratio = 1, grace = fmax(duel->end, now()) + GRACE_SECONDS;
    for (bool more = true; more;) {
        double began = now();
        turns->turn_end = began + fmin(length, (duel->end - began) / (1 + ratio));
        more = campaign_turn(leader);
        double led = now();
        if (!duel_must_stop(duel))
            campaign_turn(follower);
        ratio = (now() - led) / fmax(led - began, 1e-3);
        read_tape(turns);
        length = fmin(length * 2, LONGEST_TURN_SECONDS);
        if (now() + FIRST_TURN_SECONDS > duel->end && now() < grace && !has_broken(duel) &&
            tally_wants_time(&duel->tallies[NEW], &duel->probers[NEW]->profile, false))
            duel->end = now() + FIRST_TURN_SECONDS * 2;
        more &= !is_settled(turns) && now() + FIRST_TURN_SECONDS < duel->end;
    }
}

static void show_progress(void *owner, const Tally *tally) {
    const Duel *duel = ((const Court *)owner)->duel;
    (void)tally;
    duel->clerk.progress(duel->clerk.owner, &duel->tallies[NEW], duel->end);
}

static void run_campaigns(Turns *turns, int tape_fd) {
    Duel *duel = turns->duel;
    const Ledger *both = &duel->ledgers[BOTH];
    Referee referees[SIDE_COUNT] = {
        [OLD] = {turns, ROLE_FOLLOWER, tape_fd, both, judge_follower, follower_is_done, &duel->end},
        [NEW] = {turns, ROLE_LEADER, tape_fd, both, judge_leader, leader_is_done, &duel->end}};
    Orders lead = *turns->orders;
    lead.deadline = INFINITY;
    lead.first = false;
    lead.progress = show_progress;
    lead.referee = &referees[NEW];
    Orders follow = lead;
    follow.engine = ENGINE_FOLLOW;
    follow.runs = 0;
    follow.feedback = false;
    follow.seeds = &(BytesList){0};
    follow.referee = &referees[OLD];
    Campaign *leader = campaign_open(&lead, &duel->courts[BROKE].triage, &duel->tallies[NEW]);
    Campaign *follower = campaign_open(&follow, &duel->courts[FIXED].triage, &duel->tallies[OLD]);
    alternate(turns, leader, follower);
    campaign_close(follower);
    campaign_close(leader);
}

void duel_fuzz(Duel *duel, const Orders *orders) {
    Triage *triage = &duel->courts[BROKE].triage;
    Turns turns = {duel, orders, .tape = NULL};
    if (is_settled(&turns))
        return;
    int fd = shared_create(sizeof(Tape), &triage->error);
    turns.tape = fd < 0 ? NULL : shared_map(fd, 0, sizeof(Tape), &triage->error);
    triage->broken = !turns.tape;
    if (turns.tape) {
        run_campaigns(&turns, fd);
        munmap(turns.tape, sizeof(Tape));
    }
    close(fd);
}

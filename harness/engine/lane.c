/* Runs each case through this lane's slot in the executor, under the sortfuzz process. */
#include "harness/base/process.h"
#include "harness/engine/case_queue.h"
#include "harness/engine/entry.h"
#include "harness/executor/dry.h"

#include <xxhash.h>

/* After a large dry case whose host code is this slow, sizes count again for this many times as
 * long. A small one is slow for another reason, such as a library's start. */
static const double SLOW_SECONDS = 0.1, SLOW_RATIO = 8;
enum { LARGE_DRY_COST = 1 << 16 };

/* The engines' entry points take no state. */
static struct {
    FuzzShared *fuzz;
    int number;
    SlotClient client;
    CaseQueue *queue; /* in a comparison */
} self;

FuzzShared *entry_attach(int *lane) {
    Error error;
    if (!self.fuzz && (!(self.fuzz = fuzz_shared_attach(&self.number, &error)) ||
                       !slot_view_map(&self.client.view, EXECUTOR_SHARED_FD, &self.fuzz->setup,
                                      self.number, &error)))
        engine_give_up(&error);
    if (self.fuzz->role && !self.queue && !(self.queue = case_queue_attach(self.number, &error)))
        engine_give_up(&error);
    *lane = self.number;
    return self.fuzz;
}

static void ring(FuzzShared *fuzz) {
    fuzz->doorbell++;
    word_wake(&fuzz->doorbell);
}

/* The state is set before the gate is read, and the sortfuzz process closes the gate before it
 * reads the states, so a lane that it sees as free starts nothing. */
static void enter(FuzzShared *fuzz, Lane *lane) {
    for (;;) {
        lane->state = LANE_BUSY;
        bool spent = fuzz->runs && fuzz->started >= fuzz->runs;
        if (!fuzz->closed && !spent && (!fuzz->runs || fuzz->started++ < fuzz->runs))
            return;
        lane->state = LANE_FREE;
        ring(fuzz);
        word_wait(&fuzz->closed, spent ? fuzz->closed : 1, 1);
    }
}

static void hand_over(FuzzShared *fuzz, Lane *lane, LaneState state) {
    fuzz_shared_close(fuzz);
    lane->state = state;
    ring(fuzz);
    while (lane->state == state)
        word_wait(&lane->state, state, 1);
}

static bool call(FuzzShared *fuzz, Lane *lane, const Case *c) {
    double time = now();
    if (!fuzz->first_case)
        fuzz->first_case = time;
    double allowed = time_allowed(c, fuzz->timeout);
    bool dry = fuzz->profile.dry;
    lane->sent_at = time;
    lane->deadline = time + (dry ? dry_time_allowed(allowed, fuzz->timeout) : allowed);
    slot_client_submit(&self.client);
    bool answered;
    while (!(answered = slot_client_wait(&self.client, 0.02)) && !fuzz->aborted) {
    }
    lane->deadline = 0;
    double spent = dry ? now() - time : 0;
    if (spent > SLOW_SECONDS && case_cost(c) > LARGE_DRY_COST)
        lane->slow_until = time + spent * SLOW_RATIO;
    return answered;
}

/* A known trigger does not say where its error comes from, so triage sees each place in it once. */
static bool raises_anew(const ReproducedTrigger *reproduced, const Verdict *verdict) {
    if (verdict->rule)
        return false;
    uint64_t hash =
        XXH3_64bits_withSeed(verdict->where, strlen(verdict->where),
                             XXH3_64bits(&reproduced->trigger, sizeof reproduced->trigger));
    return !atomic_exchange(&self.fuzz->raised[hash % COUNT_OF(self.fuzz->raised)], true);
}

static bool is_known(FuzzShared *fuzz, const Case *c, const Verdict *verdict) {
    ReproducedTrigger *reproduced =
        verdict->fatal
            ? NULL
            : fuzz_shared_reproduced_trigger(fuzz, c, symptom_of(verdict->kind, verdict->rule));
    reproduced = reproduced && !raises_anew(reproduced, verdict) ? reproduced : NULL;
    if (reproduced && fuzz->role != ROLE_FOLLOWER)
        reproduced->hits++;
    return reproduced;
}

static void count_checked(const FuzzShared *fuzz, Lane *lane, const Case *c) {
    lane->checked++;
    if (c->stress == STRESS_NONE && fuzz->stresses && !(fuzz->stresses & BIT(STRESS_NONE)))
        lane->unstressed++;
    int64_t lines = case_count(c) ? measure_of(c, MEASURE_LINES) : 0;
    if (lines > lane->most_lines)
        lane->most_lines = lines;
}

const Edges *entry_run(Bytes input, const Case *c) {
    FuzzShared *fuzz = self.fuzz;
    Lane *lane = &fuzz->lanes[self.number];
    /* Filling comes first, so that a pause never waits for it. */
    bool accepted = slot_client_prepare(&self.client, c, &fuzz->profile);
    enter(fuzz, lane);
    memcpy(lane->input, input.data, input.size);
    lane->input_size = (uint32_t)input.size;
    Verdict *verdict = &lane->verdict;
    verdict->kind = KIND_UNSUPPORTED;
    if (accepted && !call(fuzz, lane, c)) {
        hand_over(fuzz, lane, LANE_LOST);
        return NULL;
    }
    if (accepted)
        slot_client_judge(&self.client, c, &fuzz->profile, verdict, NULL);
    bool passed = verdict->kind == KIND_PASS;
    if (accepted && verdict->inconclusive)
        lane->inconclusive++;
    else if (verdict->kind == KIND_UNSUPPORTED)
        ++*(accepted && verdict->undelivered ? &lane->undelivered : &lane->unsupported);
    else if (verdict->kind != KIND_BROKEN)
        count_checked(fuzz, lane, c);
    if (accepted && verdict->kind != KIND_BROKEN) {
        case_counts_add_case(&lane->tried, c, verdict->kind != KIND_UNSUPPORTED);
        fuzz_shared_count(fuzz, self.number, c, self.client.request.call.features,
                          disposition_of(verdict));
        scope_note_excuse(&lane->scope, verdict);
    }
    if (accepted && !verdict->undelivered && !verdict->inconclusive)
        refusals_count(&fuzz->refusals, c, verdict->kind != KIND_UNSUPPORTED,
                       disposition_of(verdict) == DISPOSITION_WAIVED);
    bool expected = passed || verdict->kind == KIND_UNSUPPORTED || is_known(fuzz, c, verdict);
    if (self.queue
            ? case_queue_note(self.queue, fuzz, accepted ? &self.client : NULL, lane, c, expected)
            : expected)
        lane->state = LANE_FREE;
    else
        hand_over(fuzz, lane, LANE_FAILED);
    return passed ? &self.client.view.slot->reply.edges : NULL;
}

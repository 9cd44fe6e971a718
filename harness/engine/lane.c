/* Runs each case through this lane's slot in the executor, under the sortfuzz process. */
#include "harness/base/process.h"
#include "harness/engine/entry.h"
#include "harness/engine/tape.h"
#include "harness/executor/dry.h"

#include <xxhash.h>

/* After a large dry case whose host code is this slow, sizes count again for this many times as
 * long. A small one is slow for another reason, such as a library's start. */
static const double SLOW_SECONDS = 0.1, WARY_RATIO = 8;
enum { LARGE_DRY_COST = 1 << 16 };

/* The engines' entry points take no state. */
static struct {
    Board *board;
    int number;
    Caller caller;
    Reel *reel;           /* in a comparison */
    bool raised[1 << 16]; /* by the hash of a hazard and a failure's place */
} self;

Board *runner_board(int *lane) {
    Error error;
    if (!self.board &&
        (!(self.board = board_attach(&self.number, &error)) ||
         !berth_map(&self.caller.berth, HALL_FD, &self.board->setup, self.number, &error)))
        engine_give_up(&error);
    if (self.board->role && !self.reel && !(self.reel = reel_attach(self.number, &error)))
        engine_give_up(&error);
    *lane = self.number;
    return self.board;
}

static void ring(Board *board) {
    board->bell++;
    word_wake(&board->bell);
}

/* The state is set before the gate is read, and the sortfuzz process closes the gate before it
 * reads the states, so a lane that it sees as free starts nothing. */
static void enter(Board *board, Lane *lane) {
    for (;;) {
        lane->state = LANE_BUSY;
        bool spent = board->runs && board->started >= board->runs;
        if (!board->closed && !spent && (!board->runs || board->started++ < board->runs))
            return;
        lane->state = LANE_FREE;
        ring(board);
        word_wait(&board->closed, spent ? board->closed : 1, 1);
    }
}

static void hand_over(Board *board, Lane *lane, LaneState state) {
    board_close(board);
    lane->state = state;
    ring(board);
    while (lane->state == state)
        word_wait(&lane->state, state, 1);
}

static bool call(Board *board, Lane *lane, const Case *c) {
    double time = now();
    if (!board->first_case)
        board->first_case = time;
    double allowed = time_allowed(c, board->timeout);
    bool dry = board->profile.dry;
    lane->sent_at = time;
    lane->deadline = time + (dry ? dry_time_allowed(allowed, board->timeout) : allowed);
    caller_submit(&self.caller);
    bool answered;
    while (!(answered = caller_wait(&self.caller, 0.02)) && !board->aborted) {
    }
    lane->deadline = 0;
    double spent = dry ? now() - time : 0;
    if (spent > SLOW_SECONDS && case_cost(c) > LARGE_DRY_COST)
        lane->wary_until = time + spent * WARY_RATIO;
    return answered;
}

/* A hazard does not say where its error comes from, so triage sees each place in it once. */
static bool raises_anew(const Hazard *hazard, const Verdict *verdict) {
    if (verdict->rule)
        return false;
    uint64_t hash = XXH3_64bits_withSeed(verdict->where, strlen(verdict->where),
                                         XXH3_64bits(&hazard->trigger, sizeof hazard->trigger));
    bool *raised = &self.raised[hash % COUNT_OF(self.raised)], before = *raised;
    *raised = true;
    return !before;
}

static bool is_known(Board *board, const Case *c, const Verdict *verdict) {
    Hazard *hazard =
        verdict->fatal ? NULL : board_hazard(board, c, symptom_of(verdict->kind, verdict->rule));
    hazard = hazard && !raises_anew(hazard, verdict) ? hazard : NULL;
    if (hazard && board->role != ROLE_FOLLOWER)
        hazard->hits++;
    return hazard;
}

static void count_checked(const Board *board, Lane *lane, const Case *c) {
    lane->checked++;
    if (c->stress == STRESS_NONE && board->stresses && !(board->stresses & BIT(STRESS_NONE)))
        lane->unstressed++;
    int64_t lines = case_count(c) ? measure_of(c, MEASURE_LINES) : 0;
    if (lines > lane->most_lines)
        lane->most_lines = lines;
}

const Edges *runner_run(Bytes input, const Case *c) {
    Board *board = self.board;
    Lane *lane = &board->lanes[self.number];
    /* Filling comes first, so that a pause never waits for it. */
    bool accepted = caller_prepare(&self.caller, c, &board->profile);
    enter(board, lane);
    memcpy(lane->input, input.data, input.size);
    lane->input_size = (uint32_t)input.size;
    Verdict *verdict = &lane->verdict;
    verdict->kind = KIND_UNSUPPORTED;
    if (accepted && !call(board, lane, c)) {
        hand_over(board, lane, LANE_LOST);
        return NULL;
    }
    if (accepted)
        caller_judge(&self.caller, c, &board->profile, verdict, NULL);
    bool passed = verdict->kind == KIND_PASS;
    if (accepted && verdict->inconclusive)
        lane->inconclusive++;
    else if (verdict->kind == KIND_UNSUPPORTED)
        ++*(accepted && verdict->undelivered ? &lane->undelivered : &lane->unsupported);
    else if (verdict->kind != KIND_BROKEN)
        count_checked(board, lane, c);
    if (accepted && verdict->kind != KIND_BROKEN) {
        tried_count(&lane->tried, c, verdict->kind != KIND_UNSUPPORTED);
        board_count(board, self.number, c, self.caller.request.call.features, fate_of(verdict));
        scope_note_excuse(&lane->scope, verdict);
    }
    if (accepted && !verdict->undelivered && !verdict->inconclusive)
        refusals_count(&board->refusals, c, verdict->kind != KIND_UNSUPPORTED);
    bool expected = passed || verdict->kind == KIND_UNSUPPORTED || is_known(board, c, verdict);
    if (self.reel ? reel_note(self.reel, board, accepted ? &self.caller : NULL, lane, c, expected)
                  : expected)
        lane->state = LANE_FREE;
    else
        hand_over(board, lane, LANE_FAILED);
    return passed ? &self.caller.berth.slot->reply.edges : NULL;
}

/* Puts a call through its stress. Several make the call more than once, each time on the image as
 * it arrived, and stop at the first that does not return SORTFUZZ_OK. */
#include "harness/executor/slot_server.h"

static bool went_well(const SlotServer *server) {
    return server->view.slot->reply.status == SORTFUZZ_OK;
}

static void call_afresh(SlotServer *server, const Request *request, Conditions conditions) {
    memcpy(slot_view_image(&server->view, &request->plan), server->original.data,
           server->original.size);
    slot_server_call(server, request, conditions);
}

bool stress_take_baseline(SlotServer *server, const Request *request) {
    slot_server_call(server, request, (Conditions){0});
    if (!went_well(server))
        return false;
    vote_add(&server->vote, &server->view, &request->plan);
    vote_trust_first(&server->vote);
    return true;
}

/* The first allocation fails, then the second, and so on, until the target has all that it wants or
 * claims to have done without. So the checker always gets a result. Past the eighth, the steps
 * grow. */
static void starve(SlotServer *server, const Request *request) {
    const Reply *reply = &server->view.slot->reply;
    for (int block = 1;; block += 1 + block / 8 * 4) {
        call_afresh(server, request, (Conditions){.failing_block = block});
        bool excused = !went_well(server) && reply->status != STATUS_SCRATCH_OVERRUN;
        if (server->scratch_count < block || server->starved || reply->context_lost || !excused)
            return;
    }
}

static void repeat(SlotServer *server, const Request *request, Timing timing) {
    for (int round = 0; round < REPEATS; round++) {
        call_afresh(server, request, (Conditions){.timing = timing});
        if (!went_well(server))
            return;
        vote_add(&server->vote, &server->view, &request->plan);
    }
    vote_decide(&server->vote, &server->view, &request->plan);
}

static void repeat_in_traffic(SlotServer *server, const Request *request) {
    if (stress_take_baseline(server, request))
        repeat(server, request, TIMING_TRAFFIC);
}

/* A kernel's first launch loads it, which outlasts a hold. The first call also maps the guarded
 * pages. */
static void rehearse_and_call(SlotServer *server, const Request *request, Timing timing) {
    Conditions conditions = {.guarded = true, .side = GUARD_IN_MIDDLE};
    slot_server_call(server, request, conditions);
    conditions.timing = timing;
    if (went_well(server))
        call_afresh(server, request, conditions);
}

static void call_many_times(SlotServer *server, const Request *request) {
    server->original =
        bytes_copy(slot_view_image(&server->view, &request->plan), (size_t)request->plan.size);
    switch (request->stress) {
    case STRESS_FAILING_SCRATCH: starve(server, request); break;
    case STRESS_REPEATS: repeat(server, request, TIMING_AT_ONCE); break;
    case STRESS_TRAFFIC: repeat_in_traffic(server, request); break;
    case STRESS_CONCURRENT: stress_call_concurrently(server, request); break;
    case STRESS_BUSY_STREAM: rehearse_and_call(server, request, TIMING_HELD); break;
    default: rehearse_and_call(server, request, TIMING_CAPTURED); break;
    }
}

void stress_serve(SlotServer *server, const Request *request) {
    Stress stress = request->stress;
    if (STRESSES[stress].calls > 1)
        call_many_times(server, request);
    else
        slot_server_call(
            server, request,
            (Conditions){.misaligned = stress == STRESS_MISALIGNED_SCRATCH,
                         .guarded = stress != STRESS_MISALIGNED_SCRATCH,
                         .side = stress == STRESS_FENCE_AFTER ? GUARD_AT_END : GUARD_AT_START});
    stress_free(server);
}

void stress_free(SlotServer *server) {
    bytes_free(&server->original);
    vote_clear(&server->vote);
    guard_pages_trim(&server->guard_pages);
}

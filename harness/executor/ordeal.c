/* Puts a call through its stress. Several make the call more than once, each time on the image as
 * it arrived, and stop at the first that does not return SORTFUZZ_OK. */
#include "harness/executor/station.h"

static bool went_well(const Station *station) {
    return station->berth.slot->reply.status == SORTFUZZ_OK;
}

static void call_afresh(Station *station, const Request *request, Conditions conditions) {
    memcpy(berth_image(&station->berth, &request->plan), station->original.data,
           station->original.size);
    station_call(station, request, conditions);
}

bool ordeal_set_standard(Station *station, const Request *request) {
    station_call(station, request, (Conditions){0});
    if (!went_well(station))
        return false;
    vote_add(&station->vote, &station->berth, &request->plan);
    vote_trust_first(&station->vote);
    return true;
}

/* The first allocation fails, then the second, and so on, until the target has all that it wants or
 * claims to have done without. So the checker always gets a result. */
static void starve(Station *station, const Request *request) {
    const Reply *reply = &station->berth.slot->reply;
    for (int block = 1;; block++) {
        call_afresh(station, request, (Conditions){.failing_block = block});
        bool excused =
            went_well(station) ? station->target->lenient : reply->status != STATUS_SCRATCH_OVERRUN;
        if (station->scratch_count < block || station->starved || reply->spoiled || !excused)
            return;
    }
}

static void repeat(Station *station, const Request *request, Timing timing) {
    for (int round = 0; round < REPEATS; round++) {
        call_afresh(station, request, (Conditions){.timing = timing});
        if (!went_well(station))
            return;
        vote_add(&station->vote, &station->berth, &request->plan);
    }
    vote_decide(&station->vote, &station->berth, &request->plan);
}

static void repeat_in_traffic(Station *station, const Request *request) {
    if (ordeal_set_standard(station, request))
        repeat(station, request, TIMING_FLOODED);
}

/* A kernel's first launch loads it, which outlasts a hold. The first call also maps the pens. */
static void rehearse_and_call(Station *station, const Request *request, Timing timing) {
    Conditions conditions = {.penned = true, .side = PEN_MIDDLE};
    station_call(station, request, conditions);
    conditions.timing = timing;
    if (went_well(station))
        call_afresh(station, request, conditions);
}

static void call_many_times(Station *station, const Request *request) {
    station->original =
        bytes_copy(berth_image(&station->berth, &request->plan), (size_t)request->plan.size);
    switch (request->stress) {
    case STRESS_FAILING_SCRATCH: starve(station, request); break;
    case STRESS_REPEATS: repeat(station, request, TIMING_AT_ONCE); break;
    case STRESS_TRAFFIC: repeat_in_traffic(station, request); break;
    case STRESS_CONCURRENT: clones_call(station, request); break;
    case STRESS_BUSY_STREAM: rehearse_and_call(station, request, TIMING_HELD); break;
    default: rehearse_and_call(station, request, TIMING_CAPTURED); break;
    }
}

void ordeal_conduct(Station *station, const Request *request) {
    Stress stress = request->stress;
    if (stress_calls(stress) > 1)
        call_many_times(station, request);
    else
        station_call(station, request,
                     (Conditions){.misaligned = stress == STRESS_MISALIGNED_SCRATCH,
                                  .penned = stress != STRESS_MISALIGNED_SCRATCH,
                                  .side = stress == STRESS_FENCE_AFTER ? PEN_END : PEN_START});
    ordeal_tidy(station);
}

void ordeal_tidy(Station *station) {
    bytes_free(&station->original);
    vote_clear(&station->vote);
    pens_trim(&station->pens);
}

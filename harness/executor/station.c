#include "harness/executor/station.h"

Station *station_open(const Target *target, const Device *device, const Setup *setup,
                      const Berth *berth, Error *error) {
    void *state = device->open_lane(setup, berth, error);
    if (!state)
        return NULL;
    Station *station = allocate(1, sizeof *station);
    station->target = target;
    station->device = device;
    station->state = state;
    station->berth = *berth;
    station->trace.anchor = (uintptr_t)target->invoke;
    return station;
}

static void *give_scratch(sortfuzz_call *call, uint64_t bytes) {
    Station *station = (Station *)call;
    /* Scratch out of all proportion to the largest image would only exhaust the machine. */
    bool possible = station->scratch_count++ < MAX_SCRATCH_BLOCKS &&
                    bytes / 8 <= (uint64_t)station->berth.arena_size;
    void *block = possible ? station->device->scratch(station->state, bytes) : NULL;
    station->starved |= !block;
    return block;
}

static void *origin_of(const Plan *plan, uint8_t **arrays, Array array) {
    const Span *span = &plan->spans[array];
    return span->element_size ? arrays[array] + (span->origin - span->at) : NULL;
}

static bool station_begin(Station *station, const Request *request) {
    const Plan *plan = &request->plan;
    sortfuzz_call *call = &station->call;
    Reply *reply = &station->berth.slot->reply;
    *call = request->call;
    reply->spoiled = false;
    reply->result = (sortfuzz_result){.dtype = call->dtype, .rank = call->rank};
    memcpy(reply->result.shape, call->shape, sizeof call->shape);

    uint8_t *arrays[ARRAY_COUNT] = {0};
    station->scratch_count = 0;
    station->starved = !station->device->stage(
        station->state, plan, berth_image(&station->berth, plan), arrays, &call->stream);
    call->keys = origin_of(plan, arrays, ARRAY_KEYS);
    call->begins = origin_of(plan, arrays, ARRAY_BEGINS);
    call->ends = origin_of(plan, arrays, ARRAY_ENDS);
    call->values = origin_of(plan, arrays, ARRAY_VALUES);
    call->sorted = origin_of(plan, arrays, ARRAY_SORTED);
    call->indices = origin_of(plan, arrays, ARRAY_INDICES);
    call->sorted_values = origin_of(plan, arrays, ARRAY_SORTED_VALUES);
    call->scratch = give_scratch;
    call->result = &reply->result;
    trace_begin(&station->trace);
    return !station->starved;
}

void station_end(Station *station, const Request *request, int32_t status) {
    Reply *reply = &station->berth.slot->reply;
    trace_end(&station->trace, reply);
    reply->status = status;
    reply->result.message[sizeof reply->result.message - 1] = '\0';
    station->device->finish(station->state, &request->plan,
                            berth_image(&station->berth, &request->plan), reply);
    if (station->starved && !reply->spoiled)
        reply->status = SORTFUZZ_UNSUPPORTED;
}

void station_serve(Station *station, const Request *request) {
    const Target *target = station->target;
    bool staged = station_begin(station, request);
    station_end(station, request,
                staged ? target->invoke(&target->declared, &station->call) : SORTFUZZ_UNSUPPORTED);
}

#include "harness/executor/station.h"

#include <errno.h>

Station *station_open(const Target *target, const Device *device, const Setup *setup,
                      const Berth *berth, Error *error) {
    void *state = device->open_lane(setup, berth, error);
    if (!state)
        return NULL;
    Station *station = allocate(1, sizeof *station);
    station->target = target;
    station->device = device;
    station->state = state;
    station->setup = *setup;
    station->berth = *berth;
    station->pens.rig = device->rig;
    station->trace.anchor = (uintptr_t)target->invoke;
    return station;
}

static void *take_scratch(Station *station, uint64_t bytes) {
    size_t alignment = station->target->profile.scratch_alignment;
    if (station->conditions.penned)
        return pens_scratch(&station->pens, bytes, alignment);
    size_t shift = station->conditions.misaligned ? alignment : 0;
    uint8_t *block = station->device->scratch(station->state, bytes + shift);
    return block ? block + shift : NULL;
}

static bool can_afford(Station *station, uint64_t bytes) {
    /* Scratch out of all proportion to the largest image would only exhaust the machine. */
    if (bytes / 8 > (uint64_t)station->berth.arena_size)
        return false;
    station->host_bytes += station->target->profile.device == SORTFUZZ_CPU ? (int64_t)bytes : 0;
    return !station->setup.memory || station->host_bytes <= station->setup.memory;
}

static void *give_scratch(sortfuzz_call *call, uint64_t bytes) {
    Station *station = (Station *)call;
    int failing = station->conditions.failing_block;
    bool possible = ++station->scratch_count <= MAX_SCRATCH_BLOCKS && can_afford(station, bytes);
    if (possible && failing && station->scratch_count >= failing)
        return NULL;
    void *block = possible ? take_scratch(station, bytes) : NULL;
    station->starved |= !block;
    return block;
}

/* Takes the staged arrays, and queues all that the conditions put before the target's work. */
static bool arrange(Station *station, const Plan *plan, uint8_t **arrays) {
    const Conditions *conditions = &station->conditions;
    const Rig *rig = station->device->rig;
    void *stream = station->call.stream;
    Pens *pens = &station->pens;
    if (conditions->penned && !pens_assign(pens, conditions->side, plan, arrays, stream))
        return false;
    if (conditions->penned && conditions->timing != TIMING_AT_ONCE)
        pens_clear(pens);
    if (conditions->timing == TIMING_HELD) {
        *berth_gate(&station->berth) = 0;
        if (!rig->hold(stream, berth_gate(&station->berth)))
            return false;
    }
    if (conditions->timing == TIMING_FLOODED && !rig->flood(stream))
        return false;
    if (conditions->timing == TIMING_CAPTURED)
        rig->begin_capture(stream);
    else if (conditions->penned)
        pens_load(pens);
    return true;
}

/* The second launch finds whatever the first left in the target's own memory. */
static void run_graph(Station *station, int32_t status) {
    const Rig *rig = station->device->rig;
    void *stream = station->pens.stream, *graph = rig->end_capture(stream);
    if (!graph)
        return;
    for (int launch = 0; launch < 2 && status == SORTFUZZ_OK; launch++) {
        pens_load(&station->pens);
        rig->launch_graph(graph, stream);
    }
    rig->free_graph(graph);
}

static void *origin_of(const Plan *plan, uint8_t **arrays, Array array) {
    const Span *span = &plan->spans[array];
    return span->element_size && arrays[array] ? arrays[array] + (span->origin - span->at) : NULL;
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
    station->host_bytes = plan->size * 2;
    uint8_t *image = berth_image(&station->berth, plan);
    station->starved =
        !station->device->stage(station->state, plan, image, arrays, &call->stream) ||
        !arrange(station, plan, arrays);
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

/* A target may return anything, such as a cudaError_t, which must not pass for a status of ours. */
static int32_t invoke(Station *station) {
    errno = 0; /* The handler of a fault reads it. */
    int32_t status = station->target->invoke(&station->target->declared, &station->call);
    if (status < STATUS_FAULT)
        return status;
    char *message = station->berth.slot->reply.result.message;
    if (!message[0])
        snprintf(message, sizeof station->call.result->message, UNKNOWN_STATUS_WORDS, status);
    return -1;
}

int32_t station_start(Station *station, const Request *request, Conditions conditions) {
    const Rig *rig = station->device->rig;
    conditions.penned &= rig != NULL;
    if (!rig || !rig->hold)
        conditions.timing = TIMING_AT_ONCE;
    station->conditions = conditions;
    if (station_begin(station, request))
        return invoke(station);
    station->conditions = (Conditions){0};
    return SORTFUZZ_UNSUPPORTED;
}

void station_finish(Station *station, const Request *request, int32_t status) {
    Reply *reply = &station->berth.slot->reply;
    trace_end(&station->trace, reply);
    if (station->conditions.timing == TIMING_CAPTURED)
        run_graph(station, status);
    if (station->conditions.timing == TIMING_FLOODED)
        station->device->rig->ebb(station->call.stream);
    if (station->conditions.penned)
        pens_unload(&station->pens);
    reply->status = status;
    reply->result.message[sizeof reply->result.message - 1] = '\0';
    station->device->finish(station->state, &request->plan,
                            berth_image(&station->berth, &request->plan), reply);
    if (station->starved && !reply->spoiled && status != STATUS_FAULT) {
        reply->status = SORTFUZZ_UNSUPPORTED;
        SET_TEXT(reply->result.message, "there was no room for its arrays and scratch");
    }
}

void station_call(Station *station, const Request *request, Conditions conditions) {
    station_finish(station, request, station_start(station, request, conditions));
}

void station_end(Station *station, const Request *request, int32_t status) {
    station_finish(station, request, status);
    ordeal_tidy(station);
}

void station_serve(Station *station, const Request *request) {
    if (request->stress == STRESS_NONE)
        station_call(station, request, (Conditions){0});
    else
        ordeal_conduct(station, request);
}

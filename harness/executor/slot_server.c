#include "harness/executor/slot_server.h"

#include <errno.h>
#include <inttypes.h>

SlotServer *slot_server_open(const Target *target, const Device *device, const Setup *setup,
                             const SlotView *view, Error *error) {
    void *state = device->open_lane(setup, view, error);
    if (!state)
        return NULL;
    SlotServer *server = allocate(1, sizeof *server);
    server->target = target;
    server->device = device;
    server->state = state;
    server->setup = *setup;
    server->view = *view;
    server->guard_pages.ops = device->ops;
    server->trace.anchor = (uintptr_t)target->invoke;
    return server;
}

static void *take_scratch(SlotServer *server, uint64_t bytes) {
    size_t alignment = server->target->profile.scratch_alignment;
    if (server->conditions.guarded)
        return guard_pages_scratch(&server->guard_pages, bytes, alignment);
    size_t shift = server->conditions.misaligned ? alignment : 0;
    uint8_t *block = server->device->scratch(server->state, bytes + shift);
    return block ? block + shift : NULL;
}

static bool can_afford(SlotServer *server, uint64_t bytes) {
    /* Scratch out of all proportion to the largest image would only exhaust the machine. */
    if (bytes / 8 > (uint64_t)server->view.arena_size)
        return false;
    server->host_bytes += server->target->profile.device == SORTFUZZ_CPU ? (int64_t)bytes : 0;
    return !server->setup.memory || server->host_bytes <= server->setup.memory;
}

static void *give_scratch(sortfuzz_call *call, uint64_t bytes) {
    SlotServer *server = (SlotServer *)call;
    int failing = server->conditions.failing_block;
    bool possible = ++server->scratch_count <= MAX_SCRATCH_BLOCKS && can_afford(server, bytes);
    if (possible && failing && server->scratch_count >= failing)
        return NULL;
    void *block = possible ? take_scratch(server, bytes) : NULL;
    server->starved |= !block;
    server->negative_scratch = min_of(server->negative_scratch, (int64_t)bytes);
    return block;
}

/* Takes the staged arrays, and queues all that the conditions put before the target's work. */
static bool arrange(SlotServer *server, const Plan *plan, uint8_t **arrays) {
    const Conditions *conditions = &server->conditions;
    const DeviceOps *ops = server->device->ops;
    void *stream = server->call.stream;
    GuardPages *guard_pages = &server->guard_pages;
    if (conditions->guarded &&
        !guard_pages_assign(guard_pages, conditions->side, plan, arrays, stream))
        return false;
    if (conditions->guarded && conditions->timing != TIMING_AT_ONCE)
        guard_pages_clear(guard_pages);
    if (conditions->timing == TIMING_HELD) {
        *slot_view_gate(&server->view) = 0;
        if (!ops->hold(stream, slot_view_gate(&server->view)))
            return false;
    }
    if (conditions->timing == TIMING_TRAFFIC && !ops->start_traffic(stream))
        return false;
    if (conditions->timing == TIMING_CAPTURED)
        ops->begin_capture(stream);
    else if (conditions->guarded)
        guard_pages_load(guard_pages);
    return true;
}

/* The second launch finds whatever the first left in the target's own memory. */
static void run_graph(SlotServer *server, int32_t status) {
    const DeviceOps *ops = server->device->ops;
    void *stream = server->guard_pages.stream, *graph = ops->end_capture(stream);
    if (!graph)
        return;
    for (int launch = 0; launch < 2 && status == SORTFUZZ_OK; launch++) {
        guard_pages_load(&server->guard_pages);
        ops->launch_graph(graph, stream);
    }
    ops->free_graph(graph);
}

static void *origin_of(const Plan *plan, uint8_t **arrays, Array array) {
    const Span *span = &plan->spans[array];
    return span->element_size && arrays[array] ? arrays[array] + (span->origin - span->at) : NULL;
}

static bool slot_server_begin(SlotServer *server, const Request *request) {
    const Plan *plan = &request->plan;
    sortfuzz_call *call = &server->call;
    Reply *reply = &server->view.slot->reply;
    *call = request->call;
    reply->context_lost = false;
    reply->result = request_result(request);

    uint8_t *arrays[ARRAY_COUNT] = {0};
    server->scratch_count = 0;
    server->negative_scratch = 0;
    server->host_bytes = plan->size * 2;
    uint8_t *image = slot_view_image(&server->view, plan);
    server->starved = !server->device->stage(server->state, plan, image, arrays, &call->stream) ||
                      !arrange(server, plan, arrays);
    call->keys = origin_of(plan, arrays, ARRAY_KEYS);
    call->begins = origin_of(plan, arrays, ARRAY_BEGINS);
    call->ends = origin_of(plan, arrays, ARRAY_ENDS);
    if (call->begins && !call->ends) /* The offsets are packed. */
        call->ends =
            (const void *)((const uint8_t *)call->begins + plan->spans[ARRAY_BEGINS].element_size);
    call->lengths = origin_of(plan, arrays, ARRAY_LENGTHS);
    call->values = origin_of(plan, arrays, ARRAY_VALUES);
    call->sorted = origin_of(plan, arrays, ARRAY_SORTED);
    call->indices = origin_of(plan, arrays, ARRAY_INDICES);
    call->sorted_values = origin_of(plan, arrays, ARRAY_SORTED_VALUES);
    call->scratch = give_scratch;
    call->result = &reply->result;
    trace_begin(&server->trace);
    return !server->starved;
}

/* A target may return anything, such as a cudaError_t, which must not pass for a status of ours. */
static int32_t invoke(SlotServer *server) {
    errno = 0; /* The handler of a fault reads it. */
    int32_t status = server->target->invoke(&server->target->declared, &server->call);
    if (status < STATUS_FAULT)
        return status;
    char *message = server->view.slot->reply.result.message;
    if (!message[0])
        snprintf(message, sizeof server->call.result->message, UNKNOWN_STATUS_WORDS, status);
    return -1;
}

int32_t slot_server_start(SlotServer *server, const Request *request, Conditions conditions) {
    const DeviceOps *ops = server->device->ops;
    conditions.guarded &= ops != NULL;
    if (!ops || !ops->hold)
        conditions.timing = TIMING_AT_ONCE;
    server->conditions = conditions;
    if (slot_server_begin(server, request))
        return invoke(server);
    server->conditions = (Conditions){0};
    return SORTFUZZ_UNSUPPORTED;
}

void slot_server_finish(SlotServer *server, const Request *request, int32_t status) {
    Reply *reply = &server->view.slot->reply;
    trace_end(&server->trace, reply);
    if (server->conditions.timing == TIMING_CAPTURED)
        run_graph(server, status);
    if (server->conditions.timing == TIMING_TRAFFIC)
        server->device->ops->stop_traffic(server->call.stream);
    if (server->conditions.guarded)
        guard_pages_unload(&server->guard_pages);
    reply->status = status;
    reply->result.message[sizeof reply->result.message - 1] = '\0';
    server->device->finish(server->state, &request->plan,
                           slot_view_image(&server->view, &request->plan), reply);
    if (!server->starved || reply->context_lost || status == STATUS_FAULT)
        return;
    if (server->negative_scratch) {
        reply->status = SORTFUZZ_ERROR;
        SET_TEXT(reply->result.message, "it asked for %" PRId64 " bytes of scratch",
                 server->negative_scratch);
    } else {
        reply->status = SORTFUZZ_UNSUPPORTED;
        SET_TEXT(reply->result.message, "there was no room for its arrays and scratch");
    }
}

void slot_server_call(SlotServer *server, const Request *request, Conditions conditions) {
    slot_server_finish(server, request, slot_server_start(server, request, conditions));
}

void slot_server_end(SlotServer *server, const Request *request, int32_t status) {
    slot_server_finish(server, request, status);
    stress_free(server);
}

void slot_server_serve(SlotServer *server, const Request *request) {
    if (request->stress == STRESS_NONE || STRESSES[request->stress].delays)
        slot_server_call(server, request, (Conditions){0});
    else
        stress_serve(server, request);
}

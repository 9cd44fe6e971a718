/* The executor program: `executor TARGET.so`, with ExecutorShared as the first shared descriptor.
 */
#include "harness/base/file.h"
#include "harness/base/process.h"
#include "harness/executor/dry.h"
#include "harness/executor/faults.h"
#include "harness/executor/marked.h"
#include "harness/executor/sanitizer.h"

#include <dlfcn.h>
#include <libgen.h>
#include <pthread.h>
#include <unistd.h>

typedef struct ExecutorState {
    ExecutorShared *shared;
    Setup setup;
    const char *folder; /* of this program */
    const char *path;
    Target target;
    const Device *device;
    pthread_mutex_t turn; /* for a target that is not thread-safe */
    _Atomic int next_lane;
    _Atomic int ready_lanes;
} ExecutorState;

static void await_request(Slot *slot, Request *request) {
    for (uint32_t asked = slot->asked; !slot_take(slot, request); asked = slot->asked)
        word_wait(&slot->asked, asked, 60);
}

static void sort(ExecutorState *state, SlotServer *server, const Request *request,
                 sigjmp_buf landing) {
    if (state->target.declared.serial)
        pthread_mutex_lock(&state->turn);
    if (sigsetjmp(landing, 0) == 0)
        slot_server_serve(server, request);
    else
        slot_server_end(server, request, STATUS_FAULT);
    if (state->target.declared.serial)
        pthread_mutex_unlock(&state->turn);
}

static bool watch_host_code(Trace *trace, Error *error) {
    Dl_info library;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    trace->library = dladdr((void *)trace->anchor, &library) ? (uintptr_t)library.dli_fbase : 0;
    return (trace->reached = shared_map(REACHED_FD, 0, MAX_MARKS, error));
}

static void *serve_lane(void *argument) {
    ExecutorState *state = argument;
    const Setup *setup = &state->setup;
    int lane = state->next_lane++;
    if (setup->pinned)
        pin_thread(setup->cores[lane]);
    sigjmp_buf landing;
    faults_prepare_thread(setup->survive ? &landing : NULL);
    SlotView view;
    Error error;
    SlotServer *server = NULL;
    if (slot_view_map(&view, FIRST_SHARED_FD, setup, lane, &error)) {
        view.arena_size = setup->dry ? DRY_ARENA_SIZE : view.arena_size;
        server = slot_server_open(&state->target, state->device, setup, &view, &error);
    }
    Marked *marked = NULL;
    if (server && lane_is_marked(setup, lane))
        server = (marked = marked_open(state->path, &state->target, state->folder, &error)) ? server
                                                                                            : NULL;
    if (!server || (setup->host_marks && !watch_host_code(&server->trace, &error)))
        executor_shared_give_up(state->shared, STAGE_NO_DEVICE, &error);

    Request request = {.ticket = view.slot->asked};
    if (++state->ready_lanes == setup->lanes)
        executor_shared_announce(state->shared, STAGE_READY);
    for (;;) {
        await_request(view.slot, &request);
        if (marked)
            marked_begin(marked, server, &request);
        sort(state, server, &request, landing);
        if (marked)
            marked_collect(marked, server);
        slot_answer(view.slot, &request);
    }
}

static void open_target(ExecutorState *state, const char *folder, const char *path) {
    ExecutorShared *shared = state->shared;
    Error error;
    state->folder = folder;
    state->path = path;
    if (state->setup.dry ? !dry_load(folder, path, &shared->fault.misled, &state->target, &error)
                         : !target_load(path, &state->target, &error))
        executor_shared_give_up(shared, STAGE_BAD_TARGET, &error);
    if (state->setup.tool == TOOL_MARKS && !state->setup.lanes &&
        !marked_describe(path, &state->target.profile, &error))
        executor_shared_give_up(shared, STAGE_BAD_TARGET, &error);
    shared->profile = state->target.profile;
    SET_TEXT(shared->overrider, "%s", state->target.overrider);
    if (state->setup.spell)
        state->target.declared.spell(&state->setup.request.call, &shared->spelling);
    if (state->setup.gpu < 0)
        return;
    state->device = target_device(&state->target, folder, &error);
    if (state->device && tool_is_sanitizer(state->setup.tool))
        state->device = cuda_module_part(folder, "EXACT_DEVICE", &error);
    if (!state->device ||
        !state->device->open(&state->setup, state->setup.launches ? trace_launch : NULL,
                             shared->device, sizeof shared->device, &error))
        executor_shared_give_up(shared, STAGE_NO_DEVICE, &error);
}

int main(int argc, char **argv) {
    Error error;
    ExecutorState state = {.turn = PTHREAD_MUTEX_INITIALIZER};
    state.shared = shared_map(FIRST_SHARED_FD, 0, sizeof(ExecutorShared), &error);
    if (argc != 2 || !state.shared) {
        fputs("This program is started by sortfuzz.\n", stderr);
        return EXIT_USAGE;
    }
    state.setup = state.shared->setup;
    faults_record_in(&state.shared->fault);
    Path program = path_of("%s", argv[0]);
    open_target(&state, dirname(program.text), argv[1]);

    for (int lane = 0; lane < state.setup.lanes; lane++) {
        pthread_t thread;
        int cause = pthread_create(&thread, NULL, serve_lane, &state);
        if (cause) {
            error_set(&error, "cannot start a lane: %s", strerror(cause));
            executor_shared_give_up(state.shared, STAGE_NO_DEVICE, &error);
        }
    }
    if (state.setup.lanes == 0)
        executor_shared_announce(state.shared, STAGE_READY);
    for (;;)
        pause();
}

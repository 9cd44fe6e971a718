/* The executor program: `executor TARGET.so`, with its hall as the first shared descriptor. */
#include "harness/base/file.h"
#include "harness/base/process.h"
#include "harness/executor/dry.h"
#include "harness/executor/faults.h"
#include "harness/executor/marked.h"
#include "harness/executor/sanitizer.h"

#include <libgen.h>
#include <pthread.h>
#include <unistd.h>

typedef struct Server {
    Hall *hall;
    Setup setup;
    const char *folder; /* of this program */
    const char *path;
    Target target;
    const Device *device;
    pthread_mutex_t turn; /* for a target that is not thread-safe */
    _Atomic int next_lane;
    _Atomic int ready_lanes;
} Server;

static void await_request(Slot *slot, Request *request) {
    for (uint32_t asked = slot->asked; !slot_take(slot, request); asked = slot->asked)
        word_wait(&slot->asked, asked, 60);
}

static void sort(Server *server, Station *station, const Request *request, sigjmp_buf landing) {
    if (server->target.declared.serial)
        pthread_mutex_lock(&server->turn);
    if (sigsetjmp(landing, 0) == 0)
        station_serve(station, request);
    else
        station_end(station, request, STATUS_FAULT);
    if (server->target.declared.serial)
        pthread_mutex_unlock(&server->turn);
}

static void *serve_lane(void *argument) {
    Server *server = argument;
    const Setup *setup = &server->setup;
    int lane = server->next_lane++;
    if (setup->pinned)
        pin_thread(setup->cores[lane]);
    sigjmp_buf landing;
    faults_prepare_thread(setup->survive ? &landing : NULL);
    Berth berth;
    Error error;
    Station *station = NULL;
    if (berth_map(&berth, FIRST_SHARED_FD, setup, lane, &error)) {
        berth.arena_size = setup->dry ? DRY_ARENA_SIZE : berth.arena_size;
        station = station_open(&server->target, server->device, setup, &berth, &error);
    }
    Marked *marked = NULL;
    if (station && lane_is_marked(setup, lane))
        station =
            (marked = marked_open(station, server->path, server->folder, &error)) ? station : NULL;
    if (!station)
        hall_give_up(server->hall, STAGE_NO_DEVICE, &error);

    Request request = {.ticket = berth.slot->asked};
    if (++server->ready_lanes == setup->lanes)
        hall_announce(server->hall, STAGE_READY);
    for (;;) {
        await_request(berth.slot, &request);
        sort(server, station, &request, landing);
        if (marked)
            marked_collect(marked, station);
        slot_answer(berth.slot, &request);
    }
}

static void open_target(Server *server, const char *folder, const char *path) {
    Hall *hall = server->hall;
    Error error;
    server->folder = folder;
    server->path = path;
    if (server->setup.dry ? !dry_load(folder, path, &hall->fault.misled, &server->target, &error)
                          : !target_load(path, &server->target, &error))
        hall_give_up(hall, STAGE_BAD_TARGET, &error);
    hall->profile = server->target.profile;
    SET_TEXT(hall->overrider, "%s", server->target.overrider);
    if (server->setup.spell)
        server->target.declared.spell(&server->setup.request.call, &hall->spelling);
    if (server->setup.gpu < 0)
        return;
    server->device = target_device(&server->target, folder, &error);
    if (server->device && tool_is_sanitizer(server->setup.tool))
        server->device = cuda_module_part(folder, "EXACT_DEVICE", &error);
    if (!server->device ||
        !server->device->open(&server->setup, server->setup.launches ? trace_launch : NULL,
                              hall->device, sizeof hall->device, &error))
        hall_give_up(hall, STAGE_NO_DEVICE, &error);
}

int main(int argc, char **argv) {
    Error error;
    Server server = {.turn = PTHREAD_MUTEX_INITIALIZER};
    server.hall = shared_map(FIRST_SHARED_FD, 0, sizeof(Hall), &error);
    if (argc != 2 || !server.hall) {
        fputs("This program is started by sortfuzz.\n", stderr);
        return EXIT_USAGE;
    }
    server.setup = server.hall->setup;
    faults_record_in(&server.hall->fault);
    Path program = path_of("%s", argv[0]);
    open_target(&server, dirname(program.text), argv[1]);

    for (int lane = 0; lane < server.setup.lanes; lane++) {
        pthread_t thread;
        int cause = pthread_create(&thread, NULL, serve_lane, &server);
        if (cause) {
            error_set(&error, "cannot start a lane: %s", strerror(cause));
            hall_give_up(server.hall, STAGE_NO_DEVICE, &error);
        }
    }
    if (server.setup.lanes == 0)
        hall_announce(server.hall, STAGE_READY);
    for (;;)
        pause();
}

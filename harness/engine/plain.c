/* Runs each case on a target that is linked in, and aborts on a failure, as stock tools expect. */
#include "harness/base/process.h"
#include "harness/engine/entry.h"
#include "harness/engine/solo.h"
#include "harness/executor/caller.h"
#include "harness/executor/station.h"

/* The engines' entry points take no state. */
static struct {
    Target target;
    Board *board;
    Station *station;
    Caller caller;
} plain;

Board *runner_board(int *lane) {
    *lane = 0;
    if (plain.board)
        return plain.board;
    Error error;
    plain.target.invoke = sortfuzz_invoke;
    sortfuzz_declare(&plain.target.declared);
    if (!profile_of(&plain.target.declared, &plain.target.profile, &error) ||
        !(plain.board = solo_board(&plain.target.profile, &error)))
        engine_give_up(&error);
    plain.board->atlas.unnumbered = true;
    return plain.board;
}

/* Not before the first case: AFL++ forks after it initialises us, and CUDA does not survive that.
 */
static void open_station(void) {
    const Device *device = &PLAIN_DEVICE;
    const Setup *setup = &plain.board->setup;
    char name[128];
    Error error;
    int fd = shared_create(hall_size(setup), &error);
    if (fd < 0 || !berth_map(&plain.caller.berth, fd, setup, 0, &error) ||
        !device->open(setup, trace_launch, name, sizeof name, &error) ||
        !(plain.station = station_open(&plain.target, device, setup, &plain.caller.berth, &error)))
        engine_give_up(&error);
}

const Edges *runner_run(Bytes input, const Case *c) {
    (void)input;
    if (!plain.station)
        open_station();
    if (!caller_prepare(&plain.caller, c, &plain.target.profile))
        return NULL;
    station_serve(plain.station, &plain.caller.request);
    Verdict verdict;
    caller_judge(&plain.caller, c, &plain.target.profile, &verdict, NULL);
    if (verdict.kind == KIND_BROKEN) {
        Error error;
        error_set(&error, "%s", verdict.detail);
        engine_give_up(&error);
    }
    if (verdict_failed(&verdict)) {
        fprintf(stderr, "sortfuzz: %s: %s: %s\n", kind_name(verdict.kind), verdict.where,
                verdict.detail);
        abort();
    }
    return &plain.caller.berth.slot->reply.edges;
}

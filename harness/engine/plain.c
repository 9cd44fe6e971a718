/* Runs each case on a target that is linked in, and aborts on a failure, as stock tools expect. */
#include "harness/base/process.h"
#include "harness/engine/entry.h"
#include "harness/engine/standalone.h"
#include "harness/executor/slot_client.h"
#include "harness/executor/slot_server.h"

/* The engines' entry points take no state. */
static struct {
    Target target;
    FuzzShared *fuzz;
    SlotServer *server;
    SlotClient client;
} plain;

FuzzShared *entry_attach(int *lane) {
    *lane = 0;
    if (plain.fuzz)
        return plain.fuzz;
    Error error;
    plain.target.invoke = sortfuzz_invoke;
    sortfuzz_declare(&plain.target.declared);
    if (!profile_of(&plain.target.declared, &plain.target.profile, &error) ||
        !(plain.fuzz = fuzz_shared_standalone(&plain.target.profile, &error)))
        engine_give_up(&error);
    plain.fuzz->coverage.unnumbered = true;
    return plain.fuzz;
}

/* Not before the first case: AFL++ forks after it initialises us, and CUDA does not survive that.
 */
static void open_server(void) {
    const Device *device = &PLAIN_DEVICE;
    const Setup *setup = &plain.fuzz->setup;
    char name[128];
    Error error;
    int fd = shared_create(executor_shared_size(setup), &error);
    if (fd < 0 || !slot_view_map(&plain.client.view, fd, setup, 0, &error) ||
        !device->open(setup, trace_launch, name, sizeof name, &error) ||
        !(plain.server =
              slot_server_open(&plain.target, device, setup, &plain.client.view, &error)))
        engine_give_up(&error);
}

const Edges *entry_run(Bytes input, const Case *c) {
    (void)input;
    if (!plain.server)
        open_server();
    if (!slot_client_prepare(&plain.client, c, &plain.target.profile))
        return NULL;
    slot_server_serve(plain.server, &plain.client.request);
    Verdict verdict;
    slot_client_judge(&plain.client, c, &plain.target.profile, &verdict, NULL);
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
    return &plain.client.view.slot->reply.edges;
}

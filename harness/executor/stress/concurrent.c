/* Makes one call several times at once. Each member is a slot server with a thread, a stream and
 * arrays of its own, just as a lane is, so this asks nothing more of a target than the lanes do. */
#include "harness/base/process.h"
#include "harness/executor/slot_server.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef struct ConcurrentCall {
    ConcurrentCalls *concurrent;
    SlotServer *server; /* NULL if it could not be opened */
} ConcurrentCall;

struct ConcurrentCalls {
    const SlotServer *parent;
    const Request *request;
    pthread_barrier_t step; /* of all the members and the parent */
    ConcurrentCall members[CONCURRENT_CALLS];
    bool complete; /* all have their thread and slot server */
};

static SlotServer *open_member(const SlotServer *parent) {
    Setup setup = parent->setup;
    setup.lanes = 1;
    SlotView view;
    Error ignored;
    int fd = shared_create(executor_shared_size(&setup), &ignored);
    bool mapped = fd >= 0 && slot_view_map(&view, fd, &setup, 0, &ignored);
    if (fd >= 0)
        close(fd);
    return mapped ? slot_server_open(parent->target, parent->device, &setup, &view, &ignored)
                  : NULL;
}

/* A thread starts out pinned to its lane's core, where members could only take turns. */
static void use_all_cores(void) {
    cpu_set_t cores;
    if (sched_getaffinity(getpid(), sizeof cores, &cores) == 0)
        sched_setaffinity(0, sizeof cores, &cores);
}

static void *serve_member(void *argument) {
    ConcurrentCall *member = argument;
    ConcurrentCalls *concurrent = member->concurrent;
    use_all_cores();
    SlotServer *server = member->server = open_member(concurrent->parent);
    pthread_barrier_wait(&concurrent->step);
    while (server) {
        pthread_barrier_wait(&concurrent->step);
        const Request *request = concurrent->request;
        Bytes original = concurrent->parent->original;
        memcpy(slot_view_image(&server->view, &request->plan), original.data, original.size);
        int32_t status = slot_server_start(server, request, (Conditions){.timing = TIMING_HELD});
        pthread_barrier_wait(&concurrent->step);
        slot_server_finish(server, request, status);
        pthread_barrier_wait(&concurrent->step);
    }
    return NULL;
}

static ConcurrentCalls *open_concurrent(const SlotServer *parent) {
    ConcurrentCalls *concurrent = allocate(1, sizeof *concurrent);
    concurrent->parent = parent;
    pthread_barrier_init(&concurrent->step, NULL, CONCURRENT_CALLS + 1);
    for (int i = 0; i < CONCURRENT_CALLS; i++) {
        pthread_t thread;
        concurrent->members[i].concurrent = concurrent;
        if (pthread_create(&thread, NULL, serve_member, &concurrent->members[i]) != 0)
            return concurrent;
    }
    pthread_barrier_wait(&concurrent->step);
    concurrent->complete = true;
    for (int i = 0; i < CONCURRENT_CALLS; i++)
        concurrent->complete &= concurrent->members[i].server != NULL;
    return concurrent;
}

/* Every stream is held until all the work is queued, so that even short kernels overlap. */
static void run_round(ConcurrentCalls *concurrent) {
    pthread_barrier_wait(&concurrent->step);
    pthread_barrier_wait(&concurrent->step);
    for (int i = 0; i < CONCURRENT_CALLS; i++)
        *slot_view_gate(&concurrent->members[i].server->view) = 1;
    pthread_barrier_wait(&concurrent->step);
}

/* False if a call did not return SORTFUZZ_OK. The reply is then that of the worst. */
static bool count_round(SlotServer *parent, const Request *request) {
    Reply *reply = &parent->view.slot->reply;
    for (int i = 0; i < CONCURRENT_CALLS; i++) {
        const SlotView *view = &parent->concurrent->members[i].server->view;
        const Reply *own = &view->slot->reply;
        if (i == 0 || own->context_lost ||
            (own->status != SORTFUZZ_OK && reply->status == SORTFUZZ_OK))
            *reply = *own;
        vote_add(&parent->vote, view, &request->plan);
    }
    return reply->status == SORTFUZZ_OK;
}

void stress_call_concurrently(SlotServer *server, const Request *request) {
    if (!server->concurrent)
        server->concurrent = open_concurrent(server);
    if (!server->concurrent->complete) {
        server->view.slot->reply = (Reply){.status = SORTFUZZ_UNSUPPORTED};
        return;
    }
    if (!stress_take_baseline(server, request))
        return;
    server->concurrent->request = request;
    for (int round = 0; round < CONCURRENT_ROUNDS; round++) {
        run_round(server->concurrent);
        if (!count_round(server, request))
            return;
    }
    vote_decide(&server->vote, &server->view, &request->plan);
}

/* Makes one call several times at once. Each clone is a station with a thread, a stream and arrays
 * of its own, just as a lane is, so this asks nothing more of a target than the lanes do. */
#include "harness/base/process.h"
#include "harness/executor/station.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef struct Clone {
    Clones *clones;
    Station *station; /* NULL if it could not be opened */
} Clone;

struct Clones {
    const Station *parent;
    const Request *request;
    pthread_barrier_t step; /* of all the clones and the parent */
    Clone members[CONCURRENT_CALLS];
    bool complete; /* all have their thread and station */
};

static Station *open_clone(const Station *parent) {
    Setup setup = parent->setup;
    setup.lanes = 1;
    Berth berth;
    Error ignored;
    int fd = shared_create(hall_size(&setup), &ignored);
    bool mapped = fd >= 0 && berth_map(&berth, fd, &setup, 0, &ignored);
    if (fd >= 0)
        close(fd);
    return mapped ? station_open(parent->target, parent->device, &setup, &berth, &ignored) : NULL;
}

/* A thread starts out pinned to its lane's core, where clones could only take turns. */
static void use_all_cores(void) {
    cpu_set_t cores;
    if (sched_getaffinity(getpid(), sizeof cores, &cores) == 0)
        sched_setaffinity(0, sizeof cores, &cores);
}

static void *serve_clone(void *argument) {
    Clone *clone = argument;
    Clones *clones = clone->clones;
    use_all_cores();
    Station *station = clone->station = open_clone(clones->parent);
    pthread_barrier_wait(&clones->step);
    while (station) {
        pthread_barrier_wait(&clones->step);
        const Request *request = clones->request;
        Bytes original = clones->parent->original;
        memcpy(berth_image(&station->berth, &request->plan), original.data, original.size);
        int32_t status = station_start(station, request, (Conditions){.timing = TIMING_HELD});
        pthread_barrier_wait(&clones->step);
        station_finish(station, request, status);
        pthread_barrier_wait(&clones->step);
    }
    return NULL;
}

static Clones *open_clones(const Station *parent) {
    Clones *clones = allocate(1, sizeof *clones);
    clones->parent = parent;
    pthread_barrier_init(&clones->step, NULL, CONCURRENT_CALLS + 1);
    for (int i = 0; i < CONCURRENT_CALLS; i++) {
        pthread_t thread;
        clones->members[i].clones = clones;
        if (pthread_create(&thread, NULL, serve_clone, &clones->members[i]) != 0)
            return clones;
    }
    pthread_barrier_wait(&clones->step);
    clones->complete = true;
    for (int i = 0; i < CONCURRENT_CALLS; i++)
        clones->complete &= clones->members[i].station != NULL;
    return clones;
}

/* Every stream is held until all the work is queued, so that even short kernels overlap. */
static void run_round(Clones *clones) {
    pthread_barrier_wait(&clones->step);
    pthread_barrier_wait(&clones->step);
    for (int i = 0; i < CONCURRENT_CALLS; i++)
        *berth_gate(&clones->members[i].station->berth) = 1;
    pthread_barrier_wait(&clones->step);
}

/* False if a call did not return SORTFUZZ_OK. The reply is then that of the worst. */
static bool count_round(Station *parent, const Request *request) {
    Reply *reply = &parent->berth.slot->reply;
    for (int i = 0; i < CONCURRENT_CALLS; i++) {
        const Berth *berth = &parent->clones->members[i].station->berth;
        const Reply *own = &berth->slot->reply;
        if (i == 0 || own->spoiled || (own->status != SORTFUZZ_OK && reply->status == SORTFUZZ_OK))
            *reply = *own;
        vote_add(&parent->vote, berth, &request->plan);
    }
    return reply->status == SORTFUZZ_OK;
}

void clones_call(Station *station, const Request *request) {
    if (!station->clones)
        station->clones = open_clones(station);
    if (!station->clones->complete) {
        station->berth.slot->reply = (Reply){.status = SORTFUZZ_UNSUPPORTED};
        return;
    }
    if (!ordeal_set_standard(station, request))
        return;
    station->clones->request = request;
    for (int round = 0; round < CONCURRENT_ROUNDS; round++) {
        run_round(station->clones);
        if (!count_round(station, request))
            return;
    }
    vote_decide(&station->vote, &station->berth, &request->plan);
}

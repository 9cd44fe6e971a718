/* Makes one call several times at once. Each twin is a station with a thread, a stream and arrays
 * of its own, just as a lane is, so this asks nothing more of a target than the lanes do. */
#include "harness/base/process.h"
#include "harness/executor/station.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

typedef struct Twin {
    Twins *twins;
    Station *station; /* NULL if it could not be opened */
} Twin;

struct Twins {
    const Station *parent;
    const Request *request;
    pthread_barrier_t step; /* of all the twins and the parent */
    Twin members[CONCURRENT_CALLS];
    bool complete; /* all have their thread and station */
};

static Station *open_twin(const Station *parent) {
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

/* A thread starts out pinned to its lane's core, where twins could only take turns. */
static void use_all_cores(void) {
    cpu_set_t cores;
    if (sched_getaffinity(getpid(), sizeof cores, &cores) == 0)
        sched_setaffinity(0, sizeof cores, &cores);
}

static void *serve_twin(void *argument) {
    Twin *twin = argument;
    Twins *twins = twin->twins;
    use_all_cores();
    Station *station = twin->station = open_twin(twins->parent);
    pthread_barrier_wait(&twins->step);
    while (station) {
        pthread_barrier_wait(&twins->step);
        const Request *request = twins->request;
        Bytes original = twins->parent->original;
        memcpy(berth_image(&station->berth, &request->plan), original.data, original.size);
        int32_t status = station_start(station, request, (Conditions){.timing = TIMING_HELD});
        pthread_barrier_wait(&twins->step);
        station_finish(station, request, status);
        pthread_barrier_wait(&twins->step);
    }
    return NULL;
}

static Twins *open_twins(const Station *parent) {
    Twins *twins = allocate(1, sizeof *twins);
    twins->parent = parent;
    pthread_barrier_init(&twins->step, NULL, CONCURRENT_CALLS + 1);
    for (int i = 0; i < CONCURRENT_CALLS; i++) {
        pthread_t thread;
        twins->members[i].twins = twins;
        if (pthread_create(&thread, NULL, serve_twin, &twins->members[i]) != 0)
            return twins;
    }
    pthread_barrier_wait(&twins->step);
    twins->complete = true;
    for (int i = 0; i < CONCURRENT_CALLS; i++)
        twins->complete &= twins->members[i].station != NULL;
    return twins;
}

/* Every stream is held until all the work is queued, so that even short kernels overlap. */
static void run_round(Twins *twins) {
    pthread_barrier_wait(&twins->step);
    pthread_barrier_wait(&twins->step);
    for (int i = 0; i < CONCURRENT_CALLS; i++)
        *berth_gate(&twins->members[i].station->berth) = 1;
    pthread_barrier_wait(&twins->step);
}

/* False if a call did not return SORTFUZZ_OK. The reply is then that of the worst. */
static bool count_round(Station *parent, const Request *request) {
    Reply *reply = &parent->berth.slot->reply;
    for (int i = 0; i < CONCURRENT_CALLS; i++) {
        const Berth *berth = &parent->twins->members[i].station->berth;
        const Reply *own = &berth->slot->reply;
        if (i == 0 || own->spoiled || (own->status != SORTFUZZ_OK && reply->status == SORTFUZZ_OK))
            *reply = *own;
        vote_add(&parent->vote, berth, &request->plan);
    }
    return reply->status == SORTFUZZ_OK;
}

void twins_call(Station *station, const Request *request) {
    if (!station->twins)
        station->twins = open_twins(station);
    if (!station->twins->complete) {
        station->berth.slot->reply = (Reply){.status = SORTFUZZ_UNSUPPORTED};
        return;
    }
    station->twins->request = request;
    for (int round = 0; round < CONCURRENT_ROUNDS; round++) {
        run_round(station->twins);
        if (!count_round(station, request))
            return;
    }
    vote_decide(&station->vote, &station->berth, &request->plan);
}

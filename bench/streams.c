/* The limit for the lanes: threads that only call a target, each on its own stream, with no engine,
 * no filling and no checking. Usage: streams TARGET.so SIZES THREADS SECONDS */
#include "harness/base/file.h"
#include "harness/base/process.h"
#include "harness/case/input.h"
#include "harness/engine/mutator.h"
#include "harness/engine/solo.h"
#include "harness/executor/caller.h"
#include "harness/executor/station.h"

#include <pthread.h>

enum { CASES = 1000 };

typedef struct Bench {
    Target target;
    const Device *device;
    Board *board;
    int fd;
    double seconds;
    pthread_barrier_t warm;
    _Atomic int next_lane;
    _Atomic uint64_t calls;
} Bench;

static _Noreturn void give_up(const Error *error) {
    fprintf(stderr, "streams: %s\n", error->text);
    exit(EXIT_BROKEN);
}

static void *call_repeatedly(void *argument) {
    Bench *bench = argument;
    int lane = bench->next_lane++;
    Caller caller = {0};
    Station *station;
    Error error;
    if (!berth_map(&caller.berth, bench->fd, &bench->board->setup, lane, &error) ||
        !(station = station_open(&bench->target, bench->device, &bench->board->setup, &caller.berth,
                                 &error)))
        give_up(&error);
    /* The same draws as a run makes. Later calls sort whatever earlier ones left in the slot. */
    Mutator *mutator = mutator_create(bench->board, lane, 1);
    Request *requests = allocate(CASES, sizeof *requests);
    for (int i = 0; i < CASES;) {
        Case c = input_case(mutator_next(mutator, (Bytes){0}, (Bytes){0}, MAX_ENGINE_INPUT));
        if (!c.segments.present && caller_prepare(&caller, &c, &bench->target.profile)) {
            requests[i++] = caller.request;
            station_serve(station, &caller.request);
        }
    }
    pthread_barrier_wait(&bench->warm);
    uint64_t calls = 0;
    for (double end = now() + bench->seconds; now() < end; calls++)
        station_serve(station, &requests[calls % CASES]);
    bench->calls += calls;
    free(requests);
    free(mutator);
    return NULL;
}

int main(int argc, char **argv) {
    static Bench bench;
    Error error;
    char name[128];
    int lanes = argc == 5 ? (int)strtol(argv[3], NULL, 10) : 0;
    if (lanes < 1 || lanes > MAX_LANES) {
        fputs("usage: streams TARGET.so SIZES THREADS SECONDS\n", stderr);
        return EXIT_USAGE;
    }
    bench.seconds = strtod(argv[4], NULL);
    if (!target_load(argv[1], &bench.target, &error) ||
        !(bench.board = solo_board(&bench.target.profile, &error)) ||
        !mix_parse(argv[2], &bench.board->mix, &error))
        give_up(&error);
    bench.board->setup.lanes = lanes;
    if (!(bench.device = target_device(&bench.target, path_in_tree("sortfuzz").text, &error)) ||
        !bench.device->open(&bench.board->setup, NULL, name, sizeof name, &error) ||
        (bench.fd = shared_create(hall_size(&bench.board->setup), &error)) < 0)
        give_up(&error);
    pthread_t threads[MAX_LANES];
    pthread_barrier_init(&bench.warm, NULL, (unsigned)lanes);
    for (int lane = 0; lane < lanes; lane++)
        pthread_create(&threads[lane], NULL, call_repeatedly, &bench);
    for (int lane = 0; lane < lanes; lane++)
        pthread_join(threads[lane], NULL);
    printf("%.0f\n", (double)bench.calls / bench.seconds);
    return EXIT_CLEAN;
}

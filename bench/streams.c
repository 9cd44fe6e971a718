/* The limit for the lanes: threads that only call a target, each on its own stream, with no engine,
 * no filling and no checking. Usage: streams TARGET.so SIZES THREADS SECONDS [CASES SEGMENTS]
 * With CASES, it first makes that many calls, and those may have up to so many segments. */
#include "harness/base/file.h"
#include "harness/base/process.h"
#include "harness/case/input.h"
#include "harness/engine/mutator.h"
#include "harness/engine/standalone.h"
#include "harness/executor/slot_client.h"
#include "harness/executor/slot_server.h"

#include <pthread.h>

typedef struct Connection {
    Target target;
    const Device *device;
    FuzzShared *fuzz;
    int fd;
    int cases;
    int64_t most_segments;
    double seconds;
    pthread_barrier_t warm;
    _Atomic int next_lane;
    _Atomic uint64_t calls;
} Connection;

static _Noreturn void give_up(const Error *error) {
    fprintf(stderr, "streams: %s\n", error->text);
    exit(EXIT_BROKEN);
}

static void *call_repeatedly(void *argument) {
    Connection *connection = argument;
    int lane = connection->next_lane++;
    SlotClient client = {0};
    SlotServer *server;
    Error error;
    if (!slot_view_map(&client.view, connection->fd, &connection->fuzz->setup, lane, &error) ||
        !(server = slot_server_open(&connection->target, connection->device,
                                    &connection->fuzz->setup, &client.view, &error)))
        give_up(&error);
    /* The same draws as a run makes. Later calls sort whatever earlier ones left in the slot. */
    Mutator *mutator = mutator_create(connection->fuzz, lane, 1);
    Request *requests = allocate((size_t)connection->cases, sizeof *requests);
    for (int i = 0; i < connection->cases;) {
        Case c = input_case(mutator_next(mutator, (Bytes){0}, (Bytes){0}, MAX_ENGINE_INPUT));
        if ((!c.segments.present || c.segments.count <= connection->most_segments) &&
            slot_client_prepare(&client, &c, &connection->target.profile)) {
            requests[i++] = client.request;
            slot_server_serve(server, &client.request);
        }
    }
    pthread_barrier_wait(&connection->warm);
    uint64_t calls = 0;
    for (double end = now() + connection->seconds; now() < end; calls++)
        slot_server_serve(server, &requests[calls % (uint64_t)connection->cases]);
    connection->calls += calls;
    free(requests);
    free(mutator);
    return NULL;
}

int main(int argc, char **argv) {
    static Connection connection;
    Error error;
    char name[128];
    int lanes = argc == 5 || argc == 7 ? (int)strtol(argv[3], NULL, 10) : 0;
    if (lanes < 1 || lanes > MAX_LANES) {
        fputs("usage: streams TARGET.so SIZES THREADS SECONDS [CASES SEGMENTS]\n", stderr);
        return EXIT_USAGE;
    }
    connection.seconds = strtod(argv[4], NULL);
    connection.most_segments = argc == 7 ? strtol(argv[6], NULL, 10) : -1;
    connection.cases = argc == 7 ? (int)max_of(strtol(argv[5], NULL, 10), 1) : 1000;
    if (!target_load(argv[1], &connection.target, &error) ||
        !(connection.fuzz = fuzz_shared_standalone(&connection.target.profile, &error)) ||
        !mix_parse(argv[2], &connection.fuzz->mix, &error))
        give_up(&error);
    connection.fuzz->setup.lanes = lanes;
    if (!(connection.device =
              target_device(&connection.target, path_in_tree("sortfuzz").text, &error)) ||
        !connection.device->open(&connection.fuzz->setup, NULL, name, sizeof name, &error) ||
        (connection.fd = shared_create(executor_shared_size(&connection.fuzz->setup), &error)) < 0)
        give_up(&error);
    pthread_t threads[MAX_LANES];
    pthread_barrier_init(&connection.warm, NULL, (unsigned)lanes);
    for (int lane = 0; lane < lanes; lane++)
        pthread_create(&threads[lane], NULL, call_repeatedly, &connection);
    for (int lane = 0; lane < lanes; lane++)
        pthread_join(threads[lane], NULL);
    printf("%.0f\n", (double)connection.calls / connection.seconds);
    return EXIT_CLEAN;
}

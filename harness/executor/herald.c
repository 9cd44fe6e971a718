#include "harness/executor/herald.h"

#include "harness/base/process.h"

#include <pthread.h>

static _Noreturn void *wake_lanes(void *argument) {
    Herald *herald = argument;
    for (;;) {
        uint32_t bell = herald->bell;
        for (uint64_t lanes = atomic_exchange(&herald->answered, 0); lanes; lanes &= lanes - 1)
            word_wake(&herald->berths[__builtin_ctzll(lanes)].slot->answered);
        word_wait(&herald->bell, bell, 60);
    }
}

bool herald_start(Herald *herald, const Berth *berths, Error *error) {
    pthread_t thread;
    herald->berths = berths;
    int cause = pthread_create(&thread, NULL, wake_lanes, herald);
    return !cause || fail(error, "cannot start a thread: %s", strerror(cause));
}

void herald_answer(Herald *herald, const Request *requests, uint64_t lanes) {
    for (uint64_t left = lanes; left; left &= left - 1) {
        int lane = __builtin_ctzll(left);
        herald->berths[lane].slot->answered = requests[lane].ticket;
    }
    herald->answered |= lanes;
    herald->bell++;
    word_wake(&herald->bell);
}

#include "harness/executor/waker.h"

#include "harness/base/process.h"

#include <pthread.h>

static _Noreturn void *wake_lanes(void *argument) {
    Waker *waker = argument;
    for (;;) {
        uint32_t doorbell = waker->doorbell;
        for (uint64_t lanes = atomic_exchange(&waker->answered, 0); lanes; lanes &= lanes - 1)
            word_wake(&waker->views[__builtin_ctzll(lanes)].slot->answered);
        word_wait(&waker->doorbell, doorbell, 60);
    }
}

bool waker_start(Waker *waker, const SlotView *views, Error *error) {
    pthread_t thread;
    waker->views = views;
    int cause = pthread_create(&thread, NULL, wake_lanes, waker);
    return !cause || fail(error, "cannot start a thread: %s", strerror(cause));
}

void waker_answer(Waker *waker, const Request *requests, uint64_t lanes) {
    for (uint64_t left = lanes; left; left &= left - 1) {
        int lane = __builtin_ctzll(left);
        waker->views[lane].slot->answered = requests[lane].ticket;
    }
    waker->answered |= lanes;
    waker->doorbell++;
    word_wake(&waker->doorbell);
}

/// The arrays, the call, and the checks of what it did.
#if MIXES
static uint64_t mix(uint64_t x) {
    x += 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u, x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}
#endif

#if CHECKS_LINES
#include "check.h"
#endif

#if REPEATS || HANGS
static void *run(void *unused) {
#else
int main(void) {
#if EXITS
    atexit(abort); // a library must not exit
#endif
#endif
    TABLES;
    ARRAYS;
#if PACKED
    __typeof__(begins) ends = begins + 1;
#endif
#if SPELLED
    SPELLED_CALL;
#else
    static sortfuzz_target target;
    sortfuzz_declare(&target);
    sortfuzz_result result = {RESULT_FIELDS, 0, 0, ""};
    CALL_DECLARATION;
#if MUST_REFUSE
    REQUIRE(INVOKE(&target, &call) == 2, "the BAD_ARGUMENT was not refused");
#else
#if CHECKS_FORM
    const sortfuzz_result due = result;
#endif
    REQUIRE(INVOKE(&target, &call) == 0, *result.message ? result.message : "the call was declined, or gave an error");
#if CHECKS_FORM
    REQUIRE(result.dtype == due.dtype, "the result has another dtype");
    REQUIRE(result.rank == due.rank && !memcmp(result.shape, due.shape, due.rank * 8), "the result has another shape");
#endif
#endif
#if DOUBLE_BUFFER
    if (result.in_keys) sorted = keys;
#if HAS_VALUES
    if (result.in_values) sorted_values = values;
#endif
#endif
#endif
#if ON_GPU
    CHECK(cudaGetLastError()), CHECK(cudaDeviceSynchronize());
    FETCH_RESULTS;
#endif
#if CHECKS_LINES
    CHECK_EACH_LINE;
#endif
#if ALLOWS
    for (int64_t n = 0; n < LINES; n++)
        for (int64_t i = 0, at = OUT_START; i < RESULT_LENGTH; i++, at += OUT_STEP) ALLOW_RESULTS;
#endif
#if WATCHES
    for (; watches; watches = watches->next)
        REQUIRE(!memcmp(watches->start, watches->copy, watches->bytes), "memory outside the result was written");
#endif
#if REPEATS || HANGS
    return unused;
}

#if HANGS
static volatile int round_number;
static void *end_a_hang(void *unused) {
    for (int seen = -1; seen != round_number; sleep(SECONDS)) seen = round_number;
    dprintf(1, "FAIL: no answer in SECONDS s\n"), _Exit(1);
    return unused;
}
#endif

int main(void) {
#if EXITS
    atexit(abort); // a library must not exit
#endif
#if HANGS
    pthread_t watchdog;
    pthread_create(&watchdog, NULL, end_a_hang, NULL);
#endif
#if REPEATS
    for (int round = 0; round < ROUNDS; round++) { // it does not fail every time
#if HANGS
        round_number = round;
#endif
#if THREADED
        pthread_t threads[THREADS];
        for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, run, NULL);
        for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
#else
        run(NULL);
#endif
    }
#else
    run(NULL);
#endif
#endif
    puts("ok"), fflush(stdout), _Exit(0);
}

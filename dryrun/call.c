/* The errors of the call on each thread, and whether anything can be concluded from it. */
#include "runtime.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_MISLEADINGS = 1000, MOST_WORK = 1 << 18 };

/* The runtime's functions take no state of ours. */
static _Thread_local struct {
    bool open;
    cudaError_t last_error;
    int misleadings;
    int work;
    uint32_t strays_before;
    DryOutcome account;
} call;

static _Atomic uint32_t *process_misled;
static _Atomic uint32_t strays; /* misleadings on a target's own threads, which serve any call */
static StandInWatcher *launch_watcher;

typedef struct Wording {
    cudaError_t code;
    const char *name;
    const char *words;
} Wording;

static const Wording *wording_of(cudaError_t code) {
#define WORDING(code, words)                                                                       \
    { code, #code, words }
    static const Wording wordings[] = {
        WORDING(cudaSuccess, "no error"),
        WORDING(cudaErrorInvalidValue, "invalid argument"),
        WORDING(cudaErrorMemoryAllocation, "out of memory"),
        WORDING(cudaErrorInvalidConfiguration, "invalid configuration argument"),
        WORDING(cudaErrorInvalidPitchValue, "invalid pitch argument"),
        WORDING(cudaErrorInvalidSymbol, "invalid device symbol"),
        WORDING(cudaErrorInvalidDeviceFunction, "invalid device function"),
        WORDING(cudaErrorInvalidDevice, "invalid device ordinal"),
        WORDING(cudaErrorLaunchOutOfResources, "too many resources requested for launch"),
        WORDING(cudaErrorNotSupported, "operation not supported"),
        WORDING(cudaErrorUnknown, "unknown error")};
    const Wording *wording = wordings;
    while (wording->code != code && wording->code != cudaErrorUnknown)
        wording++;
    return wording;
}

const char *cudaGetErrorName(cudaError_t error) {
    return wording_of(error)->name;
}

const char *cudaGetErrorString(cudaError_t error) {
    return wording_of(error)->words;
}

cudaError_t cudaPeekAtLastError(void) {
    return call.last_error;
}

cudaError_t cudaGetLastError(void) {
    cudaError_t error = call.last_error;
    call.last_error = cudaSuccess;
    return error;
}

static cudaError_t note(cudaError_t code, const char *format, va_list arguments) {
    char *text = call.account.refusal;
    if (!call.account.failed) {
        int length = snprintf(text, sizeof call.account.refusal, "%s: ", cudaGetErrorName(code));
        /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): each caller starts it */
        vsnprintf(text + length, sizeof call.account.refusal - (size_t)length, format, arguments);
    }
    return call.last_error = code;
}

cudaError_t refuse(cudaError_t code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    note(code, format, arguments);
    va_end(arguments);
    return code;
}

cudaError_t condemn(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    cudaError_t code = note(cudaErrorInvalidValue, format, arguments);
    va_end(arguments);
    call.account.failed = true;
    return code;
}

cudaError_t mislead(void) {
    if (process_misled && !*process_misled)
        *process_misled = true;
    call.account.inconclusive = true;
    if (!call.open)
        strays++;
    else if (++call.misleadings > MOST_MISLEADINGS)
        return call.last_error = cudaErrorUnknown;
    return cudaSuccess;
}

cudaError_t queue_work(void) {
    return call.open && ++call.work > MOST_WORK ? mislead() : cudaSuccess;
}

void announce_launch(const char *kernel, dim3 grid, dim3 block, bool refused) {
    if (launch_watcher)
        launch_watcher(kernel, (const uint32_t[]){grid.x, grid.y, grid.z},
                       block.x * block.y * block.z, refused);
}

/* Host memory for a case of 2^32 keys is more than this machine need have. */
static void excuse_lack_of_memory(void) {
    if (errno == ENOMEM)
        mislead();
}

static void report_to(_Atomic uint32_t *misled) {
    process_misled = misled;
    atexit(excuse_lack_of_memory);
}

static void watch(StandInWatcher *watcher) {
    launch_watcher = watcher;
}

static void begin(void) {
    call.open = true;
    call.last_error = cudaSuccess;
    call.misleadings = call.work = errno = 0;
    call.strays_before = strays;
    call.account = (DryOutcome){0};
}

static void end(DryOutcome *account) {
    excuse_lack_of_memory();
    *account = call.account;
    account->inconclusive |= strays != call.strays_before;
    account->failed |= call.last_error != cudaSuccess;
    call.open = false;
}

const StandIn STAND_IN = {report_to, watch, begin, end, device_allocate, device_release};

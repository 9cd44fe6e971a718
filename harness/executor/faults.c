#include "harness/executor/faults.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <signal.h>
#include <unistd.h>

/* A signal handler takes no argument of ours. */
static Fault *record;
static _Thread_local sigjmp_buf *thread_landing;

static void record_stack(void) {
    /* The first two frames are this handler and the kernel's return from it. */
    void *frames[MAX_FRAMES + 2];
    int count = backtrace(frames, (int)COUNT_OF(frames));
    record->frame_count = 0;
    for (int i = 2; i < count; i++) {
        Dl_info module;
        if (!dladdr(frames[i], &module))
            continue;
        Frame *frame = &record->frames[record->frame_count++];
        strncpy(frame->module, module.dli_fname, sizeof frame->module - 1);
        frame->exported = module.dli_sname != NULL;
        /* All but the faulting frame hold the address after their call. */
        frame->address = (uint64_t)((char *)frames[i] - (char *)module.dli_fbase) - (i > 2);
    }
}

static __attribute__((flatten)) void on_signal(int number) {
    record->misled |= errno == ENOMEM;
    uint32_t none = 0;
    if (atomic_compare_exchange_strong(&record->signal, &none, (uint32_t)number))
        record_stack();
    else
        sleep(1); /* Lets the thread that came first finish, and die for both. */
    if (number == SIGFPE && thread_landing)
        siglongjmp(*thread_landing, 1);
    signal(number, SIG_DFL);
    raise(number);
}

void faults_record_in(Fault *fault) {
    record = fault;
    /* The first backtrace loads a library, which a handler must not do. */
    void *frame;
    backtrace(&frame, 1);
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_ONSTACK | SA_NODEFER};
    for (size_t i = 0; i < COUNT_OF(signals); i++)
        sigaction(signals[i], &action, NULL);
}

void faults_prepare_thread(sigjmp_buf *landing) {
    enum { STACK_SIZE = 128 << 10 };
    sigaltstack(&(stack_t){.ss_sp = allocate(1, STACK_SIZE), .ss_size = STACK_SIZE}, NULL);
    thread_landing = landing;
}

/* The sanitizers' hooks. Each names the error, and then aborts into the handler above. */
SORTFUZZ_EXPORT const char *__asan_default_options(void);
SORTFUZZ_EXPORT const char *__ubsan_default_options(void);
SORTFUZZ_EXPORT void __asan_on_error(void);
SORTFUZZ_EXPORT void __ubsan_on_report(void);
__attribute__((weak, visibility("default"))) const char *__asan_get_report_description(void);
__attribute__((weak, visibility("default"))) void
__ubsan_get_current_report_data(const char **kind, const char **message, const char **file,
                                unsigned *line, unsigned *column, char **address);

const char *__asan_default_options(void) {
    /* CUDA cannot start while the shadow gap is protected. */
    return "abort_on_error=1:symbolize=0:detect_leaks=0:protect_shadow_gap=0:"
           "allocator_may_return_null=1:use_sigaltstack=0:quarantine_size_mb=16";
}

const char *__ubsan_default_options(void) {
    return "abort_on_error=1:symbolize=0";
}

void __asan_on_error(void) {
    SET_TEXT(record->cause, "ASan: %s", __asan_get_report_description());
}

void __ubsan_on_report(void) {
    const char *kind, *message, *file;
    unsigned line, column;
    char *address;
    __ubsan_get_current_report_data(&kind, &message, &file, &line, &column, &address);
    SET_TEXT(record->cause, "UBSan: %s", kind);
}

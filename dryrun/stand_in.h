/* A stand-in for the shared CUDA runtime, which runs no kernel and holds no data. A target calls it
 * under the runtime's own names. This is what the executor calls. */
#ifndef DRYRUN_STAND_IN_H
#define DRYRUN_STAND_IN_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* The most bytes in one allocation. */
#define STAND_IN_MEMORY (INT64_C(1) << 40)

typedef void StandInWatcher(const char *kernel, const uint32_t grid[3], uint32_t threads,
                            bool refused);

/* What the stand-in saw of one call of a sort. */
typedef struct DryOutcome {
    bool inconclusive; /* the host code was told something that a GPU might not have told it */
    bool failed;       /* an error was left unread, or a copy or memset left its allocation */
    char refusal[200]; /* the error behind that, or else the latest, with its cause; or empty */
} DryOutcome;

typedef struct StandIn {
    /* `*misled` is set as soon as any call is inconclusive, since the process may not survive. */
    void (*report_to)(_Atomic uint32_t *misled);
    void (*watch)(StandInWatcher *watcher);

    /* Around each call, on its thread. */
    void (*begin)(void);
    void (*end)(DryOutcome *account);

    /* An address that the host cannot touch, or NULL. `name` must outlive it. */
    void *(*allocate)(uint64_t bytes, const char *name);
    bool (*release)(void *memory);
} StandIn;

extern const StandIn STAND_IN;

#endif

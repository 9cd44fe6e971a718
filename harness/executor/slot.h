/* The memory that an executor shares: ExecutorShared, then one slot for each lane. A target can
 * scribble on all of it, so whoever reads it checks what they read. */
#ifndef SORTFUZZ_SLOT_H
#define SORTFUZZ_SLOT_H

#include "harness/case/image.h"
#include "harness/case/profile.h"
#include "harness/executor/tool.h"

#include <stdatomic.h>

enum {
    MAX_LANES = 64,
    MAX_EDGES = 4096, /* in one call */
    MAX_FRAMES = 32,
    /* A small image lies in the window, which a GPU can reach. After it is room for scratch. */
    WINDOW_SIZE = 2 << 20,
    WINDOW_SPARE = 64 << 10,
    /* The memory of an image larger than this is given back after its call. */
    LARGE_IMAGE = 16 << 20
};

enum { MAX_KEPT_SITES = 3 };

/* The sites at which a delayed call may sleep. All zeros leaves them all to its seed. */
typedef struct SiteChoice {
    uint32_t first; /* the seed chooses among this one and those after it */
    uint32_t kept_count;
    uint32_t kept[MAX_KEPT_SITES]; /* these are always chosen */
} SiteChoice;

#define NO_SITES ((SiteChoice){.first = UINT32_MAX})

typedef struct Request {
    uint32_t ticket;
    sortfuzz_call call;
    Plan plan;
    int64_t kept; /* the length of a line of the result */
    int64_t mapped_dim, sort_keys;
    bool no_sentinel; /* under compute-sanitizer, no sentinel follows the call */
    bool cpu_form;    /* make the same call on the library's CPU too, on a second image */
    uint32_t stress;
    SiteChoice sites;
    uint64_t delay_seed;
    uint64_t checksum; /* a hash of the rest */
} Request;

/* After those of enum sortfuzz_status. */
enum {
    STATUS_FAULT = 100,
    STATUS_SCRATCH_OVERRUN,
    STATUS_CANNOT_RUN,
    STATUS_NOT_DELIVERED,
    STATUS_CONTEXT_LOST,
    STATUS_LIMITED_DTYPE,
    STATUS_NO_SUCH_CALL, /* unsupported, and no gap in what the target declared */
    STATUS_DIVISION,
    STATUS_INCONCLUSIVE
};

#define UNKNOWN_STATUS_WORDS "the target returned status %d"

/* Host edges and kernel launches, each hashed to 16 bits and listed once. */
typedef struct Edges {
    uint32_t count;
    uint16_t list[MAX_EDGES];
} Edges;

typedef struct Reply {
    int32_t status;
    uint32_t context_lost; /* the CUDA context is lost, and only a new executor will do */
    char kernel[256];      /* the mangled name of one whose launch failed */
    char thrown[64];       /* the class of a Python exception */
    uint32_t cpu_form;     /* the second image has a result too */
    uint32_t lacks_keys;   /* a Python target gave indices alone */
    sortfuzz_result result;
    Edges edges;
} Reply;

typedef struct Slot {
    _Atomic uint32_t asked; /* the ticket of the latest request, and of the latest reply */
    _Atomic uint32_t answered;
    Request request;
    Reply reply;
} Slot;

typedef struct Frame {
    char module[512];
    uint64_t address;  /* within the module */
    uint32_t exported; /* it lies in a function that the module exports */
} Frame;

/* The first fatal signal. */
typedef struct Fault {
    _Atomic uint32_t signal;
    _Atomic uint32_t misled; /* in a dry run: whatever the target does now proves nothing */
    char cause[128];         /* a sanitizer's name for it */
    uint32_t frame_count;
    Frame frames[MAX_FRAMES];
} Fault;

/* How to run a target. */
typedef struct Setup {
    int lanes;          /* 0 only to ask what it declares */
    int64_t arena_size; /* the largest image */
    int64_t memory;     /* for both copies of the image and for scratch on the host; 0 for any */
    int gpu;            /* -1 to leave the device closed */
    int cores[MAX_LANES];
    Tool tool;
    bool all_marked;  /* with TOOL_MARKS */
    bool dry;         /* on the stand-in runtime */
    bool host_marks;  /* note each block of host code that is reached */
    bool pinned;      /* each lane runs on its entry of `cores` */
    bool launches;    /* watch kernel launches */
    bool blocking;    /* each launch waits for its kernel, and so names the one that faults */
    bool survive;     /* come back from SIGFPE, at the risk of a lock left held */
    bool one_process; /* all lanes are served by one */
    bool spell;       /* write `request` in the library's own words, */
    bool spell_bits;  /* with its keys given as bits, and not as numbers */
    Request request;
} Setup;

/* Every other lane, so that the rest run the real build, and share its state. */
static inline bool lane_is_marked(const Setup *setup, int lane) {
    return setup->tool == TOOL_MARKS && (lane % 2 == 0 || setup->all_marked);
}

typedef enum Stage { STAGE_STARTING, STAGE_READY, STAGE_BAD_TARGET, STAGE_NO_DEVICE } Stage;

typedef struct ExecutorShared {
    Setup setup;
    _Atomic uint32_t stage;
    _Atomic uint32_t doorbell; /* rung with each request, where one thread serves all the lanes */
    _Atomic uint32_t
        processes; /* that are ready, if several serve the lanes. Lane i has i modulo this */
    int32_t pids[MAX_LANES];
    Error error;
    Profile profile;
    char device[128];    /* the GPU, driver and runtime */
    char overrider[512]; /* see TargetFile */
    sortfuzz_spelling spelling;
    Fault fault;
} ExecutorShared;

/* One lane's part of the shared memory, as one process has mapped it. */
typedef struct SlotView {
    ExecutorShared *shared;
    Slot *slot;
    uint8_t *window;
    uint8_t *arena; /* for an image too large for the window */
    int64_t arena_size;
} SlotView;

size_t executor_shared_size(const Setup *setup);
bool slot_view_map(SlotView *view, int fd, const Setup *setup, int lane, Error *error);
void slot_view_unmap(SlotView *view);

static inline uint8_t *slot_view_image(const SlotView *view, const Plan *plan) {
    return plan->size <= WINDOW_SIZE ? view->window : view->arena;
}

/* Where in an arena a second image lies. */
static inline int64_t cpu_form_at(int64_t arena_size) {
    return arena_size / 2 / WINDOW_SIZE * WINDOW_SIZE;
}

uint64_t request_checksum(const Request *request);

/* What a result is, unless the target says otherwise. */
sortfuzz_result request_result(const Request *request);

/* For an executor. The first replaces the request that was served last by a newer one, if there is
 * one. A request counts only if its checksum holds, so a scribble on the slot starts no call. */
bool slot_take(const Slot *slot, Request *request);
void slot_answer(Slot *slot, const Request *request);
void executor_shared_announce(ExecutorShared *shared, Stage stage);
_Noreturn void executor_shared_give_up(ExecutorShared *shared, Stage stage, const Error *error);

#endif

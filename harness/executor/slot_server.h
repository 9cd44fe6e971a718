/* The target's side of one lane: it turns a request into a call, and the call into a reply. */
#ifndef SORTFUZZ_SLOT_SERVER_H
#define SORTFUZZ_SLOT_SERVER_H

#include "harness/executor/coverage.h"
#include "harness/executor/load.h"
#include "harness/executor/stress/guard_pages.h"
#include "harness/executor/stress/vote.h"

typedef enum Timing {
    TIMING_AT_ONCE,
    TIMING_HELD,    /* behind a kernel that keeps the stream busy; guarded arrays arrive after it */
    TIMING_TRAFFIC, /* while other stores hold up its own */
    TIMING_CAPTURED /* in a graph, which is launched twice; the guarded arrays arrive before each */
} Timing;

/* How one call is made. All zeros is the ordinary way. */
typedef struct Conditions {
    bool guarded; /* the arrays and scratch lie in guarded pages, at this side */
    GuardSide side;
    bool misaligned;   /* scratch has the alignment that the target claims to need, and no more */
    int failing_block; /* scratch is refused from this block on, counting from 1; 0 for never */
    Timing timing;
} Conditions;

typedef struct ConcurrentCalls ConcurrentCalls;

typedef struct SlotServer {
    sortfuzz_call call; /* first, so that the scratch callback finds its slot server */
    const Target *target;
    const Device *device;
    void *state;
    Setup setup;
    SlotView view;
    Conditions conditions;
    int scratch_count;
    int64_t host_bytes; /* that the call in hand takes of the setup's memory */
    bool starved;
    int64_t negative_scratch; /* a size that it asked for and that has wrapped round, or 0 */
    Trace trace;

    /* The rest serves the stresses. */
    GuardPages guard_pages;
    Bytes original; /* the image as it arrived */
    Vote vote;
    ConcurrentCalls *concurrent;
} SlotServer;

/* Call it on the thread that will serve. Returns NULL on error. */
SlotServer *slot_server_open(const Target *target, const Device *device, const Setup *setup,
                             const SlotView *view, Error *error);

/* Leaves the reply in the slot. */
void slot_server_serve(SlotServer *server, const Request *request);

/* Its last step, for a call that was jumped out of. */
void slot_server_end(SlotServer *server, const Request *request, int32_t status);

/* One call of the target. The first is the other two, and only the last waits for the work. */
void slot_server_call(SlotServer *server, const Request *request, Conditions conditions);
int32_t slot_server_start(SlotServer *server, const Request *request, Conditions conditions);
void slot_server_finish(SlotServer *server, const Request *request, int32_t status);

/* These serve a request that has a stress, and free what that took. */
void stress_serve(SlotServer *server, const Request *request);
void stress_free(SlotServer *server);
void stress_call_concurrently(SlotServer *server, const Request *request);

/* Calls that are disturbed may all go wrong alike, so they are measured against this one, made in
 * peace. False if it does not return SORTFUZZ_OK. */
bool stress_take_baseline(SlotServer *server, const Request *request);

#endif

/* The target's side of one lane: it turns a request into a call, and the call into a reply. */
#ifndef SORTFUZZ_STATION_H
#define SORTFUZZ_STATION_H

#include "harness/executor/coverage.h"
#include "harness/executor/load.h"
#include "harness/executor/pens.h"
#include "harness/executor/vote.h"

typedef enum Timing {
    TIMING_AT_ONCE,
    TIMING_HELD,    /* behind a kernel that keeps the stream busy; penned arrays arrive after it */
    TIMING_FLOODED, /* while other stores hold up its own */
    TIMING_CAPTURED /* in a graph, which is launched twice; the penned arrays arrive before each */
} Timing;

/* How one call is made. All zeros is the ordinary way. */
typedef struct Conditions {
    bool penned; /* the arrays and scratch lie in pens, at this side */
    PenSide side;
    bool misaligned;   /* scratch has the alignment that the target claims to need, and no more */
    int failing_block; /* scratch is refused from this block on, counting from 1; 0 for never */
    Timing timing;
} Conditions;

typedef struct Clones Clones;

typedef struct Station {
    sortfuzz_call call; /* first, so that the scratch callback finds its station */
    const Target *target;
    const Device *device;
    void *state;
    Setup setup;
    Berth berth;
    Conditions conditions;
    int scratch_count;
    int64_t host_bytes; /* that the call in hand takes of the setup's memory */
    bool starved;
    Trace trace;

    /* The rest serves the stresses. */
    Pens pens;
    Bytes original; /* the image as it arrived */
    Vote vote;
    Clones *clones;
} Station;

/* Call it on the thread that will serve. Returns NULL on error. */
Station *station_open(const Target *target, const Device *device, const Setup *setup,
                      const Berth *berth, Error *error);

/* Leaves the reply in the slot. */
void station_serve(Station *station, const Request *request);

/* Its last step, for a call that was jumped out of. */
void station_end(Station *station, const Request *request, int32_t status);

/* One call of the target. The first is the other two, and only the last waits for the work. */
void station_call(Station *station, const Request *request, Conditions conditions);
int32_t station_start(Station *station, const Request *request, Conditions conditions);
void station_finish(Station *station, const Request *request, int32_t status);

/* These serve a request that has a stress, and free what that took. */
void ordeal_conduct(Station *station, const Request *request);
void ordeal_tidy(Station *station);
void clones_call(Station *station, const Request *request);

/* Calls that are disturbed may all go wrong alike, so they are measured against this one, made in
 * peace. False if it does not return SORTFUZZ_OK. */
bool ordeal_set_standard(Station *station, const Request *request);

#endif

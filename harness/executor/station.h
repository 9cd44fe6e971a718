/* The target's side of one lane: it turns a request into a call, and the call into a reply. */
#ifndef SORTFUZZ_STATION_H
#define SORTFUZZ_STATION_H

#include "harness/executor/coverage.h"

typedef struct Target {
    sortfuzz_target declared;
    int32_t (*invoke)(const sortfuzz_target *target, sortfuzz_call *call);
    Profile profile;
} Target;

/* Only a process that may crash loads a target. */
bool target_load(const char *path, Target *target, Error *error);

/* The device for what the target declares. `folder` holds the CUDA module. */
const Device *target_device(const Target *target, const char *folder, Error *error);

typedef struct Station {
    sortfuzz_call call; /* first, so that the scratch callback finds its station */
    const Target *target;
    const Device *device;
    void *state;
    Berth berth;
    int scratch_count;
    bool starved;
    Trace trace;
} Station;

/* Call it on the thread that will serve. Returns NULL on error. */
Station *station_open(const Target *target, const Device *device, const Setup *setup,
                      const Berth *berth, Error *error);

/* Leaves the reply in the slot. */
void station_serve(Station *station, const Request *request);

/* Its last step, for a call that was jumped out of. */
void station_end(Station *station, const Request *request, int32_t status);

#endif

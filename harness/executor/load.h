/* Loads a compiled target, and the device that it runs on. */
#ifndef SORTFUZZ_LOAD_H
#define SORTFUZZ_LOAD_H

#include "harness/executor/device/device.h"

typedef struct Target {
    sortfuzz_target declared;
    int32_t (*invoke)(const sortfuzz_target *target, sortfuzz_call *call);
    Profile profile;
    const char *overrider; /* as symbols_open gives it */
} Target;

/* Only a process that may crash loads a target. */
bool target_load(const char *path, Target *target, Error *error);

/* The device for what the target declares. `folder` holds the CUDA module. */
const Device *target_device(const Target *target, const char *folder, Error *error);

/* What the CUDA module in `folder` has under this name. NULL on error. */
const void *cuda_module_part(const char *folder, const char *name, Error *error);

#endif

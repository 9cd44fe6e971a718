/* An executor under compute-sanitizer.
 *
 * The tool writes its log from another process, in its own time. So after a call the executor
 * launches a sentinel: a kernel of ours that the tool must find fault with. What comes before that
 * report is about the call, and a tool that sees nothing cannot pass for a clean result. */
#ifndef SORTFUZZ_SANITIZER_H
#define SORTFUZZ_SANITIZER_H

#include "harness/base/file.h"
#include "harness/base/process.h"
#include "harness/executor/device/device.h"

/* The start of a sentinel's name. The reply's `kernel` has the whole. */
#define SENTINEL "sortfuzz_beacon_"

/* In the CUDA module. */
SORTFUZZ_EXPORT extern const Device EXACT_DEVICE;

/* On PATH, or in the toolkit's usual places. */
bool sanitizer_find(Path *program, Error *error);

typedef struct SanitizerLog {
    int fd; /* 0 if there is none */
    off_t read;
} SanitizerLog;

/* Starts the program and its one argument under the tool, with a new log. */
bool sanitizer_start(Tool tool, Process *process, const Launch *launch, SanitizerLog *log,
                     Error *error);
void sanitizer_close(SanitizerLog *log);

#endif

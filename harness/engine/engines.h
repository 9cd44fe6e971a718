/* Starts the stock engines, one process for each lane. */
#ifndef SORTFUZZ_ENGINES_H
#define SORTFUZZ_ENGINES_H

#include "harness/base/process.h"

typedef enum Engine { ENGINE_LIBFUZZER, ENGINE_AFL, ENGINE_FOLLOW } Engine;

const char *engine_name(Engine engine);

bool engine_is_here(Engine engine, Error *error);

typedef struct EngineStart {
    Engine engine;
    int lane;
    int core;
    uint64_t seed;
    int fuzz_shared_fd;
    int executor_shared_fd;
    const char *work; /* a folder for what the engine insists on writing */
    int queues_fd;    /* in a comparison, and otherwise 0 */
} EngineStart;

bool engine_start(const EngineStart *start, Process *process, Error *error);

#endif

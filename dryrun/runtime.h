/* What the parts of the stand-in share. */
#ifndef DRYRUN_RUNTIME_H
#define DRYRUN_RUNTIME_H

#include "cubin.h"
#include "stand_in.h"

#include <cuda_runtime_api.h>

/* The card that it plays is an H100. No card that CUDA supports allows a larger launch. */
enum {
    MOST_THREADS = 1024, /* in a block */
    MOST_BLOCK_Z = 64,
    MOST_GRID_X = INT32_MAX,
    MOST_GRID_YZ = 65535,
    USUAL_SHARED = 48 << 10, /* bytes in a block */
    OPT_IN_SHARED = 227 << 10,
    WARP = 32,
    SM_COUNT = 132,
    SM_THREADS = 2048,
    SM_BLOCKS = 32,
    SM_REGISTERS = 64 << 10,
    SM_SHARED = 228 << 10
};

/* Exports a function under the name that `--default-stream per-thread` gives it as well. */
/* NOLINTNEXTLINE(bugprone-macro-parentheses) */
#define ALSO_AS(name, suffix) extern __typeof__(name) name##suffix __attribute__((alias(#name)))

/* Both set the thread's last error, and return it. The second is for what a GPU may let pass while
 * it does harm, and fails the call even if the target goes on. */
cudaError_t refuse(cudaError_t code, const char *format, ...) __attribute__((format(printf, 2, 3)));
cudaError_t condemn(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Makes the call inconclusive. Host code may wait in a loop for a value that will never come, so
 * after a while this returns an error. */
cudaError_t mislead(void);

/* Counts a launch, copy or memset. So many that they would take all day are inconclusive. */
cudaError_t queue_work(void);
void announce_launch(const char *kernel, dim3 grid, dim3 block, bool refused);

typedef struct Kernel {
    const void *function; /* on the host */
    const char *name;
    struct Module *module;
    _Atomic bool known; /* `needs` has been read */
    Needs needs;
    _Atomic int most_dynamic_shared;
} Kernel;

/* NULL if no such function was registered. */
Kernel *kernel_of(const void *function);
int kernel_most_threads(const Kernel *kernel);

void *device_allocate(uint64_t bytes, const char *name);
bool device_release(void *memory);
bool is_on_device(const void *address);

/* Whether the bytes lie within one live allocation. `doing` starts the complaint. */
cudaError_t device_check(const void *address, uint64_t bytes, const char *doing);

/* Whether the target holds host memory that a kernel could write. */
bool host_memory_is_shared(void);

#endif

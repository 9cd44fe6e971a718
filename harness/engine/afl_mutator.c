/* The library for AFL_CUSTOM_MUTATOR_LIBRARY. It runs inside afl-fuzz. */
#include "harness/engine/mutator.h"
#include "harness/engine/standalone.h"
#include "harness/executor/slot_server.h"

#include <dlfcn.h>

SORTFUZZ_EXPORT void *afl_custom_init(void *afl, unsigned seed);
SORTFUZZ_EXPORT size_t afl_custom_fuzz(void *mutator, uint8_t *parent, size_t parent_size,
                                       uint8_t **child, uint8_t *other, size_t other_size,
                                       size_t limit);
SORTFUZZ_EXPORT uint32_t afl_custom_fuzz_count(void *mutator, const uint8_t *parent, size_t size);
SORTFUZZ_EXPORT void afl_custom_deinit(void *mutator);
SORTFUZZ_EXPORT void __sanitizer_cov_trace_pc(void);

/* For the target that is loaded only to ask what it accepts. */
void __sanitizer_cov_trace_pc(void) {}

/* Beside a plain binary, the library of the same target says what to fit cases to. */
static FuzzShared *fuzz_shared_for_plain_binary(Error *error) {
    const char *path = getenv("SORTFUZZ_TARGET");
    Dl_info self;
    static const char inside;
    if (!path || !dladdr(&inside, &self)) {
        error_set(error,
                  "set SORTFUZZ_TARGET to the .so of the target that the plain binary holds");
        return NULL;
    }
    dlopen(self.dli_fname, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
    Target target;
    return target_load(path, &target, error) ? fuzz_shared_standalone(&target.profile, error)
                                             : NULL;
}

void *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    Error error;
    int lane = 0;
    FuzzShared *fuzz = getenv(LANE_VARIABLE) ? fuzz_shared_attach(&lane, &error)
                                             : fuzz_shared_for_plain_binary(&error);
    if (!fuzz) {
        fprintf(stderr, "sortfuzz: %s\n", error.text);
        exit(EXIT_USAGE);
    }
    return mutator_create(fuzz, lane, fuzz->seed + seed);
}

size_t afl_custom_fuzz(void *mutator, uint8_t *parent, size_t parent_size, uint8_t **child,
                       uint8_t *other, size_t other_size, size_t limit) {
    Bytes next =
        mutator_next(mutator, (Bytes){parent, parent_size}, (Bytes){other, other_size}, limit);
    *child = next.data;
    return next.size;
}

/* A case has few parts, so a short visit to each parent beats AFL++'s thousands of mutations. */
uint32_t afl_custom_fuzz_count(void *mutator, const uint8_t *parent, size_t size) {
    (void)mutator, (void)parent, (void)size;
    return 48;
}

void afl_custom_deinit(void *mutator) {
    free(mutator);
}

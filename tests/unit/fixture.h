/* A mutator with a FuzzShared of its own, and no engine or target. */
#ifndef SORTFUZZ_FIXTURE_H
#define SORTFUZZ_FIXTURE_H

#include "tests/support.h"

#include "harness/case/input.h"
#include "harness/engine/mutator.h"
#include "harness/engine/standalone.h"

#include <sys/mman.h>

typedef struct Fixture {
    FuzzShared *fuzz;
    Mutator *mutator;
    Bytes pool[8]; /* recent inputs, which stand in for an engine's corpus */
    uint64_t turn;
} Fixture;

static inline Fixture fixture_open(Profile profile, uint64_t seed) {
    Error error;
    FuzzShared *fuzz = fuzz_shared_standalone(&profile, &error);
    assert_non_null(fuzz);
    return (Fixture){.fuzz = fuzz, .mutator = mutator_create(fuzz, 0, seed)};
}

static inline Case next_case(Fixture *fixture) {
    uint64_t dice = mix(fixture->turn++);
    Bytes *slot = &fixture->pool[dice % 8];
    Bytes child =
        mutator_next(fixture->mutator, *slot, fixture->pool[dice / 8 % 8], MAX_ENGINE_INPUT);
    bytes_free(slot);
    *slot = bytes_copy(child.data, child.size);
    return input_case(*slot);
}

static inline void fixture_free(Fixture *fixture) {
    for (size_t i = 0; i < COUNT_OF(fixture->pool); i++)
        bytes_free(&fixture->pool[i]);
    free(fixture->mutator);
    munmap(fixture->fuzz, sizeof(FuzzShared));
}

#endif

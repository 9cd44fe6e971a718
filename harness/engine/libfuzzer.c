/* What libFuzzer needs of us. */
#include "harness/engine/entry.h"
#include "harness/engine/mutator.h"

__attribute__((section("__libfuzzer_extra_counters"),
               aligned(64))) static uint8_t counters[MAP_SIZE];

const bool ENGINE_WANTS_ONLY_NEWS = true;

uint8_t *engine_map(void) {
    return counters;
}

void engine_initialize(void) {}

static size_t mutate(Bytes parent, Bytes other, uint8_t *out, size_t limit, unsigned seed) {
    static Mutator *mutator;
    if (!mutator) {
        int lane;
        FuzzShared *fuzz = entry_attach(&lane);
        mutator = mutator_create(fuzz, lane, fuzz->seed + seed);
    }
    Bytes child = mutator_next(mutator, parent, other, limit);
    memcpy(out, child.data, child.size);
    return child.size;
}

SORTFUZZ_EXPORT size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit,
                                               unsigned seed);
SORTFUZZ_EXPORT size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size,
                                                 const uint8_t *second, size_t second_size,
                                                 uint8_t *out, size_t limit, unsigned seed);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t limit, unsigned seed) {
    return mutate((Bytes){data, size}, (Bytes){0}, data, limit, seed);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t limit, unsigned seed) {
    return mutate((Bytes){(uint8_t *)first, first_size}, (Bytes){(uint8_t *)second, second_size},
                  out, limit, seed);
}

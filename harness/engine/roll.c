#include "harness/engine/roll.h"

#include "harness/case/input.h"

int hashes_compare(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

void roll_tick(Roll *roll, Bytes input, int lane) {
    if (roll->ticked == roll->count || roll->blind_lanes >> lane & 1)
        return;
    uint64_t hash = input_hash(input);
    const uint64_t *found = bsearch(&hash, roll->hashes, roll->count, sizeof hash, hashes_compare);
    if (found && !atomic_exchange(&roll->ticks[found - roll->hashes], true))
        roll->ticked++;
}

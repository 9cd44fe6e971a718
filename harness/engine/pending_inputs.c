#include "harness/engine/pending_inputs.h"

#include "harness/case/input.h"

int hashes_compare(const void *first, const void *second) {
    uint64_t a = *(const uint64_t *)first, b = *(const uint64_t *)second;
    return (a > b) - (a < b);
}

void pending_input_passed(PendingInputs *pending, Bytes input, int lane) {
    if (pending->passed_count == pending->count || pending->blind_lanes >> lane & 1)
        return;
    uint64_t hash = input_hash(input);
    const uint64_t *found =
        bsearch(&hash, pending->hashes, pending->count, sizeof hash, hashes_compare);
    if (found && !atomic_exchange(&pending->passed[found - pending->hashes], true))
        pending->passed_count++;
}

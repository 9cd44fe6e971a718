#include "harness/finding/race_candidates.h"

#include "harness/case/input.h"
#include "harness/case/lines.h"
#include "harness/case/property.h"
#include "harness/case/variant.h"

/* A case is among the largest within this factor, and a copy's lines are longer by it. */
enum { FACTOR = 4 };
enum { COSTLIEST_COPY = 1 << 18 };

static void add_longer(BytesList *candidates, const Case *c) {
    Variant variant = variant_of(c);
    Error error;
    if (case_count(c) > 0 && case_cost(c) <= COSTLIEST_COPY / FACTOR &&
        variant_set_length(&variant, lines_longest(c).length * FACTOR) &&
        case_validate(&variant.c, &error))
        bytes_list_add(candidates, input_of(&variant.c));
    variant_free(&variant);
}

BytesList race_candidates(const Bytes *inputs, size_t count) {
    int64_t largest = 0;
    for (size_t i = 0; i < count; i++) {
        Case c = input_case(inputs[i]);
        largest = max_of(largest, case_is_huge(&c) ? 0 : case_count(&c));
    }
    BytesList candidates = {0};
    for (size_t i = 0; i < count; i++) {
        Case c = input_case(inputs[i]);
        if (case_is_huge(&c) || case_count(&c) < largest / FACTOR)
            continue;
        c.stress = STRESS_NONE;
        bytes_list_add(&candidates, input_of(&c));
        add_longer(&candidates, &c);
    }
    return candidates;
}

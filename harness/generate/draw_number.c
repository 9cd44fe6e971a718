/* Gives a case a number from the target's source, as one of the things that a branch may test. */
#include "harness/case/keys.h"
#include "harness/case/layout.h"
#include "harness/generate/draw.h"

static void set_length(Case *c, int axis, int64_t length) {
    enum { FEW_KEYS = 4096 };
    for (int d = 0; d < c->rank; d++)
        if (d != axis && (c->shape[d] == 0 || case_rows(c) > FEW_KEYS / max_of(length, 1)))
            case_set_dim(c, d, 1);
    if (c->segments.present)
        c->segments = (Segments){.present = true, .count = 1};
    case_set_dim(c, axis, length);
}

static void set_lines(Case *c, int axis, int64_t lines) {
    if (c->segments.present) {
        c->segments = (Segments){.present = true, .count = lines, .spread = c->segments.spread};
        return;
    }
    for (int d = c->rank - 1; d >= 0; d--)
        if (d != axis)
            case_remove_dim(c, d);
    case_insert_dim(c, 0);
    case_set_dim(c, 0, lines);
}

static void add_key(Draw *draw, Case *c, int64_t number) {
    Rng *rng = &draw->rng;
    const Dtype *type = case_type(c);
    Recipe *recipe = &c->recipe;
    recipe->override_count -= recipe->override_count == MAX_OVERRIDES;
    uint64_t key =
        rng_percent(rng, 75)
            ? key_from_number(type, rng_percent(rng, 80) ? number : (int64_t) - (uint64_t)number)
            : (uint64_t)number & type->mask;
    recipe->overrides[recipe->override_count++] = (Override){rng_between(rng, -2, 3), key};
}

void draw_with_number(Draw *draw, Case *c, const int64_t *numbers, int count) {
    Rng *rng = &draw->rng;
    /* The first are the likeliest. */
    int64_t number = numbers[rng_below(rng, rng_below(rng, count) + 1)];
    int axis = case_axis(c), choice = rng_below(rng, 10);
    case_drop_literal(c);
    if (choice < 3 || !c->rank || axis < 0 || number < 0 || number > INT32_MAX) {
        add_key(draw, c, number);
        return;
    }
    /* A test may be of a remainder, too. */
    int64_t other = numbers[rng_below(rng, count)];
    if (rng_percent(rng, 20))
        number += other > 0 && other <= INT32_MAX ? other * rng_between(rng, 1, 3) : 0;
    else if (rng_percent(rng, 40))
        number += rng_between(rng, -1, 1);
    if (choice == 3 && op_selects(c->op))
        c->k = number;
    if (choice == 4)
        set_lines(c, axis, number);
    else if (choice != 3 || case_length(c) <= number)
        set_length(c, axis, choice == 3 ? number * 2 : number);
}

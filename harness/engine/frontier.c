#include "harness/engine/frontier.h"

#include "harness/case/input.h"
#include "harness/case/keys.h"
#include "harness/case/layout.h"

enum { NEAR_AN_END = 16 };

static void catch_up(Frontier *frontier, Journal *journal) {
    Bytes input;
    for (int lane; journal_read(journal, &frontier->cursor, &input, &lane);) {
        Case c = input_case(input);
        bool keeps_its_keys = !c.storage || c.storage_count <= MAX_OVERRIDES;
        if (keeps_its_keys && case_count(&c) > 0 && case_cost(&c) <= FRONTIER_COST)
            frontier->inputs[frontier->count++ % FRONTIER_SIZE] = input;
    }
}

/* In storage: an element near one end of a line, as a rule the first line. */
static int64_t draw_position(Rng *rng, const Case *c) {
    int64_t at = c->offset;
    bool first_line = rng_percent(rng, 50);
    for (int d = 0; d < c->rank; d++) {
        int64_t size = c->shape[d], step = rng_between(rng, 0, min_of(size, NEAR_AN_END) - 1);
        if (d == case_axis(c) || !first_line)
            at += (rng_percent(rng, 75) ? step : size - 1 - step) * c->strides[d];
    }
    return at;
}

/* A later override wins, so this one goes last, and any other at its place goes. */
static void set_key(Case *c, Override fresh) {
    Recipe *recipe = &c->recipe;
    int64_t count = case_storage_count(c);
    int kept = 0;
    for (int i = recipe->override_count == MAX_OVERRIDES; i < recipe->override_count; i++)
        if ((recipe->overrides[i].at - fresh.at) % count != 0)
            recipe->overrides[kept++] = recipe->overrides[i];
    recipe->overrides[kept] = fresh;
    recipe->override_count = kept + 1;
}

bool frontier_draw(Frontier *frontier, Journal *journal, Draw *draw, Case *c) {
    Rng *rng = &draw->rng;
    catch_up(frontier, journal);
    if (frontier->count == 0)
        return false;
    int64_t held = min_of(frontier->count, FRONTIER_SIZE);
    uint32_t age = (uint32_t)min_of(max_of(rng_magnitude(rng, held), 1), held);
    *c = input_case(frontier->inputs[(frontier->count - age) % FRONTIER_SIZE]);
    c->stress = STRESS_NONE;
    case_drop_literal(c);
    set_key(c, (Override){draw_position(rng, c), key_at_edge(case_type(c), rng_next(rng))});
    return true;
}

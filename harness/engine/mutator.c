#include "harness/engine/mutator.h"

#include "harness/case/input.h"
#include "harness/engine/settle.h"

enum {
    /* Fresh draws find shallow bugs soonest, so parents come in gradually. */
    MOST_BRED_PERCENT = 30,
    CALLS_PER_PERCENT = 500,
    CROSS_PERCENT = 25,
    DRY_PERCENT = 50, /* of dry cases, those that may have any size */

    THRESHOLDS_EVERY = 32 /* calls between looks at the coverage map, and more as it grows */
};

Mutator *mutator_create(FuzzShared *fuzz, int lane, uint64_t seed) {
    Mutator *mutator = allocate(1, sizeof *mutator);
    mutator->fuzz = fuzz;
    mutator->lane = lane;
    mutator->cursor = fuzz->journal.seeds_end;
    mutator->budget = budget_for(&fuzz->profile);
    mutator->draw.rng.state = mix(mix(seed) + (uint64_t)lane);
    mutator->draw.profile = &fuzz->profile;
    return mutator;
}

/* False if the case is a fresh draw instead. */
static bool breed(Mutator *mutator, Bytes parent, Bytes other, Case *c) {
    Draw *draw = &mutator->draw;
    Error ignored;
    int percent = (int)min_of((int64_t)mutator->calls / CALLS_PER_PERCENT, MOST_BRED_PERCENT);
    if (mutator->fuzz->feedback && rng_percent(&draw->rng, percent / 3) &&
        frontier_draw(&mutator->frontier, &mutator->fuzz->journal, draw, c))
        return true;
    if (!mutator->fuzz->feedback || !rng_percent(&draw->rng, percent) ||
        !input_decode(parent.data, parent.size, c, &ignored)) {
        draw_case(draw, c);
        return false;
    }
    Case mate;
    if (rng_percent(&draw->rng, CROSS_PERCENT) &&
        input_decode(other.data, other.size, &mate, &ignored))
        case_mutate(draw, c, &mate);
    for (int64_t steps = rng_magnitude(&draw->rng, 7); steps > 0; steps--)
        case_mutate(draw, c, NULL);
    return true;
}

/* A starting input runs once as it is, whatever it costs, if the target accepts it. */
static bool take_seed(Mutator *mutator, Case *c) {
    Bytes input;
    if (!journal_take_seed(&mutator->fuzz->journal, &input))
        return false;
    *c = input_case(input);
    if (mutator->fuzz->mix.count || !mutator_can_run(mutator, c) ||
        (!mutator->fuzz->role && mutator_must_steer(mutator, c)))
        mutator_make_runnable(mutator, c, false);
    return true;
}

static bool take_posted(Mutator *mutator, Case *c) {
    PostedCases *large = &mutator->fuzz->large;
    if (mutator->took_posted)
        large->done++;
    uint32_t number = large->taken;
    mutator->took_posted = number < large->posted &&
                           atomic_compare_exchange_strong(&large->taken, &number, number + 1);
    if (mutator->took_posted)
        *c = large->cases[number % COUNT_OF(large->cases)];
    return mutator->took_posted;
}

static bool take_shared(Mutator *mutator, Case *c) {
    Bytes input;
    for (int lane; journal_read(&mutator->fuzz->journal, &mutator->cursor, &input, &lane);) {
        if (lane == mutator->lane)
            continue;
        *c = input_case(input);
        if (mutator->fuzz->mix.count)
            mutator_make_runnable(mutator, c, false);
        if (mutator_can_afford(mutator, c) && !mutator_must_steer(mutator, c))
            return true;
    }
    return false;
}

static bool take_searched(Mutator *mutator, Case *c) {
    FuzzShared *fuzz = mutator->fuzz;
    if (fuzz->mix.count || !threshold_search_next(&mutator->threshold_search, &fuzz->coverage,
                                                  &mutator->budget, &mutator->draw.rng, c))
        return false;
    case_fit(&mutator->draw, c);
    return mutator_can_run(mutator, c) && !mutator_must_steer(mutator, c);
}

/* Works towards a changed line that no case has reached, from a case that came near it. */
static bool draw_towards_goal(Mutator *mutator, Case *c) {
    enum { GOAL_PERCENT = 30 };
    Draw *draw = &mutator->draw;
    const Goal goal = mutator->fuzz->goal;
    const Lane *lane = &mutator->fuzz->lanes[mutator->lane];
    Error ignored;
    if (!goal.is_set || !rng_percent(&draw->rng, GOAL_PERCENT))
        return false;
    if (!lane->near_size || rng_percent(&draw->rng, 25) ||
        !input_decode(lane->near_input, lane->near_size, c, &ignored))
        draw_case(draw, c);
    for (int64_t steps = rng_between(&draw->rng, 1, 3); steps > 0; steps--) {
        case_fit(draw, c);
        if (goal.count && rng_percent(&draw->rng, 70))
            draw_with_number(draw, c, goal.numbers, (int)goal.count);
        else
            case_mutate(draw, c, NULL);
    }
    return true;
}

/* Brings the budget and the thresholds up to date. */
static void take_stock(Mutator *mutator) {
    Draw *draw = &mutator->draw;
    CoverageMap *coverage = &mutator->fuzz->coverage;
    threshold_search_look(&mutator->threshold_search, coverage,
                          (Bytes){mutator->output, mutator->output_size});
    /* While cheap cases still cover new ground, nothing is saved up for expensive ones. */
    if (!threshold_search_is_fruitful(&mutator->threshold_search))
        budget_earn(&mutator->budget);
    mutator->budget.is_dry = draw->profile->dry && rng_percent(&draw->rng, DRY_PERCENT) &&
                             now() > mutator->fuzz->lanes[mutator->lane].slow_until;
    draw->ceiling = min_of(budget_ceiling(&mutator->budget), draw->profile->max_count);
    if (mutator->calls++ >= mutator->next_thresholds) {
        mutator->next_thresholds = mutator->calls + THRESHOLDS_EVERY + coverage->count / 16;
        for (Extent extent = 0; extent < EXTENT_COUNT; extent++)
            coverage_map_thresholds(coverage, extent, &draw->thresholds[extent]);
    }
}

static void choose_case(Mutator *mutator, Bytes parent, Bytes other, Case *c) {
    /* Half the turns stay our own, so that a burst of finds elsewhere stalls no lane. */
    if (!compiled_shapes_draw_common(mutator, c) &&
        (mutator->calls % 2 || !take_shared(mutator, c)) && !take_searched(mutator, c)) {
        bool bred = draw_towards_goal(mutator, c) || breed(mutator, parent, other, c);
        mutator_make_runnable(mutator, c, !bred);
    }
    compiled_shapes_plan(mutator, c);
}

Bytes mutator_next(Mutator *mutator, Bytes parent, Bytes other, size_t limit) {
    take_stock(mutator);
    Case c;
    if (!take_posted(mutator, &c)) {
        bool refill = compiled_shapes_refill(mutator, &c), seed = !refill && take_seed(mutator, &c);
        if (!refill && !seed)
            choose_case(mutator, parent, other, &c);
        if (!seed)
            budget_spend(&mutator->budget, budget_cost(&mutator->budget, &c));
        if (!refill)
            compiled_shapes_time(mutator, &c);
    }
    limit = (size_t)min_of((int64_t)limit, sizeof mutator->output);
    size_t size = input_encode(&c, mutator->output, limit);
    mutator->output_size = size <= limit ? size : 0;
    return (Bytes){mutator->output, mutator->output_size};
}

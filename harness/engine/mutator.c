#include "harness/engine/mutator.h"

#include "harness/case/input.h"
#include "harness/case/layout.h"
#include "harness/engine/novelty.h"
#include "harness/executor/dry.h"

enum {
    /* Fresh draws find shallow bugs soonest, so parents come in gradually, up to a third of all
     * cases.
     */
    MOST_BRED_PERCENT = 30,
    CALLS_PER_PERCENT = 500,
    CROSS_PERCENT = 25,
    WEIGHTLESS_PERCENT = 50, /* of dry cases, those that may have any size */
    ATTEMPTS = 64,
    REFILLS = 100,
    SURVEY_EVERY = 32, /* calls between looks at the atlas, and more as it grows */
    HAZARD_PERCENT = 3 /* of the cases in a harmless hazard, those that go ahead */
};

Mutator *mutator_create(Board *board, int lane, uint64_t seed) {
    Mutator *mutator = allocate(1, sizeof *mutator);
    mutator->board = board;
    mutator->lane = lane;
    mutator->cursor = board->journal.seeds_end;
    mutator->budget = budget_for(&board->profile);
    mutator->draw.rng.state = mix(mix(seed) + (uint64_t)lane);
    mutator->draw.profile = &board->profile;
    return mutator;
}

static bool is_runnable(const Mutator *mutator, const Case *c) {
    Error ignored;
    return case_validate(c, &ignored) &&
           profile_accepts(mutator->draw.profile, c, case_features(c)) &&
           plan_of(c).size <= (mutator->draw.profile->dry ? DRY_ARENA_SIZE : FUZZ_ARENA_SIZE);
}

static bool is_affordable(const Mutator *mutator, const Case *c) {
    return mutator->board->mix.count ||
           budget_allows(&mutator->budget, budget_cost(&mutator->budget, c));
}

/* Redraws whichever size costs the most, and keeps the rest of the case. */
static void make_cheaper(Draw *draw, Case *c) {
    int largest = (int)max_of(case_largest_dim(c, 0), 0);
    int64_t size = c->shape[largest];
    if (c->segments.present && c->segments.count >= size) {
        c->segments.bounds = NULL;
        c->segments.count = draw_size(draw, EXTENT_LINES, c->segments.count / 2);
    } else if (size > 8 || (size > 1 && rng_percent(&draw->rng, 70))) {
        Extent extent = largest == case_axis(c) ? EXTENT_LENGTH : EXTENT_LINES;
        case_set_dim(c, largest,
                     max_of(draw_size(draw, extent, min_of(size / 2, draw->ceiling)), 1));
    } else {
        case_drop_literal(c);
        layout_row_major(c, c->strides);
        layout_row_major(c, c->out_strides);
        c->offset = 0;
    }
}

/* A known bug is still tried now and then, to see that it is there and what lies behind it. */
static bool must_steer(Mutator *mutator, const Case *c) {
    Board *board = mutator->board;
    /* In a comparison, the other version may take what this one declines. */
    if (!board->role && refusals_avoid(&board->refusals, c, &mutator->draw.rng))
        return true;
    bool steer = false;
    for (uint32_t i = 0; i < board->hazard_count && !steer; i++) {
        Hazard *hazard = &board->hazards[i];
        /* A break may hide in any trigger, so a comparison only puts off what is fatal. */
        if (board->role)
            steer = hazard->fatal && !hazard->passes && trigger_matches(&hazard->trigger, c);
        else if (trigger_matches(&hazard->trigger, c))
            steer = hazard->fatal ? !hazard->passes || !atomic_exchange(&hazard->passes, 0)
                                  : !rng_percent(&mutator->draw.rng, HAZARD_PERCENT);
    }
    board->lanes[mutator->lane].steered += steer;
    return steer;
}

static void apply_mix(Mutator *mutator, Case *c) {
    while (c->rank > 0)
        case_remove_dim(c, 0);
    case_insert_dim(c, 0);
    c->axis = -1;
    case_set_dim(c, 0, mix_size(&mutator->board->mix, rng_next(&mutator->draw.rng)));
    layout_row_major(c, c->strides);
    layout_row_major(c, c->out_strides);
    c->offset %= 16;
    c->segments.count = min_of(c->segments.count, c->shape[0]);
}

/* Works on a case until the target can run it, the budget allows it, and it is no known bug. */
static void settle(Mutator *mutator, Case *c, bool fresh) {
    Draw *draw = &mutator->draw;
    bool seek = fresh && !mutator->budget.weightless && mutator->board->feedback &&
                !mutator->board->mix.count;
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
        if (mutator->board->mix.count)
            apply_mix(mutator, c);
        case_fit(draw, c);
        bool fits = is_runnable(mutator, c) && is_affordable(mutator, c);
        if (fits && seek) {
            novelty_seek(&mutator->board->atlas, draw, c);
            fits = is_runnable(mutator, c);
            seek = false;
        }
        if (fits)
            draw_stress(draw, c, mutator->board->stresses);
        if (fits && !must_steer(mutator, c))
            return;
        if (attempt % 8 == 0 || (fits && attempt > 4))
            draw_case(draw, c);
        else if (fits)
            case_mutate(draw, c, NULL);
        else
            make_cheaper(draw, c);
    }
    /* Known bugs cover about everything, or the target accepts almost nothing. */
    draw->ceiling = min_of(draw->ceiling, 8);
    draw_case(draw, c);
    case_fit(draw, c);
}

/* False if the case is a fresh draw instead. */
static bool breed(Mutator *mutator, Bytes parent, Bytes other, Case *c) {
    Draw *draw = &mutator->draw;
    Error ignored;
    int percent = (int)min_of((int64_t)mutator->calls / CALLS_PER_PERCENT, MOST_BRED_PERCENT);
    if (mutator->board->feedback && rng_percent(&draw->rng, percent / 3) &&
        frontier_draw(&mutator->frontier, &mutator->board->journal, draw, c))
        return true;
    if (!mutator->board->feedback || !rng_percent(&draw->rng, percent) ||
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
    if (!journal_take_seed(&mutator->board->journal, &input))
        return false;
    *c = input_case(input);
    if (mutator->board->mix.count || !is_runnable(mutator, c) ||
        (!mutator->board->role && must_steer(mutator, c)))
        settle(mutator, c, false);
    return true;
}

static bool take_shared(Mutator *mutator, Case *c) {
    Bytes input;
    for (int lane; journal_read(&mutator->board->journal, &mutator->cursor, &input, &lane);) {
        if (lane == mutator->lane)
            continue;
        *c = input_case(input);
        if (mutator->board->mix.count)
            settle(mutator, c, false);
        if (is_affordable(mutator, c) && !must_steer(mutator, c))
            return true;
    }
    return false;
}

/* Compiling for a shape takes as long as hundreds of calls, so each shape gets many sets of keys.
 */
static bool refill(Mutator *mutator, Case *c) {
    if (mutator->refills <= 0)
        return false;
    mutator->refills--;
    *c = mutator->latest;
    draw_recipe(&mutator->draw, c);
    case_fit(&mutator->draw, c);
    return is_affordable(mutator, c) && !must_steer(mutator, c);
}

static void plan_refills(Mutator *mutator, const Case *c) {
    if (!mutator->draw.profile->compiles || c->segments.present)
        return;
    mutator->latest = *c;
    mutator->refills = case_length(c) < 2 || !case_count(c) || case_axis(c) < 0 ? 0 : REFILLS;
}

static bool take_surveyed(Mutator *mutator, Case *c) {
    Board *board = mutator->board;
    if (board->mix.count ||
        !survey_next(&mutator->survey, &board->atlas, &mutator->budget, &mutator->draw.rng, c))
        return false;
    case_fit(&mutator->draw, c);
    return is_runnable(mutator, c) && !must_steer(mutator, c);
}

Bytes mutator_next(Mutator *mutator, Bytes parent, Bytes other, size_t limit) {
    Draw *draw = &mutator->draw;
    survey_look(&mutator->survey, &mutator->board->atlas,
                (Bytes){mutator->output, mutator->output_size});
    /* While cheap cases still cover new ground, nothing is saved up for dear ones. */
    if (!survey_is_fruitful(&mutator->survey))
        budget_earn(&mutator->budget);
    mutator->budget.weightless = draw->profile->dry &&
                                 rng_percent(&draw->rng, WEIGHTLESS_PERCENT) &&
                                 now() > mutator->board->lanes[mutator->lane].wary_until;
    draw->ceiling = min_of(budget_ceiling(&mutator->budget), draw->profile->max_count);
    if (mutator->calls++ >= mutator->next_survey) {
        mutator->next_survey = mutator->calls + SURVEY_EVERY + mutator->board->atlas.count / 16;
        for (Extent extent = 0; extent < EXTENT_COUNT; extent++)
            atlas_thresholds(&mutator->board->atlas, extent, &draw->thresholds[extent]);
    }

    Case c;
    if (!take_seed(mutator, &c)) {
        /* Half the turns stay our own, so that a burst of finds elsewhere stalls no lane. */
        if (!refill(mutator, &c)) {
            if ((mutator->calls % 2 || !take_shared(mutator, &c)) && !take_surveyed(mutator, &c)) {
                bool bred = breed(mutator, parent, other, &c);
                settle(mutator, &c, !bred);
            }
            plan_refills(mutator, &c);
        }
        budget_spend(&mutator->budget, budget_cost(&mutator->budget, &c));
    }
    limit = (size_t)min_of((int64_t)limit, sizeof mutator->output);
    size_t size = input_encode(&c, mutator->output, limit);
    mutator->output_size = size <= limit ? size : 0;
    return (Bytes){mutator->output, mutator->output_size};
}

#include "harness/engine/settle.h"

#include "harness/case/layout.h"
#include "harness/executor/dry.h"
#include "harness/generate/novelty.h"

enum {
    ATTEMPTS = 64,
    /* Of the cases in a harmless known trigger, those that go ahead. Large ones are too few to
     * spare, and are where a bug that needs a size can get worse. */
    KNOWN_TRIGGER_PERCENT = 3,
    LARGE_KNOWN_TRIGGER_PERCENT = 50
};

bool mutator_can_run(const Mutator *mutator, const Case *c) {
    Error ignored;
    return case_validate(c, &ignored) &&
           profile_accepts(mutator->draw.profile, c, case_features(c)) &&
           plan_of(c, mutator->draw.profile).size <=
               (mutator->draw.profile->dry ? DRY_ARENA_SIZE : FUZZ_ARENA_SIZE);
}

bool mutator_can_afford(const Mutator *mutator, const Case *c) {
    return mutator->fuzz->mix.count ||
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

bool mutator_must_steer(Mutator *mutator, const Case *c) {
    FuzzShared *fuzz = mutator->fuzz;
    /* In a comparison, the other version may take what this one declines. */
    if (!fuzz->role && refusals_avoid(&fuzz->refusals, c, &mutator->draw.rng))
        return true;
    bool steer = false;
    int percent = case_cost(c) > band_top(mutator->budget.free_band) ? LARGE_KNOWN_TRIGGER_PERCENT
                                                                     : KNOWN_TRIGGER_PERCENT;
    for (uint32_t i = 0; i < fuzz->reproduced_count && !steer; i++) {
        const ReproducedTrigger *reproduced = &fuzz->reproduced_triggers[i];
        /* A break may hide in any trigger, so a comparison only puts off what is fatal. */
        if (reproduced->fatal ? !reproduced->open : !fuzz->role)
            steer = trigger_matches(&reproduced->trigger, c) &&
                    (reproduced->fatal || !rng_percent(&mutator->draw.rng, percent));
    }
    fuzz->lanes[mutator->lane].steered += steer;
    if (steer)
        fuzz_shared_count(fuzz, mutator->lane, c, case_features(c), DISPOSITION_WAIVED);
    return steer;
}

/* A pass needs a case of each dtype and op, so those that have had none are drawn first. */
static void draw_unmet(Mutator *mutator, Case *c) {
    Draw *draw = &mutator->draw;
    const Profile *whole = draw->profile;
    uint32_t dtypes = mutator->fuzz->unmet_dtypes, ops = mutator->fuzz->unmet_ops;
    Profile unmet = *whole;
    unmet.dtypes = dtypes ? dtypes : whole->dtypes;
    unmet.ops = ops ? ops : whole->ops;
    draw->profile = &unmet;
    draw_case(draw, c);
    draw->profile = whole;
}

static void apply_mix(Mutator *mutator, Case *c) {
    while (c->rank > 0)
        case_remove_dim(c, 0);
    case_insert_dim(c, 0);
    c->axis = -1;
    case_set_dim(c, 0, mix_size(&mutator->fuzz->mix, rng_next(&mutator->draw.rng)));
    layout_row_major(c, c->strides);
    layout_row_major(c, c->out_strides);
    c->offset %= 16;
    c->segments.count = min_of(c->segments.count, c->shape[0]);
}

/* Only a lane on the marked build can delay its threads, and that build may lack the dtype. */
static void give_stress(Mutator *mutator, Case *c) {
    Draw *draw = &mutator->draw;
    const FuzzShared *fuzz = mutator->fuzz;
    draw_stress(draw, c, fuzz->stresses);
    if (!case_is_delayed(c))
        return;
    Case delayed = *c;
    c->stress = STRESS_NONE;
    if (!lane_is_marked(&fuzz->setup, mutator->lane) || fuzz->unmet_dtypes & BIT(c->dtype))
        return;
    if (!(draw->profile->delayed_dtypes & BIT(c->dtype))) {
        case_drop_literal(&delayed);
        delayed.dtype = rng_bit(&draw->rng, draw->profile->delayed_dtypes);
        delayed.recipe.override_count = 0;
        delayed.recipe.run_length = delayed.recipe.run_period = 0;
        case_fit(draw, &delayed);
    }
    if (mutator_can_run(mutator, &delayed))
        *c = delayed;
}

void mutator_make_runnable(Mutator *mutator, Case *c, bool fresh) {
    Draw *draw = &mutator->draw;
    bool seek =
        fresh && !mutator->budget.is_dry && mutator->fuzz->feedback && !mutator->fuzz->mix.count;
    /* Every other draw, in case one of them can never be met. */
    if (fresh && mutator->calls % 2 && fuzz_shared_has_unmet(mutator->fuzz))
        draw_unmet(mutator, c);
    for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
        c->stress = STRESS_NONE;
        if (mutator->fuzz->mix.count)
            apply_mix(mutator, c);
        case_fit(draw, c);
        bool fits = mutator_can_run(mutator, c) && mutator_can_afford(mutator, c);
        if (fits && seek) {
            novelty_seek(&mutator->fuzz->novelty, draw, c);
            fits = mutator_can_run(mutator, c);
            seek = false;
        }
        if (fits)
            give_stress(mutator, c);
        if (fits && !mutator_must_steer(mutator, c))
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

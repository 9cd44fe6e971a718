#include "harness/finding/nearby.h"

#include "harness/case/input.h"

Walk walk_from(const Finding *finding, const Profile *profile, const Trigger *within) {
    Walk walk = {.draw.profile = profile, .finding = finding, .within = within};
    Case own = input_case(finding->inputs.items[0]);
    /* Another dtype may move a threshold eightfold. */
    walk.draw.ceiling = case_cost(&own) * (within ? 3 : 12) + 512;
    return walk;
}

/* Now and then it goes back to the finding's own case, or to that of another way in. */
static void restart(Walk *walk) {
    const Finding *finding = walk->finding;
    int way = walk->within ? -1 : rng_below(&walk->draw.rng, finding->way_count + 1) - 1;
    bool own = way < 0 || !finding->ways[way].input.size;
    walk->at = input_case(own ? finding->inputs.items[0] : finding->ways[way].input);
}

bool walk_next(Walk *walk, Case *c) {
    enum { ATTEMPTS = 200, RESTART_EVERY = 200 };
    Draw *draw = &walk->draw;
    if (walk->steps++ % RESTART_EVERY == 0)
        restart(walk);
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Error ignored;
        *c = walk->at;
        for (int64_t changes = rng_magnitude(&draw->rng, 3); changes > 0; changes--)
            case_mutate(draw, c, NULL);
        case_fit(draw, c);
        /* A stray access that only spoils a result shows as a fault against a fence. */
        if (!walk->within && !walk->finding->triggers[0].values[FACET_STRESS])
            c->stress = rng_percent(&draw->rng, 20) ? STRESS_FENCE_AFTER + rng_below(&draw->rng, 2)
                                                    : STRESS_NONE;
        if (case_validate(c, &ignored) && case_cost(c) <= draw->ceiling &&
            profile_accepts(draw->profile, c, case_features(c)) &&
            (!walk->within || trigger_matches(walk->within, c)))
            return true;
    }
    return false;
}

#include "harness/finding/nearby.h"

#include "harness/case/input.h"
#include "harness/case/property.h"

Walk walk_from(const Finding *finding, const Profile *profile, const Trigger *within) {
    Walk walk = {.draw.profile = profile, .finding = finding, .within = within};
    Case own = input_case(finding->inputs.items[0]);
    /* Another dtype may move a threshold eightfold. */
    walk.draw.ceiling = case_cost(&own) * (within ? 3 : 12) + 512;
    return walk;
}

void walk_free(Walk *walk) {
    bytes_free(&walk->at);
    bytes_free(&walk->latest);
}

static void move_to(Walk *walk, Bytes input) {
    bytes_free(&walk->at);
    walk->at = bytes_copy(input.data, input.size);
}

void walk_advance(Walk *walk) {
    move_to(walk, walk->latest);
}

/* Now and then it goes back to the finding's own case, or to that of another way in. */
static void restart(Walk *walk) {
    const Finding *finding = walk->finding;
    int duplicate =
        walk->within ? -1 : rng_below(&walk->draw.rng, finding->duplicate_count + 1) - 1;
    bool own = duplicate < 0 || !finding->duplicates[duplicate].input.size;
    move_to(walk, own ? finding->inputs.items[0] : finding->duplicates[duplicate].input);
}

static bool is_runnable(const Walk *walk, const Case *c) {
    Error ignored;
    return case_validate(c, &ignored) && case_cost(c) <= walk->draw.ceiling &&
           profile_accepts(walk->draw.profile, c, case_features(c));
}

/* The mutator draws some values of a property rarely, so half of the changes take any value alike.
 */
static bool change(Walk *walk, Variant *variant) {
    Rng *rng = &walk->draw.rng;
    Property property = (Property)rng_below(rng, PROPERTY_KEYS);
    if (walk->within || property == PROPERTY_STRESS || rng_percent(rng, 50))
        case_mutate(&walk->draw, &variant->c, NULL);
    else if (!vary(variant, property, rng_below(rng, property_value_count(property))))
        return false;
    case_fit(&walk->draw, &variant->c);
    return is_runnable(walk, &variant->c);
}

/* A stray access that only spoils a result shows as a fault under some stresses. */
static void draw_trap(Walk *walk, Case *c) {
    Rng *rng = &walk->draw.rng;
    uint32_t traps = stresses_that_trap(profile_stresses(walk->draw.profile));
    if (!walk->within && !walk->finding->triggers[0].values[PROPERTY_STRESS] && traps)
        c->stress = rng_percent(rng, 20) ? rng_bit(rng, traps) : STRESS_NONE;
}

bool walk_next(Walk *walk, Case *c) {
    enum { ATTEMPTS = 200, OUTSIDE_ATTEMPTS = 12, RESTART_EVERY = 200 };
    if (walk->steps++ % RESTART_EVERY == 0)
        restart(walk);
    bytes_free(&walk->latest);
    for (int attempt = 0; attempt < ATTEMPTS && !walk->latest.data; attempt++) {
        Case from = input_case(walk->at);
        Variant variant = variant_of(&from);
        bool made = true;
        for (int64_t changes = rng_magnitude(&walk->draw.rng, 3); changes > 0 && made; changes--)
            made = change(walk, &variant);
        draw_trap(walk, &variant.c);
        bool outside = walk->steps % 2 && attempt < OUTSIDE_ATTEMPTS;
        if (made && (walk->within ? trigger_matches(walk->within, &variant.c)
                                  : !outside || !finding_covers(walk->finding, &variant.c)))
            walk->latest = input_of(&variant.c);
        variant_free(&variant);
    }
    if (walk->latest.data)
        *c = input_case(walk->latest);
    return walk->latest.data;
}

#include "harness/engine/settle.h"

#include <math.h>

enum {
    COMMON_SHAPES = 8,
    FIRST_REFILLS = 100, /* for as many shapes, so that each dtype and op comes soon */
    REFILLS = 400,
    REFILLS_A_SECOND = 2000, /* that the shape took to compile, if that gives more */
    ATTEMPTS = 8,
    /* A slow compile waits for about as much time in eager calls, and for a run that is long beside
       it. */
    EAGER_CALLS_A_SECOND = 10000,
    LEAST_COMPILES_LEFT = 10
};

/* Where only some cases compile, those that took this long are taken to have done so. */
static const double LEAST_COMPILE_SECONDS = 0.1;

static int refills_earned(const Profile *profile, double seconds) {
    if (profile->compiles)
        return (int)(seconds * REFILLS_A_SECOND);
    return seconds > LEAST_COMPILE_SECONDS ? FIRST_REFILLS : 0;
}

/* A known bug in one set of keys is no reason to give up the rest. */
bool compiled_shapes_refill(Mutator *mutator, Case *c) {
    CompiledShapes *shapes = &mutator->shapes;
    if (shapes->sent_at)
        shapes->refills = (int)max_of(
            shapes->refills, refills_earned(&mutator->fuzz->profile, now() - shapes->sent_at));
    shapes->sent_at = 0;
    if (shapes->refills <= 0)
        return false;
    shapes->refills--;
    *c = shapes->latest;
    for (int attempt = 0; attempt < ATTEMPTS && mutator_can_afford(mutator, c); attempt++) {
        draw_recipe(&mutator->draw, c);
        case_fit(&mutator->draw, c);
        if (!mutator_must_steer(mutator, c))
            return true;
    }
    return false;
}

static bool has_keys_to_sort(const Case *c) {
    return case_length(c) >= 2 && case_count(c) > 0 && !case_bad_argument(c) &&
           !c->segments.present;
}

/* Counting round and round. */
static uint32_t nth_bit(uint32_t bits, int nth) {
    for (nth %= __builtin_popcount(bits); nth > 0; nth--)
        bits &= bits - 1;
    return bits & -bits;
}

bool compiled_shapes_draw_common(Mutator *mutator, Case *c) {
    const FuzzShared *fuzz = mutator->fuzz;
    if (!fuzz->profile.compiles || mutator->shapes.count >= COMMON_SHAPES)
        return false;
    int nth = mutator->shapes.count * (int)max_of(fuzz->setup.lanes, 1) + mutator->lane;
    Profile one = fuzz->profile;
    one.dtypes = nth_bit(one.dtypes, nth);
    one.ops = nth_bit(one.ops, nth);
    Draw draw = {.rng = {mix((uint64_t)nth)},
                 .profile = &one,
                 .ceiling = min_of(band_top(mutator->budget.free_band), one.max_count)};
    for (int attempt = 0; attempt == 0 || (attempt < ATTEMPTS && !has_keys_to_sort(c)); attempt++) {
        draw_case(&draw, c);
        case_fit(&draw, c);
    }
    draw_recipe(&mutator->draw, c);
    mutator_make_runnable(mutator, c, false);
    return true;
}

static void compile_if_due(Mutator *mutator, Case *c) {
    const FuzzShared *fuzz = mutator->fuzz;
    double seconds = fuzz->profile.compile_seconds;
    c->transform = c->transform == TRANSFORM_COMPILE ? TRANSFORM_NONE : c->transform;
    /* The lanes share one process, so each waits a whole gap, and they start staggered. */
    double gaps =
        mutator->shapes.count ? 1 : (mutator->lane + 1.0) / (double)max_of(fuzz->setup.lanes, 1);
    if ((double)++mutator->shapes.waited < gaps * seconds * EAGER_CALLS_A_SECOND || c->transform ||
        (fuzz->deadline > 0 && now() > fuzz->deadline - LEAST_COMPILES_LEFT * seconds))
        return;
    Case compiled = *c;
    compiled.transform = TRANSFORM_COMPILE;
    if (has_keys_to_sort(c) && mutator_can_run(mutator, &compiled) &&
        !mutator_must_steer(mutator, &compiled)) {
        *c = compiled;
        mutator->shapes.waited = 0;
    }
}

void compiled_shapes_plan(Mutator *mutator, Case *c) {
    const FuzzShared *fuzz = mutator->fuzz;
    CompiledShapes *shapes = &mutator->shapes;
    if (fuzz->profile.compile_seconds > 0)
        compile_if_due(mutator, c);
    if (!case_compiles(c, &fuzz->profile))
        return;
    /* A run of so many cases needs them for its dtypes and ops. */
    bool spare = !fuzz->runs || !fuzz_shared_has_unmet(fuzz);
    shapes->latest = *c;
    shapes->refills = !spare || !has_keys_to_sort(c)  ? 0
                      : shapes->count < COMMON_SHAPES ? FIRST_REFILLS
                                                      : REFILLS;
    /* With --runs, a seed gives the same cases on any machine. */
    bool timed = fuzz->profile.compiles && !fuzz->runs && shapes->count >= COMMON_SHAPES;
    shapes->sent_at = timed && shapes->refills ? now() : 0;
    shapes->count++;
}

void compiled_shapes_time(Mutator *mutator, const Case *c) {
    const FuzzShared *fuzz = mutator->fuzz;
    if (!fuzz->profile.compiles_layouts || fuzz->runs || !has_keys_to_sort(c))
        return;
    mutator->shapes = (CompiledShapes){.latest = *c, .sent_at = now()};
}

/* Draws a case of a given, huge size: one line, many rows, segments, or a few keys far apart. */
#include "harness/generate/draw.h"

#include "harness/case/image.h"
#include "harness/case/keys.h"
#include "harness/case/layout.h"

enum { FORM_LINE, FORM_ROWS, FORM_SEGMENTS, FORM_SPAN };

static uint32_t forms_of(const Draw *draw, int64_t size) {
    const Profile *profile = draw->profile;
    uint32_t dense = profile->needs & SORTFUZZ_SEGMENTS
                         ? BIT(FORM_SEGMENTS)
                         : BIT(FORM_LINE) |
                               (draw_may(draw, SORTFUZZ_BATCHED) ? BIT(FORM_ROWS) : 0) |
                               (draw_may(draw, SORTFUZZ_SEGMENTS) ? BIT(FORM_SEGMENTS) : 0);
    return (size <= profile->max_count ? dense : 0) |
           (draw_may(draw, SORTFUZZ_STRIDED) ? BIT(FORM_SPAN) : 0);
}

static void give_form(Draw *draw, Case *c, int form, int64_t size) {
    Rng *rng = &draw->rng;
    int64_t few = max_of(rng_magnitude(rng, 4096), 2), many = (size + few - 1) / few;
    bool long_rows = rng_percent(rng, 30);
    c->rank = form == FORM_ROWS ? 2 : 1;
    memset(c->shape, 0, sizeof c->shape);
    c->shape[0] = form == FORM_SPAN ? few : form != FORM_ROWS ? size : long_rows ? few : many;
    c->shape[1] = form != FORM_ROWS ? 0 : long_rows ? many : few;
    c->axis = -1;
    c->offset = 0;
    layout_row_major(c, c->strides);
    layout_row_major(c, c->out_strides);
    if (form == FORM_SPAN)
        c->strides[0] = (size + few - 3) / (few - 1);
    c->segments = CASE_DEFAULTS.segments;
    if (form == FORM_SEGMENTS || draw->profile->needs & SORTFUZZ_SEGMENTS)
        c->segments = (Segments){.present = true, .count = few * 4, .spread = rng_below(rng, 2)};
}

/* Keys that are quick to make, and that a reproducer can make too. */
static void give_keys(Draw *draw, Case *c) {
    if (c->recipe.palette != PALETTE_BITS && !c->recipe.distinct)
        c->recipe.distinct = rng_between(&draw->rng, 200, 1024);
    /* With a bit range, wide keys could tie in so many ways that the check needed much memory. */
    if (case_type(c)->size > 2 && !c->recipe.distinct &&
        !(draw->profile->needs & SORTFUZZ_BIT_RANGE))
        c->low_bits_ignored = c->high_bits_ignored = 0;
}

bool draw_huge(Draw *draw, Case *c, int64_t size, int64_t room) {
    uint32_t forms = forms_of(draw, size);
    if (!forms)
        return false;
    draw->ceiling = 8;
    draw_case(draw, c);
    give_form(draw, c, rng_bit(&draw->rng, forms), size);
    draw->ceiling = size * 2;
    draw_allowed_shape(draw, c);
    draw_k(draw, c);
    give_keys(draw, c);
    case_fit(draw, c);
    if (profile_limits_sizes(draw->profile) && case_storage_count(c) < size)
        return false;
    Error ignored;
    if (!case_validate(c, &ignored) || !profile_accepts(draw->profile, c, case_features(c)))
        return false;
    Plan plan = plan_of(c, draw->profile);
    return plan_fits(&plan, room);
}

/* Nearly all the keys are one, so they fill one bucket of a radix pass. */
static void skew_keys(Draw *draw, Case *c) {
    Recipe *recipe = &c->recipe;
    recipe->override_count = 1;
    recipe->overrides[0] =
        (Override){.key = key_from_number(case_type(c), rng_between(&draw->rng, 0, 100))};
    recipe->run_period = rng_between(&draw->rng, 1000, 100000);
    recipe->run_length = recipe->run_period - recipe->run_period / 32;
}

bool draw_large(Draw *draw, Case *c, LargeCase wanted) {
    const Profile *whole = draw->profile;
    Profile narrowed = *whole;
    narrowed.ops = BIT(wanted.op);
    narrowed.accepts &=
        whole->needs | ~(SORTFUZZ_STRIDED | SORTFUZZ_BAD_AXIS | SORTFUZZ_BAD_K | FEATURE_COMPILE |
                         (wanted.one_line ? SORTFUZZ_BATCHED | SORTFUZZ_SEGMENTS : 0));
    draw->profile = &narrowed;
    bool drawn = draw_huge(draw, c, wanted.size, wanted.room) && c->op == wanted.op &&
                 case_count(c) >= wanted.size;
    draw->profile = whole;
    if (!drawn)
        return false;
    case_drop_literal(c);
    c->recipe = (Recipe){PATTERN_RANDOM, PALETTE_BITS, .seed = rng_next(&draw->rng) >> 32};
    if (wanted.skewed)
        skew_keys(draw, c);
    give_keys(draw, c);
    return profile_accepts(whole, c, case_features(c));
}

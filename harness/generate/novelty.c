#include "harness/generate/novelty.h"

#include "harness/case/layout.h"
#include "harness/case/property.h"

#include <math.h>

enum {
    /* By then a band has run the likely sizes, and goes back to plain draws, which cost less. */
    CHOSEN_IN_BAND = 2048,
    /* Free cases are only counted, so that no expensive one is spent on what they cover. */
    COUNTED_FREE = 16384,
    /* Above this band, the longest line would hold up everything else for too long. */
    LAST_LONGEST_BAND = 4,
    SHAPE_DRAWS = 24,
    CALL_DRAWS = 32,
    /* The fast paths of a library of tensors are for one dense line, which few plain draws are. */
    PLAIN_LINE_PERCENT = 40,
    SMALL_K = 16,
    MAX_TRAITS = 12
};

typedef struct Traits {
    int count;
    uint16_t items[MAX_TRAITS];
} Traits;

static void add_trait(Traits *traits, uint64_t first, uint64_t second) {
    traits->items[traits->count] =
        (uint16_t)mix(mix(first << 8 | (uint64_t)traits->count) + second);
    traits->count++;
}

static int64_t line_count(const Case *c) {
    return case_count(c) && case_axis(c) >= 0 ? measure_of(c, MEASURE_LINES) : 0;
}

/* The mean, which takes no walk over the segments. */
static int64_t line_length(const Case *c) {
    int64_t lines = line_count(c);
    return lines ? case_count(c) / lines : 0;
}

/* A power of two is the last of its octave, since one more takes another pass. */
static uint64_t octave_of(int64_t size) {
    return size ? 1 + (uint64_t)bit_length((uint64_t)size - 1) : 0;
}

/* A small size, or one by a multiple of a warp or a round number, stands for itself. Any other is
 * much like the rest in its quarter of an octave. */
static uint64_t class_of(int64_t size) {
    if (size <= 128 || (size + 1) % 32 <= 2 || (size + 1) % 100 <= 2)
        return (uint64_t)size * 2;
    int shift = bit_length((uint64_t)size) - 3;
    return (uint64_t)(size >> shift << shift) * 2 + 1;
}

static uint64_t kind_of_call(const Case *c) {
    return (uint64_t)c->op << 2 | (uint64_t)c->descending << 1 | c->stable;
}

/* Whether the target changes path by this length, or is likely to. */
static bool is_boundary(const Draw *draw, int64_t length) {
    const Thresholds *thresholds = &draw->thresholds[EXTENT_LENGTH];
    for (int i = 0; i < thresholds->count; i++)
        if (llabs(thresholds->sizes[i] - length) <= 1)
            return true;
    return length > 8 && octave_of(length - 1) != octave_of(length + 1);
}

static Traits shape_traits(const Draw *draw, const Case *c) {
    Traits traits = {0};
    int64_t lines = line_count(c), length = line_length(c);
    int dim = lines ? case_largest_dim(c, BIT(case_axis(c))) : -1;
    int64_t batch = dim < 0 ? 0 : c->shape[dim];
    /* A boundary is worth a visit with each kind of call. */
    if (is_boundary(draw, length))
        add_trait(&traits, (uint64_t)length, 1 + kind_of_call(c));
    else
        add_trait(&traits, class_of(length), 0);
    add_trait(&traits, class_of(lines), 0);
    add_trait(&traits, class_of(batch), batch < lines);
    add_trait(&traits, octave_of(length), 0);
    add_trait(&traits, octave_of(lines), 0);
    add_trait(&traits, octave_of(length), octave_of(lines) * 2 + c->segments.present);
    return traits;
}

/* A selection has other paths for a few keys at either end of the line. */
static uint64_t kind_of_k(const Case *c) {
    return c->k <= SMALL_K ? 0 : c->k >= case_length(c) - SMALL_K ? 1 : 2;
}

/* To a selection, clusters differ as much as palettes do, by their width and where they lie. */
static uint64_t kind_of_keys(const Case *c) {
    enum { KINDS_OF_CLUSTER = 12 };
    bool cluster = c->recipe.palette == PALETTE_CLUSTER && op_selects(c->op);
    return cluster ? (uint64_t)PALETTE_COUNT * 2 + c->recipe.seed % KINDS_OF_CLUSTER
                   : (uint64_t)c->recipe.palette * 2 + c->recipe.odd;
}

/* Each part of the call, at this length and at this rough length. A path is often chosen by several
 * parts at once, so some count together too. */
static Traits call_traits(const Case *c) {
    const uint64_t parts[] = {(uint64_t)c->dtype, kind_of_call(c),
                              property_of(c, PROPERTY_PLACEMENT), kind_of_keys(c)};
    uint64_t octave = octave_of(line_length(c));
    Traits traits = {0};
    for (size_t i = 0; i < COUNT_OF(parts) * 2; i++)
        add_trait(&traits, i % 2 ? octave : octave / 3, UINT32_MAX + parts[i / 2]);
    uint64_t route =
        octave / 3 << 3 | (line_count(c) == 1) << 2 | op_selects(c->op) << 1 | c->descending;
    uint64_t family = (uint64_t)case_type(c)->family;
    add_trait(&traits, route, (uint64_t)c->dtype);
    add_trait(&traits, route, property_of(c, PROPERTY_PLACEMENT) << 8 | family);
    add_trait(&traits, route, kind_of_k(c) << 8 | family);
    return traits;
}

static double novelty_of(const Novelty *novelty, Traits traits) {
    double sum = 0;
    for (int i = 0; i < traits.count; i++)
        sum += 1.0 / (1 + novelty->tries[traits.items[i]]);
    return sum;
}

static void count_tries(Novelty *novelty, Traits traits) {
    for (int i = 0; i < traits.count; i++)
        novelty->tries[traits.items[i]]++;
}

static bool fits_band(Draw *draw, Case *c, int band) {
    Error ignored;
    case_fit(draw, c);
    return case_validate(c, &ignored) && !profile_refused_sizes(draw->profile, c) &&
           band_of(case_cost(c)) == band;
}

/* Of two that are as new, the cheaper leaves more for the next. */
static double shape_worth(const Novelty *novelty, const Draw *draw, const Case *c) {
    return novelty_of(novelty, shape_traits(draw, c)) / sqrt((double)case_cost(c));
}

static void make_plain_line(Case *c, int64_t length) {
    c->segments = (Segments){.present = c->segments.present, .count = c->segments.present};
    c->rank = 1;
    c->axis = -1;
    c->offset = 0;
    c->shape[0] = length;
    c->strides[0] = c->out_strides[0] = 1;
}

static void choose_shape(const Novelty *novelty, Draw *draw, Case *c, int band) {
    bool plain = draw_may(draw, SORTFUZZ_BATCHED) && rng_percent(&draw->rng, PLAIN_LINE_PERCENT);
    double best = plain ? 0 : shape_worth(novelty, draw, c);
    int64_t ceiling = draw->ceiling;
    draw->ceiling = min_of(ceiling, band_top(band));
    for (int i = 0; i < SHAPE_DRAWS; i++) {
        Case other;
        draw_case(draw, &other);
        if (plain)
            make_plain_line(&other, max_of(case_count(&other), case_length(&other)));
        double worth = fits_band(draw, &other, band) ? shape_worth(novelty, draw, &other) : 0;
        if (worth > best)
            best = worth, *c = other;
    }
    draw->ceiling = ceiling;
}

static void draw_kind_of_call(Draw *draw, Case *c) {
    draw_op(draw, c);
    draw_k(draw, c);
    draw_order(draw, c);
}

static void (*const CALL_PARTS[])(Draw *, Case *) = {draw_kind_of_call, draw_dtype, draw_placement,
                                                     draw_recipe};

/* Draws one part anew at a time, and keeps it if the whole is then less tried. */
static void choose_call(const Novelty *novelty, Draw *draw, Case *c, int band) {
    double best = novelty_of(novelty, call_traits(c));
    for (int i = 0; i < CALL_DRAWS; i++) {
        Case other = *c;
        CALL_PARTS[i % COUNT_OF(CALL_PARTS)](draw, &other);
        double worth = fits_band(draw, &other, band) ? novelty_of(novelty, call_traits(&other)) : 0;
        if (worth > best)
            best = worth, *c = other;
    }
}

/* The longest line that the band can hold past a power of two. It lies past every threshold
 * below it, so one case shows them all. */
static void choose_longest(Draw *draw, Case *c, int band) {
    Case other = *c;
    make_plain_line(&other, (INT64_C(1) << bit_length((uint64_t)band_top(band) / 2)) + 1);
    if (other.shape[0] <= draw->ceiling && fits_band(draw, &other, band))
        *c = other;
}

void novelty_seek(Novelty *novelty, Draw *draw, Case *c) {
    int band = band_of(case_cost(c));
    if (band == BAND_COUNT || novelty->chosen[band] >= (band ? CHOSEN_IN_BAND : COUNTED_FREE))
        return;
    bool first = novelty->chosen[band]++ == 0;
    if (band > 0) {
        if (first && band <= LAST_LONGEST_BAND)
            choose_longest(draw, c, band);
        else
            choose_shape(novelty, draw, c, band);
    }
    /* Where each shape must be compiled, no fresh case is cheap. */
    if (band > 0 || draw->profile->compiles)
        choose_call(novelty, draw, c, band);
    count_tries(novelty, shape_traits(draw, c));
    count_tries(novelty, call_traits(c));
}

/* Moves the sizes of a case to those that its target has declared. */
#include "harness/generate/draw.h"

#include "harness/case/layout.h"

/* A size that is too small keeps its distance from 0, so that the edges which were drawn lie just
 * above the least. */
int64_t draw_allowed(Draw *draw, const Sizes *sizes, int64_t least, int64_t size, int64_t most) {
    int64_t first = sizes_at_least(sizes, least);
    least = first < 0 ? sizes_at_most(sizes, least) : first;
    most = max_of(sizes_at_most(sizes, most), least);
    if (size < least || size > most) {
        int64_t unit = max_of(least, 1);
        if (sizes_are_sparse(sizes))
            size = unit * rng_magnitude(&draw->rng, max_of(most * 2 / unit, 1));
        else if (size < least && size <= most - least)
            size += least;
        else
            size = most - draw_size(draw, EXTENT_LENGTH, most - least);
    }
    return sizes_nearest(sizes, least, min_of(size, most));
}

/* The length goes first, and leaves room for the fewest lines. */
static void draw_extents(Draw *draw, int64_t least_length, int64_t *length, int64_t *lines) {
    const Sizes *sizes = draw->profile->sizes;
    int64_t fewest = profile_least_lines(draw->profile);
    *length =
        draw_allowed(draw, &sizes[SIZES_OF_LENGTH], least_length, *length, draw->ceiling / fewest);
    *lines =
        draw_allowed(draw, &sizes[SIZES_OF_LINES], 0, *lines, draw->ceiling / max_of(*length, 1));
}

static void draw_allowed_segments(Draw *draw, Case *c) {
    int64_t lines = c->segments.count, length = c->shape[0] / max_of(lines, 1);
    draw_extents(draw, 0, &length, &lines);
    c->segments.bounds = NULL;
    c->segments.count = lines;
    c->segments.first = min_of(c->segments.first, length * lines);
    case_set_dim(c, 0, length * lines);
    if (profile_refused_sizes(draw->profile, c))
        c->segments = (Segments){.present = true, .count = lines};
}

/* A row may stay short of every k, now and then, where it is padded. */
static int64_t least_length_for(Draw *draw, const Case *c) {
    bool pads = profile_features(draw->profile, c->op) & SORTFUZZ_SHORT_ROWS;
    return pads && (c->padded || rng_percent(&draw->rng, 20))
               ? 0
               : profile_least_length(draw->profile, c->op);
}

void draw_allowed_shape(Draw *draw, Case *c) {
    const Profile *profile = draw->profile;
    if (!profile_limits_sizes(profile) || !profile_refused_sizes(profile, c))
        return;
    if (c->segments.present) {
        draw_allowed_segments(draw, c);
        return;
    }
    if (c->rank == 0)
        case_insert_dim(c, 0);
    int64_t axis = c->axis;
    c->axis = case_axis(c) < 0 ? -1 : axis;
    bool bad_axis = c->axis != axis;
    int64_t length = case_length(c), lines = case_rows(c);
    draw_extents(draw, least_length_for(draw, c), &length, &lines);
    case_set_dim(c, case_axis(c), length);
    if (lines != case_rows(c) && c->rank == 1)
        case_insert_dim(c, 0);
    int batch = lines == case_rows(c) ? -1 : case_largest_dim(c, BIT(case_axis(c)));
    for (int d = 0; d < c->rank && batch >= 0; d++)
        if (d != case_axis(c))
            case_set_dim(c, d, d == batch ? lines : 1);
    if (bad_axis)
        c->axis = axis < 0 ? -c->rank - 1 : c->rank;
}

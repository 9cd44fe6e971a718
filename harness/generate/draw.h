/* Draws the parts of a case, leaning towards the edges at which sorts break. */
#ifndef SORTFUZZ_DRAW_H
#define SORTFUZZ_DRAW_H

#include "harness/case/profile.h"
#include "harness/generate/rng.h"

typedef enum Extent { EXTENT_LENGTH, EXTENT_LINES, EXTENT_COUNT } Extent;

int64_t extent_of(const Case *c, Extent extent);

enum { MAX_THRESHOLDS = 256 };

/* The sizes at which the target, as far as is known, starts on another path. */
typedef struct Thresholds {
    int count;
    int64_t sizes[MAX_THRESHOLDS];
    int64_t tries[MAX_THRESHOLDS]; /* the draws that have been made near each */
} Thresholds;

typedef struct Draw {
    Rng rng;
    const Profile *profile;
    int64_t ceiling; /* the most elements that the next case can afford */
    Thresholds thresholds[EXTENT_COUNT];
} Draw;

static inline bool draw_may(const Draw *draw, uint32_t features) {
    return draw->profile->accepts & features;
}

/* From 0 to `most`. */
int64_t draw_size(Draw *draw, Extent extent, int64_t most);

/* One of the `sizes`, from `least` on and if possible up to `most`, in the place of one that may
 * not be. */
int64_t draw_allowed(Draw *draw, const Sizes *sizes, int64_t least, int64_t size, int64_t most);

/* Each of these may leave a case that only case_fit makes valid. */
void draw_case(Draw *draw, Case *c);
void draw_dtype(Draw *draw, Case *c);
void draw_op(Draw *draw, Case *c);
void draw_order(Draw *draw, Case *c);
void draw_k(Draw *draw, Case *c); /* and the ranges of the rows, which bound it */
void draw_shape(Draw *draw, Case *c);
void draw_allowed_shape(Draw *draw, Case *c); /* leaves one that is allowed as it is */
void draw_axis(Draw *draw, Case *c);
void draw_layout(Draw *draw, Case *c);
void draw_lead(Draw *draw, Case *c);
void draw_placement(Draw *draw, Case *c);
void draw_bit_range(Draw *draw, Case *c);
void draw_threads(Draw *draw, Case *c);
void draw_transform(Draw *draw, Case *c);
void draw_sort_keys(Draw *draw, Case *c);
void draw_segments(Draw *draw, Case *c);
void draw_recipe(Draw *draw, Case *c);
void draw_override(Draw *draw, Case *c);

/* One of the `wanted` stresses, or with 0 mostly none. It comes last, and leaves the case valid. */
void draw_stress(const Draw *draw, Case *c, uint32_t wanted);

/* A valid case of about `size` elements, with an image within `room`. It often gives up. */
bool draw_huge(Draw *draw, Case *c, int64_t size, int64_t room);

typedef struct LargeCase {
    int op;
    int64_t size; /* the least number of keys */
    int64_t room;
    bool one_line;
    bool skewed;
} LargeCase;

/* Likewise, for a dense case of random keys. */
bool draw_large(Draw *draw, Case *c, LargeCase wanted);

/* Gives a size or a key one of the numbers, which are above 2, or one close to it. */
void draw_with_number(Draw *draw, Case *c, const int64_t *numbers, int count);

/* Changes one thing, or takes one from `other`, which may be NULL. */
void case_mutate(Draw *draw, Case *c, const Case *other);

/* Drops what the target does not accept, and what cannot go together. */
void case_fit(Draw *draw, Case *c);

/* Turns literal keys into a recipe that keeps the first few of them. */
void case_drop_literal(Case *c);

#endif

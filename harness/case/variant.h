/* A case that owns its literals, and the edits that shrinking and explaining make to one. */
#ifndef SORTFUZZ_VARIANT_H
#define SORTFUZZ_VARIANT_H

#include "harness/case/keys.h"

/* The most keys or segments that an edit will write out one by one. */
enum { MAX_LITERAL = 1 << 20 };

typedef struct Variant {
    Case c;
    uint8_t *storage;
    int64_t *bounds;
} Variant;

/* It borrows the case's literals until an edit replaces them. */
static inline Variant variant_of(const Case *c) {
    return (Variant){.c = *c};
}

void variant_free(Variant *variant);

/* These write out a recipe, and return what may then be changed, or NULL if it is too large. */
uint8_t *variant_keys(Variant *variant);
int64_t *variant_bounds(Variant *variant);

/* The rest return false if they cannot be done. They may leave a case that is not valid. */

/* Takes on another geometry of the same shape, with the same key at each position. */
bool variant_move(Variant *variant, const Case *geometry);

/* At position `at` of a dim, removes some slices, or adds some that repeat the `cycle` before it.
 * The other keys keep their places, and segments close up or stretch. */
bool variant_cut(Variant *variant, int dim, int64_t at, int64_t removed);
bool variant_grow(Variant *variant, int dim, int64_t at, int64_t added, int64_t cycle);

/* Gives a dim another size: from the recipe if there is one, or else by cutting or growing. */
bool variant_resize(Variant *variant, int dim, int64_t size);

/* Gives the longest line another length. A segment can only grow. */
bool variant_set_length(Variant *variant, int64_t length);

/* Puts a dim of size 1 in front. It is not expanded, even where the dim behind it is. */
void variant_add_batch_dim(Variant *variant);

/* Exchanges two dims, sizes and strides alike. The same keys are still sorted together. */
void variant_swap_dims(Variant *variant, int first, int second);

/* Each key becomes its nearest like in the new dtype. */
void variant_set_dtype(Variant *variant, int dtype);

/* Replaces each key of one class by one of another. */
bool variant_swap_class(Variant *variant, KeyClass from, KeyClass to);

/* The `nth` other way to fill the same case: 0 changes nothing. */
enum {
    REARRANGE_REVERSE = 1,
    REARRANGE_MIRROR,
    REARRANGE_PAIRS,
    REARRANGE_OTHER_PAIRS,
    KEY_REARRANGEMENTS = 11
};
bool variant_rearrange_keys(Variant *variant, int nth);

#endif

/* The passes of shrink(). Each offers the reducer some simpler variants of its case. None gives a
 * case an oddity that it lacked, such as a dim of 0, since that is how a shrinker slips from the
 * bug in hand to a shallower one. */
#ifndef SORTFUZZ_PASSES_OF_SHRINK_H
#define SORTFUZZ_PASSES_OF_SHRINK_H

#include "harness/reduce/reducer.h"

typedef struct Pass {
    void (*run)(Reducer *reducer);
    int stage; /* it runs only while those of earlier stages find nothing */
} Pass;

/* Ends with one that has no function. */
extern const Pass PASSES[];

void shrink_properties(Reducer *reducer);
void shrink_segments(Reducer *reducer);
void divide_dims(Reducer *reducer);
void lower_dims(Reducer *reducer);
void drop_dims(Reducer *reducer);
void join_lines(Reducer *reducer);
void jump_sizes(Reducer *reducer);
void empty_lines(Reducer *reducer);
void shrink_keys(Reducer *reducer);
void bucket_keys(Reducer *reducer);

/* Of the largest dim, until one does not fail. */
void shrink_by_halves(Reducer *reducer);

/* Replaces the keys by whole numbers from `first` up, in the same order and with the same ties. */
bool variant_plain_keys(Variant *variant, int first);

#define COMMON_KEYS (BIT(KEY_ORDINARY) | BIT(KEY_POSITIVE) | BIT(KEY_NEGATIVE))

/* Whether the case passes once keys of those classes are moved apart, as one does whose bug is in a
 * bucket of a radix select. */
bool needs_close_keys(Reducer *reducer, const Case *c);

#endif

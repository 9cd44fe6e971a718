/* Strides: where a view's elements lie, and how to keep its style when its shape changes. */
#ifndef SORTFUZZ_LAYOUT_H
#define SORTFUZZ_LAYOUT_H

#include "harness/case/case.h"

/* How far a view reaches from its element [0, ..., 0]: [-below, above). Both are 0 when empty. */
typedef struct Reach {
    int64_t below;
    int64_t above;
} Reach;

/* The ways in which strides can depart from row-major. A view may have several. */
enum Style {
    STYLE_ROW_MAJOR,
    STYLE_ZERO,
    STYLE_GAPPED,
    STYLE_PERMUTED,
    STYLE_NEGATIVE,
    STYLE_OVERLAPPING,
    STYLE_ODD_UNIT, /* a dim of 0 or 1, whose stride moves nothing, has an unusual one */
    STYLE_COUNT
};

/* A dim of 0 counts as 1, as in NumPy and PyTorch. Safe on any shape. */
void layout_row_major(const Case *c, int64_t *strides);
bool layout_is_row_major(const Case *c, const int64_t *strides);
bool layout_has_negative(const Case *c, const int64_t *strides);

/* Saturates above MAX_EXTENT. */
Reach layout_reach(const Case *c, const int64_t *strides);

/* Whether each stride steps over all the smaller ones, which proves that no elements overlap. */
bool layout_nests(const Case *c, const int64_t *strides);

/* A BIT of each Style. */
uint32_t layout_styles(const Case *c, const int64_t *strides);

/* The first of the largest dims whose BIT is not in `skipped`, or -1 if there is none. */
int case_largest_dim(const Case *c, uint32_t skipped);

/* The elements of storage before the lowest one in the view. */
int64_t case_lead(const Case *c);
void case_set_lead(Case *c, int64_t lead);

/* These keep the order, gaps, signs and zeros of the strides, the lead, and which dim is sorted.
 * They leave the keys and segments alone. */
void case_set_dim(Case *c, int dim, int64_t size);
void case_insert_dim(Case *c, int dim); /* of size 1 */
void case_remove_dim(Case *c, int dim);

#endif

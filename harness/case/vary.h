/* The edits by which a case takes on one value of a property of its geometry. */
#ifndef SORTFUZZ_VARY_H
#define SORTFUZZ_VARY_H

#include "harness/case/property.h"

/* Each is false if it cannot be done, and may leave a case that is not valid. */
bool vary_layout(Variant *variant, int style);
/* Gaps or strides of 0 in a form that lets no two dims fold into one, as the plain form does. */
bool vary_unfolded_layout(Variant *variant, int style);
bool vary_placement(Variant *variant, int placement);
bool vary_axis(Variant *variant, int kind);
bool vary_emptiness(Variant *variant, int emptiness);
bool vary_segments(Variant *variant, int kind);
bool vary_row_ranges(Variant *variant, int kind);
bool vary_short_rows(Variant *variant, int has_short);
bool vary_offset(Variant *variant, int lead);

#endif

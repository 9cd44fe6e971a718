/* Edits for a bug that goes by the number of lines. Empty segments are lines too, so such a case
 * can lose nearly all its keys, and have them back, at the same number of lines. */
#ifndef SORTFUZZ_MANY_LINES_H
#define SORTFUZZ_MANY_LINES_H

#include "harness/case/lines.h"
#include "harness/case/variant.h"

/* Leaves only the last of the longest lines, as a plain array. The next two start from that. */
bool variant_keep_one_line(Variant *variant);

/* Likewise leaves only the given line, whatever the layout. */
bool variant_take_line(Variant *variant, Line line);

/* The array becomes the last of `lines` segments, and the rest are empty. */
bool variant_pad_lines(Variant *variant, int64_t lines);

/* The array is repeated, as `lines` segments. */
bool variant_repeat_line(Variant *variant, int64_t lines);

/* Gives each empty segment a key, and keeps the gaps between segments. */
bool variant_fill_segments(Variant *variant);

#endif

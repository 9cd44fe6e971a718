/* The edits by which a case takes on one value of a facet. */
#ifndef SORTFUZZ_VARY_H
#define SORTFUZZ_VARY_H

#include "harness/finding/variant.h"

/* Gives a case one value of a facet other than the keys, and changes little else. */
bool vary(Variant *variant, Facet facet, int value);

#endif

/* The edits by which a case takes on one value of a property. */
#ifndef SORTFUZZ_VARY_H
#define SORTFUZZ_VARY_H

#include "harness/case/variant.h"

/* Gives a case one value of a property other than the keys, and changes little else. */
bool vary(Variant *variant, Property property, int value);

#endif

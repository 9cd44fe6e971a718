/* The numbers that a target allows for a length, a count of lines, or k. */
#ifndef SORTFUZZ_SIZES_H
#define SORTFUZZ_SIZES_H

#include "harness/base/base.h"
#include "sortfuzz/target.h"

typedef sortfuzz_sizes Sizes;

typedef enum Dimension { SIZES_OF_LENGTH, SIZES_OF_LINES, SIZES_OF_K, SIZES_COUNT } Dimension;

/* "length", "lines" or "k", as a target declares it. */
const char *dimension_name(Dimension dimension);

bool sizes_are_limited(const Sizes *sizes);

/* Whether they are a list or powers of two, and so are few. */
bool sizes_are_sparse(const Sizes *sizes);

/* The nearest allowed number on one side, or -1 if there is none. */
int64_t sizes_at_least(const Sizes *sizes, int64_t number);
int64_t sizes_at_most(const Sizes *sizes, int64_t number);

/* The greatest allowed number from `least` to `number`, or else the first from `least` on. */
int64_t sizes_nearest(const Sizes *sizes, int64_t least, int64_t number);

bool sizes_allow(const Sizes *sizes, int64_t number);

/* Refuses a declaration that makes no sense, or allows nothing. */
bool sizes_validate(const Sizes *sizes, Error *error);

#endif

/* What the two operands of `compare` stand for. */
#ifndef SORTFUZZ_VERSIONS_H
#define SORTFUZZ_VERSIONS_H

#include "harness/cli/options.h"
#include "harness/compare/comparison.h"

/* One operand, as the options and targets with which `run` would fuzz it. */
typedef struct Version {
    const char *name;
    Options options;
    Words targets;
} Version;

/* Each borrows from `given`. */
bool versions_read(const Options *given, Version versions[SIDE_COUNT], Error *error);
void versions_free(Version versions[SIDE_COUNT]);

#endif

/* What the operands of `compare` stand for. */
#ifndef SORTFUZZ_VERSIONS_H
#define SORTFUZZ_VERSIONS_H

#include "harness/catalog/revision.h"
#include "harness/cli/options.h"
#include "harness/compare/comparison.h"

/* One operand, as the options and targets with which `run` would fuzz it. */
typedef struct Version {
    const char *name;
    Options options;
    Words targets;
    Argv words; /* that it owns */
} Version;

/* Each borrows from `given`, and with --base from `revision`, which this opens. */
bool versions_read(const Options *given, Version versions[SIDE_COUNT], Revision *revision,
                   Error *error);
void versions_free(Version versions[SIDE_COUNT]);

#endif

/* Which lines a job's targets have reached, and --diff. */
#ifndef SORTFUZZ_CLI_COVERAGE_H
#define SORTFUZZ_CLI_COVERAGE_H

#include "harness/cli/job.h"

/* Reads --diff. A failure is bad usage, which job->error describes. */
bool coverage_open(Job *job);

/* Readies each named target's coverage for the diff. With --diff, it is bad usage if one has none,
 * or no source of any is changed. coverage_open sees to it for all but a comparison. */
bool coverage_follow_diff(Job *job, Catalog *catalog);

/* Writes the lcov file of a target whose lines are known, and says which changed lines were not
 * reached. */
bool coverage_report(Job *job, const TargetFile *file, Error *error);

#endif

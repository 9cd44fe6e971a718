/* A job's look inside the kernels: their lines, --diff and --sanitize. */
#ifndef SORTFUZZ_KERNELS_H
#define SORTFUZZ_KERNELS_H

#include "harness/cli/job.h"
#include "harness/finding/sanitize.h"

/* Reads --diff, and sees that --sanitize has its tool. Returns as job_open does. */
int kernels_open(Job *job);

/* Readies each named target's coverage for the diff. With --diff, it is bad usage if one has none,
 * or no source of any is changed, and job->error says so. kernels_open sees to it for all but a
 * comparison. */
bool kernels_follow_diff(Job *job, Catalog *catalog);

/* Writes the lcov file of a target whose lines are known, and says which changed lines were not
 * reached. */
bool kernels_report_lines(Job *job, const TargetFile *file, Error *error);

/* Whether --sanitize applies to the target. It says so where it does not. */
bool kernels_may_sanitize(const Job *job, const Triage *triage);

/* Under --sanitize, runs the target's corpus under the tools. Returns the seconds that it took. */
double kernels_sanitize_corpus(Job *job, Triage *triage, double fuzzed_seconds);

/* Closes the sanitizers, and says what each has checked. */
void kernels_end_sanitizing(Job *job, Sanitizers *sanitizers);

#endif

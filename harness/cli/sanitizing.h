/* --sanitize, for the commands that take it. */
#ifndef SORTFUZZ_SANITIZING_H
#define SORTFUZZ_SANITIZING_H

#include "harness/cli/job.h"
#include "harness/finding/sanitize.h"

/* Sees that it has its tool. Returns as job_open does. */
int sanitizing_open(Job *job);

/* Whether it applies to the target. It says so where it does not. */
bool sanitizing_applies(const Job *job, const Triage *triage);

/* Runs the target's corpus under the tools, where it applies. Returns the seconds taken. */
double sanitizing_run_corpus(Job *job, Triage *triage, double fuzzed_seconds);

/* Closes the sanitizers, and says what each has checked. */
void sanitizing_end(Job *job, Sanitizers *sanitizers);

#endif

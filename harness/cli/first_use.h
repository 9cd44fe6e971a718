/* A timed run with no targets named does not wait for those that are not compiled yet. They are
 * compiled beside it, one dtype first, and it takes what is there when their turns come. */
#ifndef SORTFUZZ_FIRST_USE_H
#define SORTFUZZ_FIRST_USE_H

#include "harness/cli/job.h"

/* Starts the builder if any chosen target needs it. Those targets are then `awaited`. */
void first_use_begin(Job *job, Process *builder);

/* For an awaited target. The second says what it lacks, and is false if it cannot run. */
void first_use_wait(const Job *job, Process *builder, const Entry *entry, double deadline);
bool first_use_take(Job *job, const Process *builder, Entry *entry);

#endif

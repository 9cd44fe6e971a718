/* A timed run with no targets named does not wait for those that are not compiled yet. They are
 * compiled beside it, one dtype first, and it takes what is there when their turns come. */
#ifndef SORTFUZZ_FIRST_USE_H
#define SORTFUZZ_FIRST_USE_H

#include "harness/cli/job.h"

/* Starts the builder if any chosen target needs it. Those targets are then `awaited`. */
void first_use_begin(Job *job, Process *builder);

/* Waits for an awaited target until the deadline, and says what it lacks. False if it cannot run.
 */
bool first_use_await(Job *job, Process *builder, Entry *entry, double deadline);

#endif

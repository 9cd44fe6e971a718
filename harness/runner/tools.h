/* The runner's work with a tool. */
#ifndef SORTFUZZ_TOOLS_H
#define SORTFUZZ_TOOLS_H

#include "harness/runner/runner.h"

/* Under compute-sanitizer, a case that costs more than this is not run. */
enum { MOST_SANITIZED_COST = 1 << 16 };

/* For one that has run nothing. The second makes one like the given runner, but for its tool. */
void runner_use_tool(Runner *runner, Tool tool);
Runner *runner_with_tool(const Runner *runner, Tool tool);

/* After a run on the target's own build: runs the case on the marked one, if there is one. Nothing
 * but a division by zero is taken from there. */
void runner_check_divisors(Runner *runner, const Case *c, Trial *trial);

/* Runs a delayed case on the marked build. A seed makes a schedule likely and no more, and on
 * another build it means another. So when a case is run again, it mostly gets a seed that follows
 * from its own. */
void runner_run_delayed(Runner *runner, const Case *c, Trial *trial);

/* The verdict of compute-sanitizer on the case, which lane 0 has been prepared with. A call that
 * went wrong with no report is KIND_UNSUPPORTED. False if the executor is of no more use. */
bool runner_sanitize(const Runner *runner, Connection *connection, const Case *c, Verdict *verdict);

#endif

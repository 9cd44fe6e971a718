/* The prober's work with a tool. */
#ifndef SORTFUZZ_TOOLED_H
#define SORTFUZZ_TOOLED_H

#include "harness/finding/prober.h"

/* Under compute-sanitizer, a case that costs more than this is not run. */
enum { MOST_SANITIZED_COST = 1 << 16 };

/* For one that has run nothing. The second makes one like the given prober, but for its tool. */
void prober_use_tool(Prober *prober, Tool tool);
Prober *prober_with_tool(const Prober *prober, Tool tool);

/* After a run on the target's own build: runs the case on the marked one, if there is one. Nothing
 * but a division by zero is taken from there. */
void prober_check_divisors(Prober *prober, const Case *c, Probe *probe);

/* The verdict of compute-sanitizer on the case, which lane 0 has been prepared with. A call that
 * went wrong with no report is KIND_UNSUPPORTED. False if the executor is of no more use. */
bool prober_sanitize(const Prober *prober, Bench *bench, const Case *c, Verdict *verdict);

#endif

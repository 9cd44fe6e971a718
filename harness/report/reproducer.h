/* A reproducer's name, its opening comment, and the command that builds it. harness/repro writes
 * the rest. */
#ifndef SORTFUZZ_REPRODUCER_H
#define SORTFUZZ_REPRODUCER_H

#include "harness/finding/triage.h"

/* "repro.c", "repro.cpp", "repro.cu" or "repro.py". */
const char *reproducer_name(const FindingContext *context);

/* `finding` may be NULL. */
void reproducer_write(FILE *out, const Case *c, const FindingContext *context,
                      const Finding *finding);

/* The command that builds and runs a compiled one in its own folder. `library` is the target's .so,
 * where that is needed. */
void repro_command(FILE *out, const FindingContext *context, const char *library);

#endif

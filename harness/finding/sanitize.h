/* Runs cases under each of compute-sanitizer's tools, and triages what they report.
 *
 * Each tool has findings of its own, which neither excuse nor hide any other failure. */
#ifndef SORTFUZZ_SANITIZE_H
#define SORTFUZZ_SANITIZE_H

#include "harness/finding/triage.h"

typedef struct Sanitizers {
    Triage *plain;
    uint32_t hidden; /* from its set of findings */
    Triage triages[TOOL_COUNT];
    bool tried[TOOL_COUNT];
    uint64_t checked[TOOL_COUNT];
    uint64_t passed_over[TOOL_COUNT];
} Sanitizers;

/* Starts nothing until it is needed. A tool that cannot run leaves `plain` broken. */
Sanitizers sanitizers_open(Triage *plain);
void sanitizers_close(Sanitizers *sanitizers);

/* The triage that can repeat a finding, or the plain one for NULL. It serves until the next call.
 */
Triage *sanitizers_triage(Sanitizers *sanitizers, const Finding *finding);

/* Runs an input under every tool. Returns the first finding, whose failure is then in `trial`. */
Finding *sanitize_input(Sanitizers *sanitizers, Bytes input, Trial *trial);

/* Runs the known findings, and then a spread of the inputs from the least up, keeping clear of what
 * has been found. A tool that runs out of time passes over the rest. */
void sanitize_corpus(Sanitizers *sanitizers, const BytesList *inputs, double fuzzed_seconds);

#endif

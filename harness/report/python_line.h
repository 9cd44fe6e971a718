/* The part of repro.py that reads one line of a result, and checks it. */
#ifndef SORTFUZZ_PYTHON_LINE_H
#define SORTFUZZ_PYTHON_LINE_H

#include "harness/finding/triage.h"

/* The parts of a spelling's body, between form feeds. targets/python/worker.py writes them. */
enum { PART_TENSORS, PART_CALL, PART_LISTED, PART_TWIN, PART_TWIN_LISTED, PART_COUNT };

typedef struct Script {
    FILE *out;
    const Case *c;
    const Contract *contract;
    const Probe *probe;
    Rule rule;
    bool has_indices;
    const char *parts[PART_COUNT];
} Script;

/* A tensor as a flat list. `part` has the template, with {} for its name. */
void python_write_listed(const Script *script, int part, const char *name);

/* The variable that holds the storage under an array. */
const char *python_storage_name(Array array);

/* Before the call: `line` becomes the keys of the line that failed. */
void python_write_input_line(const Script *script);

/* After it: the check of the rule that the line breaks, or with none, of its order. */
void python_write_line_check(const Script *script);

#endif

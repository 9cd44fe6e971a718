/* Records the host edges and kernel launches of the call on this thread. */
#ifndef SORTFUZZ_COVERAGE_H
#define SORTFUZZ_COVERAGE_H

#include "harness/executor/device/device.h"

typedef struct Trace {
    uintptr_t anchor;  /* any address in the target, so that edges are the same wherever it loads */
    uint8_t *reached;  /* by host_mark(), or NULL */
    uintptr_t library; /* where that is loaded */
    uint32_t previous;
    Edges edges;
    char refused_kernel[sizeof((Reply *)0)->kernel];
    bool seen[UINT16_MAX + 1];
} Trace;

void trace_begin(Trace *trace);
void trace_end(Trace *trace, Reply *reply);

LaunchWatcher trace_launch;

/* What -fsanitize-coverage=trace-pc calls. libFuzzer has a function of this name that ends the
 * process, so the plain binaries link with --wrap and the executor with --defsym. */
SORTFUZZ_EXPORT void __wrap___sanitizer_cov_trace_pc(void);

#endif

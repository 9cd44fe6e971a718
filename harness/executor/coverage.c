#include "harness/executor/coverage.h"

#include "harness/marks/host.h"

#include <xxhash.h>

static _Thread_local Trace *current __attribute__((tls_model("initial-exec")));

/* Only whether an edge ran is kept. In a sort, how often it ran says little but the size. */
static inline void note(Trace *trace, uint16_t edge) {
    if (trace->seen[edge] || trace->edges.count == MAX_EDGES)
        return;
    trace->seen[edge] = true;
    trace->edges.list[trace->edges.count++] = edge;
}

static void note_mark(Trace *trace, size_t mark) {
    if (mark >= MAX_MARKS)
        return;
    uint8_t *count = &trace->reached[mark];
    if (*count < UINT8_MAX && (!*count || !trace->seen[edge_of_mark(mark)]))
        *count = (uint8_t)min_of(*count + 1, UINT8_MAX);
    note(trace, edge_of_mark(mark));
}

void __wrap___sanitizer_cov_trace_pc(void) {
    Trace *trace = current;
    if (!trace)
        return;
    uint32_t block =
        (uint32_t)((uintptr_t)__builtin_return_address(0) - trace->anchor) * 0x9e3779b1U >> 16;
    uint32_t edge = block ^ trace->previous;
    trace->previous = block >> 1;
    /* This runs for every block of a sort's inner loops, so the usual way takes no jump. */
    if (__builtin_expect(!trace->seen[edge], false))
        note(trace, (uint16_t)edge);
    if (__builtin_expect(trace->reached != NULL, false))
        note_mark(trace, host_mark((uintptr_t)__builtin_return_address(0) - trace->library));
}

void trace_launch(const char *kernel, const uint32_t grid[3], uint32_t threads, bool refused) {
    Trace *trace = current;
    if (!trace)
        return;
    uint64_t name = XXH3_64bits(kernel, strlen(kernel));
    note(trace, (uint16_t)mix(name + threads));
    for (uint64_t d = 0; d < 3; d++)
        if (grid[d] != 1)
            note(trace, (uint16_t)mix(mix(name + d) + (uint64_t)bit_length(grid[d] - 1)));
    if (refused && !trace->refused_kernel[0])
        SET_TEXT(trace->refused_kernel, "%s", kernel);
}

void trace_begin(Trace *trace) {
    trace->previous = 0;
    trace->edges.count = 0;
    trace->refused_kernel[0] = '\0';
    current = trace;
}

void trace_end(Trace *trace, Reply *reply) {
    current = NULL;
    for (uint32_t i = 0; i < trace->edges.count; i++)
        trace->seen[trace->edges.list[i]] = false;
    reply->edges.count = trace->edges.count;
    memcpy(reply->edges.list, trace->edges.list, trace->edges.count * sizeof(uint16_t));
    memcpy(reply->kernel, trace->refused_kernel, sizeof reply->kernel);
}

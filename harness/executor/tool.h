/* What can watch a CUDA target's kernels from within. */
#ifndef SORTFUZZ_TOOL_H
#define SORTFUZZ_TOOL_H

#include "harness/base/base.h"

typedef enum Tool {
    TOOL_NONE,
    TOOL_MARKS,    /* the target's marked build, which also checks divisors */
    TOOL_MEMCHECK, /* this and the rest are compute-sanitizer's */
    TOOL_RACECHECK,
    TOOL_INITCHECK,
    TOOL_SYNCCHECK,
    TOOL_COUNT
} Tool;

enum { ALL_SANITIZERS = BIT(TOOL_COUNT) - BIT(TOOL_MEMCHECK) };

static inline bool tool_is_sanitizer(Tool tool) {
    return tool >= TOOL_MEMCHECK;
}

static inline const char *tool_name(Tool tool) {
    static const char *const names[TOOL_COUNT] = {"",          "divisor check", "memcheck",
                                                  "racecheck", "initcheck",     "synccheck"};
    return names[tool];
}

/* A failure that only a tool sees has a `where` such as "sort_tiles (racecheck)". */
static inline void tool_sign(Tool tool, const char *function, char *where, size_t size) {
    snprintf(where, size, "%.*s (%s)", (int)size - 32, function, tool_name(tool));
}

static inline Tool tool_of(const char *where) {
    const char *note = strrchr(where, '(');
    for (Tool tool = TOOL_MARKS; note && tool < TOOL_COUNT; tool++)
        if (!strncmp(note + 1, tool_name(tool), strlen(tool_name(tool))))
            return tool;
    return TOOL_NONE;
}

#endif

#include "reference/verdict.h"

_Static_assert(KIND_COUNT + RULE_COUNT <= 32, "a set of symptoms is one word");

const char *kind_name(Kind kind) {
    static const char *const names[KIND_COUNT] = {
        "pass",         "unsupported", "broken",    "mismatch", "cuda-error", "arithmetic-fault",
        "memory-fault", "crash",       "exception", "hang",     "divergence"};
    return names[kind];
}

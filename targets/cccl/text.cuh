// The pieces of text that CUB's and Thrust's targets have in common.
#pragma once

#include "call.cuh"

#include <cstdio>
#include <string>

inline std::string name_and_version(const char *name, int major, int minor, int patch) {
    char text[64];
    (void)snprintf(text, sizeof text, "%s %d.%d.%d", name, major, minor, patch);
    return text;
}

inline void set_spelling(sortfuzz_spelling *spelling, const std::string &prelude,
                         const std::string &body) {
    (void)snprintf(spelling->prelude, sizeof spelling->prelude, "%s", prelude.c_str());
    (void)snprintf(spelling->body, sizeof spelling->body, "%s", body.c_str());
}

inline std::string spell_copy_to_results(const sortfuzz_call *call) {
    if (uses(call, SORTFUZZ_IN_PLACE))
        return "";
    std::string text = "CHECK(cudaMemcpy(sorted, keys, count * sizeof(Key), cudaMemcpyDefault));\n";
    if (call->op == SORTFUZZ_PAIRS)
        text += "CHECK(cudaMemcpy(sorted_values, values, count * sizeof(Value), "
                "cudaMemcpyDefault));\n";
    return text;
}

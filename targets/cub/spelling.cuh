// The conventions of convention.cuh, and CUB's names, as text.
#pragma once

#include "text.cuh"

#include <cub/version.cuh>

#include <string>

inline const char *cub_library() {
    static const std::string text =
        name_and_version("CUB", CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
    return text.c_str();
}

inline std::string spell_stable(const sortfuzz_call *call) {
    return uses(call, SORTFUZZ_STABLE) ? "Stable" : "";
}

inline std::string spell_sort(const sortfuzz_call *call) {
    return call->op == SORTFUZZ_PAIRS ? "SortPairs" : "SortKeys";
}

inline std::string spell_directed_sort(const sortfuzz_call *call) {
    return spell_sort(call) + (uses(call, SORTFUZZ_DESCENDING) ? "Descending" : "");
}

inline std::string spell_bit_range(const sortfuzz_call *call) {
    return "/*begin_bit=*/" + std::to_string(call->begin_bit) + ", /*end_bit=*/" +
           std::to_string(call->end_bit);
}

inline std::string spell_call_twice(const std::string &function, const std::string &arguments) {
    const std::string sort =
        "CHECK(" + function + "(scratch, scratch_bytes,\n    " + arguments + "));\n";
    return "void *scratch = nullptr;\nsize_t scratch_bytes = 0;\n" + sort +
           "CHECK(cudaMalloc(&scratch, scratch_bytes));\n" + sort;
}

inline std::string spell_call_on_arrays(const sortfuzz_call *call, const std::string &function,
                                        const std::string &rest) {
    const bool pairs = call->op == SORTFUZZ_PAIRS;
    if (!uses(call, SORTFUZZ_DOUBLE_BUFFER)) {
        const char *arrays = pairs ? "keys, sorted, values, sorted_values, " : "keys, sorted, ";
        return spell_call_twice(function, arrays + rest);
    }
    std::string before = "cub::DoubleBuffer<Key> key_buffers(keys, sorted);\n";
    std::string arrays = "key_buffers, ";
    std::string after = "sorted = key_buffers.Current();\n";
    if (pairs) {
        before += "cub::DoubleBuffer<Value> value_buffers(values, sorted_values);\n";
        arrays += "value_buffers, ";
        after += "sorted_values = value_buffers.Current();\n";
    }
    return before + spell_call_twice(function, arrays + rest) + after;
}

// The comparison object of the merge sorts, as code and as a reproducer's text. Keep the two alike.
#pragma once

#include "call.cuh"

#include <string>

// With NaN, < alone is no strict weak order, so here every NaN is greatest; -0 equals +0. The
// direction is a member so that one kernel serves both.
struct TotalOrder {
    bool descending;

    template <class T>
    __device__ bool operator()(T a, T b) const {
        const T low = descending ? b : a, high = descending ? a : b;
        return low < high || (low == low && !(high == high)); // NOLINT(misc-redundant-expression)
    }
};

inline constexpr char total_order_definition[] = R"(
// Every NaN is greatest, and -0 equals +0.
struct TotalOrder {
    bool descending;

    template <class T>
    __device__ bool operator()(T a, T b) const {
        const T low = descending ? b : a, high = descending ? a : b;
        return low < high || (low == low && !(high == high));
    }
};
)";

inline TotalOrder total_order(const sortfuzz_call *call) {
    return {uses(call, SORTFUZZ_DESCENDING)};
}

inline std::string spell_total_order(const sortfuzz_call *call) {
    return uses(call, SORTFUZZ_DESCENDING) ? "TotalOrder{/*descending=*/true}"
                                           : "TotalOrder{/*descending=*/false}";
}

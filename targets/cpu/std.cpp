// cpu.std: std::sort and std::stable_sort as a tensor library calls them. Each line is copied to
// the result and sorted there, through a strided iterator.
#include "compare.h"
#include "iterator.hpp"
#include <algorithm>
#include <stdexcept>
#include <vector>

#define QUOTE(text) #text
#define EXPANDED(macro) QUOTE(macro)
#if defined(_GLIBCXX_RELEASE)
#define LIBRARY "libstdc++ " EXPANDED(_GLIBCXX_RELEASE)
#elif defined(_LIBCPP_VERSION)
#define LIBRARY "libc++ " EXPANDED(_LIBCPP_VERSION)
#else
#define LIBRARY "the C++ library"
#endif

namespace {

struct Line {
    int64_t length = 1;
    int64_t offset = 0;
    int64_t stride = 1;
    int64_t out_offset = 0;
    int64_t out_stride = 1;

    Column like_keys(void *array, int64_t size) const {
        return {static_cast<char *>(array) + offset * size, stride, size};
    }
    Column like_results(void *array, int64_t size) const {
        return {static_cast<char *>(array) + out_offset * size, out_stride, size};
    }
};

int32_t checked_axis(const sortfuzz_call &call) {
    int32_t rank = std::max(call.rank, 1);
    if (call.axis < -rank || call.axis >= rank)
        throw std::out_of_range("axis out of range");
    return call.axis < 0 ? call.axis + rank : call.axis;
}

Line line_at(const sortfuzz_call &call, int32_t axis, int64_t number) {
    Line line;
    for (int32_t d = call.rank - 1; d >= 0; d--) {
        if (d == axis) {
            line.length = call.shape[d];
            line.stride = call.strides[d];
            line.out_stride = call.out_strides[d];
        } else {
            line.offset += number % call.shape[d] * call.strides[d];
            line.out_offset += number % call.shape[d] * call.out_strides[d];
            number /= call.shape[d];
        }
    }
    return line;
}

int64_t count_lines(const sortfuzz_call &call, int32_t axis) {
    int64_t lines = 1;
    for (int32_t d = 0; d < call.rank; d++)
        lines *= d == axis ? 1 : call.shape[d];
    // An empty line needs no memory, so there can be more of them than a loop could visit.
    return call.count == 0 ? 0 : lines;
}

void copy(Column from, Column to, int64_t length) {
    for (int64_t i = 0; i < length; i++)
        to.set(i, from.get(i));
}

// Copies a line to where it will be sorted. An argsort has no `sorted`, and uses `spare`.
Columns stage(const sortfuzz_call &call, const Line &line, std::vector<char> &spare) {
    Columns columns{};
    if (call.op == SORTFUZZ_ARGSORT) {
        spare.resize(line.length * call.key_size);
        columns.keys = {spare.data(), 1, call.key_size};
    } else {
        columns.keys = line.like_results(call.sorted, call.key_size);
    }
    copy(line.like_keys(call.keys, call.key_size), columns.keys, line.length);

    if (call.op == SORTFUZZ_SORT) {
        columns.payloads = {columns.keys.first, 0, 0};
    } else if (call.op == SORTFUZZ_PAIRS) {
        columns.payloads = line.like_results(call.sorted_values, call.value_size);
        copy(line.like_results(call.values, call.value_size), columns.payloads, line.length);
    } else {
        columns.payloads = line.like_results(call.indices, sizeof *call.indices);
        for (int64_t i = 0; i < line.length; i++)
            columns.payloads.set(i, i);
    }
    return columns;
}

int32_t sort(sortfuzz_call *call) {
    int32_t axis = checked_axis(*call);
    auto less = [compare = comparison_for(call)](const auto &a, const auto &b) {
        return compare(a.key_address(), b.key_address()) < 0;
    };
    std::vector<char> spare;
    for (int64_t number = 0, lines = count_lines(*call, axis); number < lines; number++) {
        Line line = line_at(*call, axis, number);
        Columns columns = stage(*call, line, spare);
        Iterator first{&columns, 0};
        if (call->features & SORTFUZZ_STABLE)
            std::stable_sort(first, first + line.length, less);
        else
            std::sort(first, first + line.length, less);
    }
    return SORTFUZZ_OK;
}

} // namespace

SORTFUZZ_TARGET(target) {
    target->library = LIBRARY;
    target->dtypes = SORTFUZZ_ALL_DTYPES;
    target->ops = SORTFUZZ_ALL_OPS;
    target->accepts = SORTFUZZ_DESCENDING | SORTFUZZ_STABLE | SORTFUZZ_SCALAR | SORTFUZZ_BATCHED |
                      SORTFUZZ_INNER_AXIS | SORTFUZZ_BAD_AXIS | SORTFUZZ_STRIDED |
                      SORTFUZZ_NEGATIVE_STRIDES | SORTFUZZ_STRIDED_OUT | SORTFUZZ_IN_PLACE |
                      SORTFUZZ_NAN | SORTFUZZ_ODD_BOOLS;
    target->contract.order_source = "C++17 [alg.sort], under " COMPARE_SOURCE;
    target->contract.stability_source = "C++17 [stable.sort]: only std::stable_sort is stable";
    target->contract.memory_source = "C++17 [alg.sort]: only the range [first, last) is sorted";
    target->sort = sort;
}

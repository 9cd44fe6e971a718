/* The headers in this folder are valid as C11 and as CUDA C++, so both sorts run the same code. */
#ifndef TENSOR_PORTABLE_H
#define TENSOR_PORTABLE_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __CUDACC__
#define PORTABLE __host__ __device__ __forceinline__
#else
#define PORTABLE static inline __attribute__((always_inline, unused))
#endif

PORTABLE int64_t lesser(int64_t a, int64_t b) {
    return a < b ? a : b;
}

PORTABLE int64_t greater(int64_t a, int64_t b) {
    return a > b ? a : b;
}

PORTABLE int64_t divide_up(int64_t total, int64_t part) {
    return (total + part - 1) / part;
}

/* The least power of two that is `count` or more. */
PORTABLE int power_of_two(int count) {
    int power = 1;
    while (power < count)
        power *= 2;
    return power;
}

#endif

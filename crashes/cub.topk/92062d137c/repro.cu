// cub.topk: unsorted topk of int32, shape [0], k 0
// Fails (cuda-error) while the bug is there, and prints "ok" once it is fixed.
// nvcc -std=c++17 -arch=native -cudart shared --default-stream per-thread repro.cu /path/to/cub.topk.so -I"$CCCL" -I./build/share/sortfuzz/cccl -lm -o repro && ./repro
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(holds, what) ((holds) ? (void)0 : (printf("FAIL: %s\n", what), fflush(stdout), _Exit(1)))
typedef int32_t Bits; // the bits of one int32 key

static void check_cuda(cudaError_t error) { REQUIRE(!error, cudaGetErrorString(error)); }
#define CHECK(call) check_cuda(call)

// Memory full of one byte, with more of it on both sides.
static void *allocate(size_t bytes, int poison) {
    char *block; // pinned, so that both the host and kernels reach it
    CHECK(cudaMallocHost((void **)&block, bytes + 1024));
    return (char *)memset(block, poison, bytes + 1024) + 512;
}

// How the library is called, from sortfuzz/target.h.
typedef struct { uint32_t dtype; int32_t rank; int64_t shape[8]; uint32_t in_keys, in_values; char message[256]; } Result;
typedef struct Call {
    uint32_t op, dtype, features, key_size; int32_t rank, axis; int64_t count, shape[8], strides[8], out_strides[8];
    void *keys, *sorted, *indices, *values, *sorted_values; uint32_t value_size, threads; int32_t begin_bit, end_bit;
    int64_t segments; void *begins, *ends, *stream, *(*scratch)(struct Call *, uint64_t); Result *result;
    int64_t k, length, lines; void *lengths;
} Call;
extern "C" void sortfuzz_declare(void *target);
extern "C" int32_t sortfuzz_invoke(void *target, Call *call);
extern "C" void __sanitizer_cov_trace_pc(void) {}
static void *scratch(Call *call, uint64_t bytes) { return (void)call, allocate(bytes, 0xc7); }

static void *run(void *unused) {
    Bits *input = (Bits *)allocate(0 * sizeof(Bits), 0);
    Bits *keys = (Bits *)memcpy(allocate(0, 0xa1), input, 0);
    Bits *sorted = (Bits *)allocate(0 * sizeof(Bits), 0xa9);
    int32_t *indices = (int32_t *)allocate(0 * sizeof(int32_t), 0xab);

    uint64_t target[1024] = {0};
    sortfuzz_declare(target);
    Result result = {5, 1, {0}, 0, 0, ""};
    Call call = {5, 5, 0x0, 4, /* rank, axis, count */ 1, -1, 0, /* shape, strides */ {0}, {1}, {1},
                 keys, sorted, indices, NULL, NULL, 4, 1, /* bits */ 0, 32, /* segments */ 0, NULL, NULL, NULL, scratch, &result, /* k */ 0, 0, 1, NULL};
    const Result due = result;
    REQUIRE(sortfuzz_invoke(target, &call) == 0, *result.message ? result.message : "the call was declined, or gave an error");
    REQUIRE(result.dtype == due.dtype, "the result has another dtype");
    REQUIRE(result.rank == due.rank && !memcmp(result.shape, due.shape, due.rank * 8), "the result has another shape");
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    return unused;
}

int main(void) {
    run(NULL);
    puts("ok"), fflush(stdout);
    _Exit(0); // nothing was freed, and that is no failure
}

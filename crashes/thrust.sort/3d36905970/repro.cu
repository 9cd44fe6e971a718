// thrust.sort: sort of int32, shape [6251], with a comparator, with heavy memory traffic
// nvcc -std=c++17 -arch=native -cudart shared --default-stream per-thread repro.cu -o repro && ./repro
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/sort.h>

// Every NaN is greatest, and -0 equals +0.
struct TotalOrder {
    bool descending;

    template <class T>
    __device__ bool operator()(T a, T b) const {
        const T low = descending ? b : a, high = descending ? a : b;
        return low < high || (low == low && !(high == high));
    }
};
#define REQUIRE(holds, what) ((holds) ? (void)0 : (printf("FAIL: %s\n", what), fflush(stdout), _Exit(1)))
typedef int32_t Bits; // the bits of one int32 key
typedef int32_t Key;
typedef uint32_t Value;
// Memory that must stay as it is, but for the elements that are allowed to change.
static __thread struct Watch { char *start, *copy; size_t bytes; struct Watch *next; } *watches;
static void watch(char *start, size_t bytes) {
    struct Watch added = {start, (char *)memcpy(malloc(bytes + 1), start, bytes), bytes, watches};
    *(watches = (struct Watch *)malloc(sizeof added)) = added;
}
static void allow(void *element, size_t bytes) {
    for (struct Watch *w = watches; w; w = w->next)
        if ((size_t)((char *)element - w->start) < w->bytes)
            memcpy(w->copy + ((char *)element - w->start), element, bytes);
}
static void CHECK(cudaError_t error) { REQUIRE(!error, cudaGetErrorString(error)); }
static void *allocate(size_t bytes, int junk) { // pinned, so that kernels reach it, with more junk on both sides
    char *block;
    CHECK(cudaMallocHost((void **)&block, bytes + 1024));
    return (char *)memset(block, junk, bytes + 1024) + 512;
}
static char *exact(const void *from, size_t bytes) { // device memory, left uninitialised if there is no `from`
    char *block;
    CHECK(cudaMalloc((void **)&block, bytes ? bytes : 256));
    if (from) CHECK(cudaMemcpy(block, from, bytes, cudaMemcpyHostToDevice));
    return block + (bytes ? 0 : 256);
}
static char *fetched(const void *from, size_t bytes) {
    char *block = (char *)malloc(bytes + 1);
    CHECK(cudaMemcpy(block, from, bytes, cudaMemcpyDeviceToHost));
    return block;
}

__global__ void burst(volatile unsigned *words) { // holds up other kernels' stores
    unsigned x = (blockIdx.x * 32 + threadIdx.x) * 2654435761u;
    for (int i = 0; i < 50; i++) x = x * 1664525 + 1013904223, words[(x >> 4) % 1048576] = x;
}
static void start_traffic() {
    static unsigned *words = (unsigned *)allocate(4 * 1048576, 0);
    void *used[48]; // so that what the library allocates holds junk, and not the last round's numbers
    for (int i = 0; i < 48; i++) CHECK(cudaMalloc(&used[i], 256 << i / 4)), cudaMemset(used[i], 0xc7, 256 << i / 4);
    for (void *block : used) CHECK(cudaFree(block));
    int blocks;
    cudaStream_t side;
    CHECK(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0));
    CHECK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
    CHECK(cudaDeviceSynchronize());
    for (int i = 0; i < 8; i++) burst<<<blocks, 32, 0, side>>>(words);
}

static uint64_t mix(uint64_t x) {
    x += 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u, x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

static uint64_t rank(Bits key) { return (uint64_t)key + 0x80000000; }
static void check_line(int64_t length, const Bits *line, const Bits *sorted) {
    uint64_t balance = 0; // a sum of hashes, in which the result's keys cancel the line's
    for (int64_t i = 0; i < length; i++) balance += mix((sorted[i * 1])) - mix((line[i * 1]));
    REQUIRE(balance == 0, "a key is wrong: the result has other keys than the row");
    for (int64_t i = 1; i < length; i++)
        REQUIRE(rank(sorted[(i - 1) * 1]) <= rank(sorted[i * 1]), "a key is wrong or out of order");
}

static void *run(void *unused) {
    Bits *input = (Bits *)malloc(6251 * sizeof(Bits));
    for (uint64_t i = 0; i < 6251; i++) {
        uint64_t level = (unsigned __int128)mix(0xe220a8397b1dcdaf + i) * 6251 >> 64;
        input[i] = (Bits)(mix(0xe4d971771b652c20 + level));
    }
    Key *keys = (Key *)memcpy(allocate(25004, 0xa1), input, 25004);
    Key *sorted = (Key *)allocate(6251 * sizeof(Key), 0xa9);
    watch((char *)keys - 512, 26028), watch((char *)sorted - 512, 26028);
    keys = (decltype(keys))(exact((char *)keys - 0, 25004) + 0);
    sorted = (decltype(sorted))(exact((char *)sorted - 0, 25004) + 0);
    int64_t count = 6251;
    CHECK(cudaMemcpy(sorted, keys, count * sizeof(Key), cudaMemcpyDefault));
    start_traffic();
    thrust::sort(thrust::cuda::par_nosync, sorted, sorted + count,
        TotalOrder{/*descending=*/false});
    CHECK(cudaGetLastError()), CHECK(cudaDeviceSynchronize());
    sorted = (decltype(sorted))fetched(sorted - 0, 25004) + 0;
    check_line(6251, input, (Bits *)sorted);
    for (int64_t n = 0; n < 1; n++)
        for (int64_t i = 0, at = 0; i < 6251; i++, at += 1) allow(sorted + at, 4);
    for (; watches; watches = watches->next)
        REQUIRE(!memcmp(watches->start, watches->copy, watches->bytes), "memory outside the result was written");
    return unused;
}

int main(void) {
    for (int round = 0; round < 4000; round++) { // it does not fail every time
        run(NULL);
    }
    puts("ok"), fflush(stdout), _Exit(0);
}

// cub.merge: stable descending sort of uint32 [18661], with heavy memory traffic
// Fails (cuda-error) while the bug is there, and prints "ok" once it is fixed.
// nvcc -std=c++17 -arch=native -cudart shared --default-stream per-thread repro.cu /path/to/cub.merge.so -o repro && ./repro
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(holds, what) ((holds) ? (void)0 : (printf("FAIL: %s\n", what), fflush(stdout), _Exit(1)))
typedef uint32_t Bits; // the bits of one uint32 key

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
} Call;
extern "C" void sortfuzz_declare(void *target);
extern "C" int32_t sortfuzz_invoke(void *target, Call *call);
extern "C" void __sanitizer_cov_trace_pc(void) {}
static void *scratch(Call *call, uint64_t bytes) { return (void)call, allocate(bytes, 0xc7); }

__global__ void burst(volatile unsigned *words) { // holds up other kernels' stores
    unsigned x = (blockIdx.x * 32 + threadIdx.x) * 2654435761u;
    for (int i = 0; i < 50; i++) x = x * 1664525 + 1013904223, words[(x >> 4) % 1048576] = x;
}
static void flood() {
    static unsigned *words = (unsigned *)allocate(4 * 1048576, 0);
    int blocks;
    cudaStream_t side;
    CHECK(cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0));
    CHECK(cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking));
    CHECK(cudaDeviceSynchronize());
    for (int i = 0; i < 8; i++) burst<<<blocks, 32, 0, side>>>(words);
}
static cudaStream_t stream;
#define COPY(to, from, bytes) CHECK(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream))
#define FILL(to, byte, bytes) CHECK(cudaMemsetAsync(to, byte, bytes, stream))
static char *place(size_t bytes, size_t alignment) {
    char *block;
    cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed; // only we may allocate
    cudaThreadExchangeStreamCaptureMode(&mode);
    CHECK(cudaMalloc((void **)&block, bytes + alignment));
    cudaThreadExchangeStreamCaptureMode(&mode);
    return block;
}

static void *placed_scratch(Call *call, uint64_t bytes) {
    char *block = place(bytes, 1);
    FILL(block, 0xc7, bytes);
    return (void)call, block;
}

// The call, with heavy memory traffic.
static int32_t invoke(void *target, Call *call) {
    struct { void **pointer; size_t before, bytes, alignment; char *home, *moved; } arrays[] = {
        {&call->keys, 0, 74644, 4, NULL, NULL},
        {&call->sorted, 0, 74644, 4, NULL, NULL},
    };
#define EACH for (int i = 0; i < 2; i++)
    EACH arrays[i].home = (char *)*arrays[i].pointer - arrays[i].before;
    CHECK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    call->stream = stream;
    EACH arrays[i].moved = place(arrays[i].bytes, arrays[i].alignment);
    EACH *arrays[i].pointer = arrays[i].moved + arrays[i].before;
    call->scratch = placed_scratch;
    EACH COPY(arrays[i].moved, arrays[i].home, arrays[i].bytes);
    flood();
    int32_t status = sortfuzz_invoke(target, call);
    EACH COPY(arrays[i].home, arrays[i].moved, arrays[i].bytes);
    return status;
}

static uint64_t mix(uint64_t x) {
    x += 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u, x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

// A key's place in the order that is promised.
static uint64_t rank(Bits key) {
    uint64_t place = key;
    return ~place & 0xffffffff;
}

static void check_line(const Bits *line, int64_t length, const Bits *sorted) {
    uint64_t balance = 0, least = 0; // a sum of hashes, in which the result's keys cancel the line's
    for (int64_t i = 0; i < length; i++) {
        Bits key = sorted[i * 1];
        balance += mix((key)) - mix((line[i * 1]));
        REQUIRE(rank(key) >= least, "a key is wrong or out of order");
        least = rank(key);
    }
    REQUIRE(balance == 0, "a key is wrong: the result has other keys than the line");
}

static void *run(void *unused) {
    Bits *input = (Bits *)allocate(18661 * sizeof(Bits), 0);
    for (uint64_t i = 0, last = 18660; i <= last; i++) {
        const uint64_t noise = mix(0xe220a8397b1dcdafu + i), levels = 18661, level = (unsigned __int128)noise * levels >> 64;
        input[i] = (Bits)mix(0xe4d971771b652c20u + level);
    }
    Bits *keys = (Bits *)memcpy(allocate(74644, 0xa1), input, 74644);
    Bits *sorted = (Bits *)allocate(18661 * sizeof(Bits), 0xa9);

    uint64_t target[128] = {0};
    sortfuzz_declare(target);
    Result result = {6, 1, {18661}, 0, 0, ""};
    Call call = {0, 6, 0x3, 4, /* rank, axis, count */ 1, 0, 18661, /* shape, strides */ {18661}, {1}, {1},
                 keys, sorted, NULL, NULL, NULL, 4, 1, /* bits */ 0, 32, /* segments */ 0, NULL, NULL, NULL, scratch, &result};
    REQUIRE(invoke(target, &call) == 0, *result.message ? result.message : "the call was declined, or gave an error");
    REQUIRE(result.dtype == call.dtype, "the result has another dtype");
    REQUIRE(result.rank == call.rank && !memcmp(result.shape, call.shape, call.rank * sizeof(int64_t)),
            "the result has another shape");
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
    for (int64_t n = 0; n < 1; n++) {
        int64_t length = 18661, in = 0, out = 0;
        check_line(input + in, length, (Bits *)sorted + out);
    }
    return unused;
}

int main(void) {
    for (int round = 0; round < 1000; round++) { // it does not fail every time
        run(NULL);
    }
    puts("ok"), fflush(stdout);
    _Exit(0); // nothing was freed, and that is no failure
}

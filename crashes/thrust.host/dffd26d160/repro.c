// thrust.host: sort of int32, shape [2], keys [1, -1]
// Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
// gcc -pthread repro.c /path/to/thrust.host.so -o repro && ./repro
#define _DEFAULT_SOURCE 1
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(holds, what) ((holds) ? (void)0 : (printf("FAIL: %s\n", what), fflush(stdout), _Exit(1)))
typedef int32_t Bits; // the bits of one int32 key

// Memory full of one byte, with more of it on both sides.
static void *allocate(size_t bytes, int poison) {
    void *block;
    REQUIRE(!posix_memalign(&block, 256, bytes + 1024), "no memory");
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
void sortfuzz_declare(void *target);
int32_t sortfuzz_invoke(void *target, Call *call);
void __sanitizer_cov_trace_pc(void) {}
static void *scratch(Call *call, uint64_t bytes) { return (void)call, allocate(bytes, 0xc7); }

static uint64_t mix(uint64_t x) {
    x += 0x9e3779b97f4a7c15u;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u, x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

// A key's place in the order that is promised.
static uint64_t rank(Bits key) {
    uint64_t place = (uint64_t)key + 0x80000000;
    return place;
}

static void check_line(const Bits *line, int64_t length, const Bits *sorted) {
    uint64_t balance = 0, least = 0; // a sum of hashes, in which the result's keys cancel the line's
    for (int64_t i = 0; i < length; i++) {
        Bits key = sorted[i * 1];
        balance += mix((key)) - mix((line[i * 1]));
        REQUIRE(rank(key) >= least, "a key is wrong or out of order");
        least = rank(key);
    }
    REQUIRE(balance == 0, "a key is wrong: the result has other keys than the row");
}

static const Bits given_input[] = {1, -1};

static void *run(void *unused) {
    Bits *input = (Bits *)memcpy(allocate(sizeof given_input, 0), given_input, sizeof given_input);
    Bits *keys = (Bits *)memcpy(allocate(8, 0xa1), input, 8);
    Bits *sorted = (Bits *)allocate(2 * sizeof(Bits), 0xa9);

    uint64_t target[1024] = {0};
    sortfuzz_declare(target);
    Result result = {5, 1, {2}, 0, 0, ""};
    Call call = {0, 5, 0x0, 4, /* rank, axis, count */ 1, -1, 2, /* shape, strides */ {2}, {1}, {1},
                 keys, sorted, NULL, NULL, NULL, 4, 1, /* bits */ 0, 32, /* segments */ 0, NULL, NULL, NULL, scratch, &result, /* k */ 0, 2, 1, NULL};
    const Result due = result;
    REQUIRE(sortfuzz_invoke(target, &call) == 0, *result.message ? result.message : "the call was declined, or gave an error");
    REQUIRE(result.dtype == due.dtype, "the result has another dtype");
    REQUIRE(result.rank == due.rank && !memcmp(result.shape, due.shape, due.rank * 8), "the result has another shape");
    for (int64_t n = 0; n < 1; n++) {
        int64_t length = 2, in = 0, out = 0;
        check_line(input + in, length, (Bits *)sorted + out);
    }
    return unused;
}

int main(void) {
    run(NULL);
    puts("ok"), fflush(stdout);
    _Exit(0); // nothing was freed, and that is no failure
}

// thrust.host: stable sort of float32, shape [2], keys [0, -0.0]
// Fails (mismatch) while the bug is there, and prints "ok" once it is fixed.
// gcc -pthread repro.c /path/to/thrust.host.so -o repro && ./repro
#define _DEFAULT_SOURCE 1
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(holds, what) ((holds) ? (void)0 : (printf("FAIL: %s\n", what), fflush(stdout), _Exit(1)))
typedef uint32_t Bits; // the bits of one float32 key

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

// A key's place in the order that is promised.
static uint64_t rank(Bits key) {
    Bits place = key & 0x80000000 ? ~key : key | 0x80000000;
    if (!(key & 0x7fffffff)) place = 0x80000000; // -0 equals +0
    if ((key & 0x7fffffff) > 0x7f800000) place = 0xffffffff; // NaN
    return place;
}

typedef struct { Bits key; int64_t from; } Item;
static int precedes(Item a, Item b) { return rank(a.key) != rank(b.key) ? rank(a.key) < rank(b.key) : a.from < b.from; }
// By Shellsort, since qsort may be the sort under test.
static Item *stably_sorted(const Bits *line, int64_t length) {
    Item *items = (Item *)calloc(length + 1, sizeof(Item)), held;
    for (int64_t i = 0; i < length; i++) items[i].key = line[i * 1], items[i].from = i;
    for (int64_t gap = length; gap > 1 && (gap = gap < 5 ? 1 : gap * 5 / 11);)
        for (int64_t i = gap; i < length; i++)
            for (int64_t at = i; at >= gap && precedes(items[at], items[at - gap]); at -= gap)
                held = items[at], items[at] = items[at - gap], items[at - gap] = held;
    return items;
}

static void check_line(const Bits *line, int64_t length, const Bits *sorted) {
    Item *expected = stably_sorted(line, length);
    for (int64_t i = 0; i < length; i++) {
        REQUIRE((sorted[i * 1]) == (expected[i].key),
               "a key is wrong, or not where a stable sort puts it");
    }
    free(expected);
}

static const Bits given_input[] = {0x0 /* 0 */, 0x80000000 /* -0.0 */};

static void *run(void *unused) {
    Bits *input = (Bits *)memcpy(allocate(sizeof given_input, 0), given_input, sizeof given_input);
    Bits *keys = (Bits *)memcpy(allocate(8, 0xa1), input, 8);
    Bits *sorted = (Bits *)allocate(2 * sizeof(Bits), 0xa9);

    uint64_t target[1024] = {0};
    sortfuzz_declare(target);
    Result result = {11, 1, {2}, 0, 0, ""};
    Call call = {0, 11, 0x2, 4, /* rank, axis, count */ 1, -1, 2, /* shape, strides */ {2}, {1}, {1},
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

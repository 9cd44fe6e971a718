/* planted.empty-radix: a radix sort laid out like a GPU's, where each block has an even share of
 * the tiles. Sizing the scratch divides by the count of blocks, and no keys make no tiles.
 * After https://github.com/NVIDIA/cub/issues/25 */
#include "declare.h"
#include "job.h"
#include <string.h>

enum { TILE_KEYS = 2048, MAX_BLOCKS = 16, DIGIT_BITS = 4, DIGITS = 1 << DIGIT_BITS };

typedef struct {
    int64_t blocks;
    int64_t block_keys;
    uint64_t scratch_bytes; /* a counter for each digit in each block */
} Plan;

/* One half of a double buffer. A sort of keys alone ignores `values`. */
typedef struct {
    void *keys;
    void *values;
} Half;

static Plan plan_scratch(int64_t count) {
    int64_t tiles = divide_up(count, TILE_KEYS);
    Plan plan;
    plan.blocks = lesser(tiles, MAX_BLOCKS);
    plan.block_keys = divide_up(tiles, plan.blocks) * TILE_KEYS;
    plan.scratch_bytes = plan.blocks * DIGITS * sizeof(int64_t);
    return plan;
}

static void sort_by_digit(const sortfuzz_call *call, Plan plan, int64_t *counters, int shift,
                          Half from, Half to) {
    Order order = order_of(call);
    memset(counters, 0, plan.scratch_bytes);
    for (int64_t i = 0; i < call->count; i++) {
        uint64_t digit = (key_rank(&order, load(from.keys, i, call->key_size)) >> shift) % DIGITS;
        counters[digit * plan.blocks + i / plan.block_keys]++;
    }
    for (int64_t i = 0, total = 0; i < plan.blocks * DIGITS; i++) {
        total += counters[i];
        counters[i] = total - counters[i];
    }
    for (int64_t i = 0; i < call->count; i++) {
        uint64_t key = load(from.keys, i, call->key_size);
        uint64_t digit = (key_rank(&order, key) >> shift) % DIGITS;
        int64_t place = counters[digit * plan.blocks + i / plan.block_keys]++;
        store(to.keys, place, call->key_size, key);
        if (call->op == SORTFUZZ_PAIRS)
            store(to.values, place, call->value_size, load(from.values, i, call->value_size));
    }
}

/* A key has an even number of digits, so the result ends where the input began: in `current`. */
static int32_t sort_double_buffer(sortfuzz_call *call, Half current, Half other) {
    Plan plan = plan_scratch(call->count);
    int64_t *counters = call->scratch(call, plan.scratch_bytes);
    if (!counters)
        return sortfuzz_fail(call, SORTFUZZ_UNSUPPORTED, "out of scratch");
    for (int shift = 0; shift < 8 * (int)call->key_size; shift += 2 * DIGIT_BITS) {
        sort_by_digit(call, plan, counters, shift, current, other);
        sort_by_digit(call, plan, counters, shift + DIGIT_BITS, other, current);
    }
    return SORTFUZZ_OK;
}

/* Keeps the input, by sorting a copy in `output` against a second half in scratch. */
static int32_t sort_copy(sortfuzz_call *call, Half input, Half output) {
    if (call->count == 0)
        return SORTFUZZ_OK;
    uint64_t *spare = call->scratch(call, 2 * call->count * sizeof *spare);
    if (!spare)
        return sortfuzz_fail(call, SORTFUZZ_UNSUPPORTED, "out of scratch");
    memcpy(output.keys, input.keys, call->count * call->key_size);
    if (call->op == SORTFUZZ_PAIRS)
        memcpy(output.values, input.values, call->count * call->value_size);
    return sort_double_buffer(call, output, (Half){spare, spare + call->count});
}

static int32_t sort(sortfuzz_call *call) {
    Half input = {call->keys, call->values};
    Half output = {call->sorted, call->sorted_values};
    if (!(call->features & SORTFUZZ_DOUBLE_BUFFER))
        return sort_copy(call, input, output);
    call->result->in_keys = 1;
    call->result->in_values = call->op == SORTFUZZ_PAIRS;
    return sort_double_buffer(call, input, output);
}

SORTFUZZ_TARGET(target) {
    declare_tensor_sort(target);
    target->library = "sortfuzz radix sort";
    target->ops = SORTFUZZ_BIT(SORTFUZZ_SORT) | SORTFUZZ_BIT(SORTFUZZ_PAIRS);
    target->accepts = SORTFUZZ_DESCENDING | SORTFUZZ_STABLE | SORTFUZZ_DOUBLE_BUFFER |
                      SORTFUZZ_BIT_RANGE | SORTFUZZ_NAN | SORTFUZZ_ODD_BOOLS;
    target->contract.stability_source = "targets/planted/empty-radix.c: each pass is stable";
    target->contract.memory_source = "targets/planted/empty-radix.c: sort_copy keeps the input";
    target->sort = sort;
}

#include "harness/case/op.h"

#define FULL_SORT KEEPS_ALL, .ordered = true, .flags = SORT_FEATURES

const Operation OPERATIONS[OP_COUNT] = {
    [SORTFUZZ_SORT] = {"sort", "sort", "a sort of keys alone", WRITES_KEYS, FULL_SORT},
    [SORTFUZZ_ARGSORT] = {"argsort", "argsort", "an argsort", WRITES_INDICES, FULL_SORT},
    [SORTFUZZ_BOTH] = {"both", "sort with indices", "a sort with indices",
                       WRITES_KEYS | WRITES_INDICES, FULL_SORT},
    [SORTFUZZ_PAIRS] = {"pairs", "key-value sort", "a key-value sort", WRITES_KEYS | WRITES_VALUES,
                        FULL_SORT},
    [SORTFUZZ_TOPK] = {"topk", "topk", "topk", WRITES_KEYS | WRITES_INDICES, KEEPS_FIRST_K,
                       .ordered = true, .flags = SORTFUZZ_DESCENDING | ROW_FEATURES,
                       .selects = true},
    [SORTFUZZ_TOPK_UNSORTED] = {"topk_unsorted", "unsorted topk", "an unsorted topk",
                                WRITES_KEYS | WRITES_INDICES, KEEPS_FIRST_K,
                                .flags = SORTFUZZ_DESCENDING | ROW_FEATURES, .selects = true},
    [SORTFUZZ_KTHVALUE] = {"kthvalue", "kthvalue", "kthvalue", WRITES_KEYS | WRITES_INDICES,
                           KEEPS_KTH, .ordered = true, .selects = true, .least_k = 1,
                           .gives_number = true},
    /* The key at index k is where a sort would put it, with none greater before or less after. */
    [SORTFUZZ_PARTITION] = {"partition", "partition", "partition", WRITES_KEYS, KEEPS_ALL,
                            .selects = true, .k_shortfall = 1},
    [SORTFUZZ_ARGPARTITION] = {"argpartition", "argpartition", "argpartition", WRITES_INDICES,
                               KEEPS_ALL, .selects = true, .k_shortfall = 1},
};

uint32_t ops_where(bool (*test)(int op)) {
    uint32_t ops = 0;
    for (int op = 0; op < OP_COUNT; op++)
        ops |= test(op) ? BIT(op) : 0;
    return ops;
}

uint32_t ops_lack(uint32_t ops) {
    const uint32_t placements = SORTFUZZ_IN_PLACE | SORTFUZZ_DOUBLE_BUFFER;
    uint32_t lacks = SORT_FEATURES | ROW_FEATURES | SORTFUZZ_BAD_K | placements;
    for (int op = 0; op < OP_COUNT; op++)
        if (ops & BIT(op))
            lacks &= ~(OPERATIONS[op].flags | (op_selects(op) ? SORTFUZZ_BAD_K : 0) |
                       (!op_selects(op) || op_can_overwrite(op) ? placements : 0));
    return lacks;
}

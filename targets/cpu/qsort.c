/* cpu.qsort: the C library's qsort, on one contiguous array. */
#include "compare.h"
#include <stdlib.h>

#ifdef __GLIBC__
#include <gnu/libc-version.h>
#endif

/* The key comes first, so that a comparison of keys is also one of records. */
typedef struct {
    char key[8];
    char value[8];
    int64_t index;
} Record;

static int32_t sort_keys(sortfuzz_call *call) {
    memmove(call->sorted, call->keys, call->count * call->key_size);
    qsort(call->sorted, call->count, call->key_size, comparison_for(call));
    return SORTFUZZ_OK;
}

static void pack(const sortfuzz_call *call, Record *records) {
    for (int64_t i = 0; i < call->count; i++) {
        memcpy(records[i].key, (char *)call->keys + i * call->key_size, call->key_size);
        if (call->op == SORTFUZZ_PAIRS)
            memcpy(records[i].value, (char *)call->values + i * call->value_size, call->value_size);
        records[i].index = i;
    }
}

static void unpack(const sortfuzz_call *call, const Record *records) {
    for (int64_t i = 0; i < call->count; i++) {
        if (call->op != SORTFUZZ_ARGSORT)
            memcpy((char *)call->sorted + i * call->key_size, records[i].key, call->key_size);
        if (call->op == SORTFUZZ_PAIRS)
            memcpy((char *)call->sorted_values + i * call->value_size, records[i].value,
                   call->value_size);
        else
            call->indices[i] = records[i].index;
    }
}

static int32_t sort_records(sortfuzz_call *call) {
    Record *records = call->scratch(call, call->count * sizeof *records);
    if (!records)
        return sortfuzz_fail(call, SORTFUZZ_UNSUPPORTED, "out of scratch");
    pack(call, records);
    qsort(records, call->count, sizeof *records, comparison_for(call));
    unpack(call, records);
    return SORTFUZZ_OK;
}

static int32_t sort(sortfuzz_call *call) {
    return call->op == SORTFUZZ_SORT ? sort_keys(call) : sort_records(call);
}

static const char *library(void) {
#ifdef __GLIBC__
    static char name[64];
    (void)snprintf(name, sizeof name, "glibc %s", gnu_get_libc_version());
    return name;
#else
    return "the C library";
#endif
}

SORTFUZZ_TARGET(target) {
    target->library = library();
    target->dtypes = SORTFUZZ_ALL_DTYPES;
    target->ops = SORTFUZZ_ALL_OPS;
    target->accepts = SORTFUZZ_DESCENDING | SORTFUZZ_IN_PLACE | SORTFUZZ_NAN | SORTFUZZ_ODD_BOOLS;
    target->contract.order_source = "C11 7.22.5.2, qsort, under " COMPARE_SOURCE;
    target->contract.stability_source = "C11 7.22.5.2: the order of equal elements is unspecified";
    target->contract.memory_source = "C11 7.22.5.2: qsort sorts only the array that it is given";
    target->sort = sort;
}

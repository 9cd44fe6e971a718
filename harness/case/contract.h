/* What a target promises of its results, and what it leaves open. */
#ifndef SORTFUZZ_CONTRACT_H
#define SORTFUZZ_CONTRACT_H

#include "harness/case/case.h"

/* What users expect and a library does not promise. To depart from it is a divergence. */
enum Unpromised {
    UNPROMISED_NAN = 1 << 0,        /* `nan_order` is only what it usually does */
    UNPROMISED_NAN_END = 1 << 1,    /* and it has no usual end for them, so either will do */
    UNPROMISED_SUBNORMALS = 1 << 2, /* it may take them for zeros */
    UNPROMISED_KEY_BITS = 1 << 3,   /* a zero or a NaN may come out as another */
};

/* The first fields are those of sortfuzz_contract. */
typedef struct Contract {
    uint32_t nan_order;
    uint32_t terms;
    char order_source[400];
    char stability_source[400];
    char memory_source[400];
    uint32_t unpromised;
    char unpromised_source[400];
    uint32_t by_bits_ops;      /* these order NaNs by their sign bit, whatever the others do */
    uint32_t keys_only_ops;    /* these selections give no indices */
    uint32_t indices_only_ops; /* and these no keys */
    int64_t padding;           /* the indices after those of a short row */
    uint32_t stable_ops;   /* of two equal largest keys, these selections take the earlier first */
    uint32_t open_nan_ops; /* these have UNPROMISED_NAN, whatever the others have */
} Contract;

static inline bool promises_stability(const Contract *contract, const Case *c) {
    bool always = contract->terms & SORTFUZZ_ALWAYS_STABLE;
    if (!op_selects(c->op))
        return c->stable || always;
    return OPERATIONS[c->op].kept == KEEPS_FIRST_K &&
           (always || (c->descending && contract->stable_ops & BIT(c->op)));
}

static inline uint32_t unpromised_of(const Contract *contract, int op) {
    return contract->unpromised | (contract->open_nan_ops & BIT(op) ? UNPROMISED_NAN : 0);
}

static inline bool gives_keys(const Contract *contract, int op) {
    return op_writes_keys(op) && !(contract->indices_only_ops & BIT(op));
}

static inline bool gives_indices(const Contract *contract, int op) {
    return op_writes_indices(op) && !(contract->keys_only_ops & BIT(op));
}

#endif

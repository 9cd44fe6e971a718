/* The operations. Everything but an operation's check, in reference/, goes by its row here. */
#ifndef SORTFUZZ_OP_H
#define SORTFUZZ_OP_H

#include "harness/base/base.h"
#include "sortfuzz/target.h"

enum { OP_COUNT = SORTFUZZ_ARGPARTITION + 1 };

/* The features that only some ops have. */
enum {
    ROW_FEATURES = SORTFUZZ_ROW_LENGTHS | SORTFUZZ_ROW_STARTS | SORTFUZZ_SHORT_ROWS,
    SORT_FEATURES = SORTFUZZ_DESCENDING | SORTFUZZ_STABLE | SORTFUZZ_SEGMENTS | SORTFUZZ_BIT_RANGE
};

/* The arrays of a result. Values are read too, and go where their keys go. */
enum { WRITES_KEYS = 1, WRITES_INDICES = 2, WRITES_VALUES = 4 };

/* Which keys of the sorted line a result has. It lies at the start of the room for a whole line. */
typedef enum Kept { KEEPS_ALL, KEEPS_FIRST_K, KEEPS_KTH } Kept;

typedef struct Operation {
    const char *name;  /* in files, where it never changes */
    const char *call;  /* "... of int32 [3]" */
    const char *words; /* "needs ..." */
    uint32_t writes;
    Kept kept;

    uint32_t flags; /* which of those features a call may have */
    /* A selection has a k, from least_k to the line's length less k_shortfall. */
    int least_k;
    int k_shortfall;
    bool selects;
    bool ordered;      /* the kept keys are in the sorted line's order */
    bool gives_number; /* the result may have the bits of any key that equals the right one */
} Operation;

extern const Operation OPERATIONS[OP_COUNT];

static inline const char *op_name(int op) {
    return OPERATIONS[op].name;
}

static inline bool op_selects(int op) {
    return OPERATIONS[op].selects;
}

static inline bool op_writes_keys(int op) {
    return OPERATIONS[op].writes & WRITES_KEYS;
}

static inline bool op_writes_indices(int op) {
    return OPERATIONS[op].writes & WRITES_INDICES;
}

static inline bool op_moves_values(int op) {
    return OPERATIONS[op].writes & WRITES_VALUES;
}

/* Whether the result is all the keys, and so can take their place. */
static inline bool op_can_overwrite(int op) {
    return op_writes_keys(op) && OPERATIONS[op].kept == KEEPS_ALL;
}

/* How long a line of the result is, and where in the sorted line it starts. */
static inline int64_t op_kept(int op, int64_t k, int64_t length) {
    Kept kept = OPERATIONS[op].kept;
    return kept == KEEPS_ALL ? length : kept == KEEPS_FIRST_K ? k : 1;
}

static inline int64_t op_first_kept(int op, int64_t k) {
    return OPERATIONS[op].kept == KEEPS_KTH ? k - 1 : 0;
}

/* The fewest keys that a line must have. */
static inline int64_t op_least_length(int op) {
    return OPERATIONS[op].least_k + OPERATIONS[op].k_shortfall;
}

/* A BIT of each op that passes the test. */
uint32_t ops_where(bool (*test)(int op));

/* The features that no call of any of these ops can have. */
uint32_t ops_lack(uint32_t ops);

#endif

/* One line on trial: what went in, what came out, and how to read either. */
#ifndef SORTFUZZ_TRIAL_H
#define SORTFUZZ_TRIAL_H

#include "harness/case/keys.h"
#include "reference/order.h"
#include "reference/sort.h"

/* One line of one array. */
typedef struct Strand {
    const uint8_t *first; /* NULL if the call has no such array */
    int64_t step;
    int size;
} Strand;

typedef struct Trial {
    Order order;
    int op;
    int64_t k;
    bool stable;
    bool rewrites_nan;
    bool rewrites_zero;
    int64_t length;
    Strand keys;
    Strand sorted;
    Strand sources;       /* the indices, or the sorted values */
    bool by_value;        /* which of the two */
    uint64_t first_value; /* the value_index() of the line's first value */
} Trial;

/* The length of the result. */
static inline int64_t trial_kept(const Trial *trial) {
    return op_kept(trial->op, trial->k, trial->length);
}

static inline uint64_t strand_at(const Strand *strand, int64_t i) {
    return key_load(strand->first, strand->size, i * strand->step);
}

/* Where in the line a sorted value says that it came from. It may be out of range. */
static inline int64_t source_of_value(const Trial *trial, uint64_t value) {
    uint64_t index = value_index(value, trial->sources.size);
    if (index > (uint64_t)MAX_EXTENT * 2)
        return -1;
    int64_t distance = (int64_t)index - (int64_t)trial->first_value, step = trial->sources.step;
    if (step == 1 || distance == 0)
        return distance;
    return step != 0 && distance % step == 0 ? distance / step : -1;
}

/* The same for result `i`, by its index or its value. */
static inline int64_t source_at(const Trial *trial, int64_t i) {
    uint64_t stored = strand_at(&trial->sources, i);
    return trial->by_value ? source_of_value(trial, stored) : (int64_t)stored;
}

static inline bool in_line(const Trial *trial, int64_t source) {
    return source >= 0 && source < trial->length;
}

/* Keys that a contract does not tell apart have one identity. */
static inline uint64_t identity(const Trial *trial, uint64_t key) {
    const Dtype *type = &trial->order.type;
    if (trial->rewrites_zero && (key & ~type->sign) <= trial->order.flushed)
        return 0;
    return trial->rewrites_nan && key_is_nan(type, key) ? type->mask : key;
}

/* kthvalue gives a number, which may have the bits of any key that equals it. */
static inline bool is_its_key(const Trial *trial, uint64_t result, uint64_t key) {
    return result == key || identity(trial, result) == identity(trial, key) ||
           (trial->op == OP_KTHVALUE &&
            rank_of(&trial->order, result) == rank_of(&trial->order, key));
}

static inline bool may_be_rewritten(const Trial *trial, uint64_t key) {
    const Dtype *type = &trial->order.type;
    return (trial->rewrites_zero && (key & ~type->sign) <= trial->order.flushed) ||
           (trial->rewrites_nan && key_is_nan(type, key));
}

/* An argsort's keys are those that its indices pick, and so is a key that may be rewritten. */
static inline uint64_t result_at(const Trial *trial, int64_t i) {
    uint64_t key = trial->sorted.first ? strand_at(&trial->sorted, i) : 0;
    if (trial->sorted.first && !may_be_rewritten(trial, key))
        return key;
    int64_t source = trial->sources.first ? source_at(trial, i) : -1;
    uint64_t picked = in_line(trial, source) ? strand_at(&trial->keys, source) : key;
    return !trial->sorted.first || identity(trial, picked) == identity(trial, key) ? picked : key;
}

static inline uint64_t result_rank(const Trial *trial, int64_t i) {
    return rank_of(&trial->order, result_at(trial, i));
}

/* A rewritten key has the rank of the key that it was, which only an index tells. Without indices,
 * the result's first zero is taken for the line's zero of least rank, and so on, and NaNs likewise.
 * Where that can matter, this aims the trial at a restored copy, and returns it to be freed. */
uint8_t *trial_restore(Trial *trial);

/* The reference's answer, which lies in the room that is given. */
const Ranked *trial_reference(const Trial *trial, Ranked *twice_length);

/* The first position at which the result is not the reference's, or the length. */
int64_t trial_first_difference(const Trial *trial);

#endif

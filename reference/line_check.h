/* One line to check: what went in, what came out, and how to read either. */
#ifndef SORTFUZZ_LINE_CHECK_H
#define SORTFUZZ_LINE_CHECK_H

#include "harness/case/keys.h"
#include "reference/order.h"
#include "reference/sort.h"

/* One line of one array. */
typedef struct Strided {
    const uint8_t *first; /* NULL if the call has no such array */
    int64_t step;
    int size;
} Strided;

typedef struct LineCheck {
    Order order;
    int op;
    int64_t k;         /* the call's, or the length of a line that is short of that */
    int64_t padded_to; /* the length of the result, where it may end in padding; or 0 */
    int64_t padding;
    bool stable;
    bool rewrites_nan;
    bool rewrites_zero;
    int64_t length;
    Strided keys;
    Strided sorted;
    Strided sources;      /* the indices, or the sorted values */
    bool by_value;        /* which of the two */
    uint64_t first_value; /* the value_index() of the line's first value */
    bool two_pivots;      /* a partition is at k / 2 too */
} LineCheck;

/* The keys in the result. */
static inline int64_t line_check_kept(const LineCheck *check) {
    return op_kept(check->op, check->k, check->length);
}

static inline int64_t line_check_with_padding(const LineCheck *check) {
    return max_of(line_check_kept(check), check->padded_to);
}

static inline uint64_t strided_at(const Strided *strided, int64_t i) {
    return key_load(strided->first, strided->size, i * strided->step);
}

/* Where in the line a sorted value says that it came from. It may be out of range. */
static inline int64_t source_of_value(const LineCheck *check, uint64_t value) {
    uint64_t index = value_index(value, check->sources.size);
    if (index > (uint64_t)MAX_EXTENT * 2)
        return -1;
    int64_t distance = (int64_t)index - (int64_t)check->first_value, step = check->sources.step;
    if (step == 1 || distance == 0)
        return distance;
    return step != 0 && distance % step == 0 ? distance / step : -1;
}

static inline int64_t source_of_index(const LineCheck *check, uint64_t index) {
    return check->sources.size == 4 ? (int32_t)index : (int64_t)index;
}

/* The same for result `i`, by its index or its value. */
static inline int64_t source_at(const LineCheck *check, int64_t i) {
    uint64_t stored = strided_at(&check->sources, i);
    return check->by_value ? source_of_value(check, stored) : source_of_index(check, stored);
}

static inline bool in_line(const LineCheck *check, int64_t source) {
    return source >= 0 && source < check->length;
}

/* Keys that a contract does not tell apart have one identity. */
static inline uint64_t identity(const LineCheck *check, uint64_t key) {
    const Dtype *type = &check->order.type;
    if (check->rewrites_zero && (key & ~type->sign) <= check->order.flushed)
        return 0;
    return check->rewrites_nan && key_is_nan(type, key) ? type->mask : key;
}

static inline bool is_its_key(const LineCheck *check, uint64_t result, uint64_t key) {
    return result == key || identity(check, result) == identity(check, key) ||
           (OPERATIONS[check->op].gives_number &&
            rank_of(&check->order, result) == rank_of(&check->order, key));
}

static inline bool may_be_rewritten(const LineCheck *check, uint64_t key) {
    const Dtype *type = &check->order.type;
    return (check->rewrites_zero && (key & ~type->sign) <= check->order.flushed) ||
           (check->rewrites_nan && key_is_nan(type, key));
}

/* An argsort's keys are those that its indices pick, and so is a key that may be rewritten. */
static inline uint64_t result_at(const LineCheck *check, int64_t i) {
    uint64_t key = check->sorted.first ? strided_at(&check->sorted, i) : 0;
    if (check->sorted.first && !may_be_rewritten(check, key))
        return key;
    int64_t source = check->sources.first ? source_at(check, i) : -1;
    uint64_t picked = in_line(check, source) ? strided_at(&check->keys, source) : key;
    return !check->sorted.first || identity(check, picked) == identity(check, key) ? picked : key;
}

static inline uint64_t result_rank(const LineCheck *check, int64_t i) {
    return rank_of(&check->order, result_at(check, i));
}

/* A rewritten key has the rank of the key that it was, which only an index tells. Without indices,
 * the result's first zero is taken for the line's zero of least rank, and so on, and NaNs likewise.
 * Where that can matter, this aims the check at a restored copy, and returns it to be freed. */
uint8_t *line_check_restore(LineCheck *check);

/* The reference's answer, which lies in the room that is given. */
const Ranked *line_check_reference(const LineCheck *check, Ranked *twice_length);

/* The first position at which the result is not the reference's, or the length. */
int64_t line_check_first_difference(const LineCheck *check);

#endif

/* The order of keys under a contract. Each key has a rank, and a sort puts ranks in ascending
 * order, whatever its direction. */
#ifndef SORTFUZZ_ORDER_H
#define SORTFUZZ_ORDER_H

#include "harness/case/profile.h"

typedef struct Order {
    Dtype type;
    uint32_t nan_order;
    bool by_sign;     /* of a NaN's bits, only the sign counts */
    uint64_t flushed; /* the greatest magnitude that counts as a zero */
    uint64_t nan;     /* the ranks of a NaN and the two zeros, before direction and bit range */
    uint64_t negative_zero;
    uint64_t positive_zero;
    uint64_t flip; /* all of the key's bits when descending */
    uint64_t bits; /* those in the bit range */
} Order;

static inline Order order_of(const Case *c, const Contract *contract) {
    const Dtype *type = case_type(c);
    int64_t width = type->size * 8 - c->low_bits_ignored - c->high_bits_ignored;
    return (Order){
        .type = *type,
        .nan_order =
            contract->by_bits_ops & BIT(c->op) ? SORTFUZZ_NAN_BY_BITS : contract->nan_order,
        .by_sign = contract->by_bits_ops & BIT(c->op),
        .nan = contract->nan_order == SORTFUZZ_NAN_LAST && c->descending ? 0 : type->mask,
        .negative_zero = type->sign - !!(contract->terms & SORTFUZZ_NEGATIVE_ZERO_FIRST),
        .positive_zero = type->sign,
        .flip = c->descending ? type->mask : 0,
        .bits = width ? UINT64_MAX >> (64 - width) << c->low_bits_ignored : 0,
    };
}

static inline uint64_t float_rank(const Order *order, uint64_t key) {
    const Dtype *type = &order->type;
    uint64_t magnitude = key & ~type->sign;
    if (magnitude > type->infinity && order->nan_order != SORTFUZZ_NAN_BY_BITS)
        return order->nan;
    if (magnitude > type->infinity && order->by_sign)
        return key & type->sign ? 0 : type->mask;
    if (magnitude <= order->flushed)
        return key & type->sign ? order->negative_zero : order->positive_zero;
    return key ^ (key & type->sign ? type->mask : type->sign);
}

static inline uint64_t part_rank(const Order *order, uint64_t part) {
    const Dtype *type = COMPLEX_PART;
    uint64_t magnitude = part & ~type->sign;
    if (magnitude > type->infinity && order->nan_order != SORTFUZZ_NAN_BY_BITS)
        return type->mask;
    if (magnitude <= order->flushed)
        return part & type->sign ? order->negative_zero : order->positive_zero;
    return part ^ (part & type->sign ? type->mask : type->sign);
}

/* Where NaNs go last, so do keys that have one: x+nanj, then nan+xj, then nan+nanj, as in NumPy. */
static inline uint64_t complex_rank(const Order *order, uint64_t key) {
    uint64_t real = part_rank(order, real_part(key)),
             imaginary = part_rank(order, imaginary_part(key));
    uint64_t nans = (real == UINT32_MAX) * 2U + (imaginary == UINT32_MAX);
    if (!nans || order->nan_order != SORTFUZZ_NAN_LAST)
        return real << 32 | imaginary;
    return ((UINT32_MAX - 3 + nans) ^ order->flip) << 32 | (real < imaginary ? real : imaginary);
}

static inline uint64_t rank_of(const Order *order, uint64_t key) {
    uint64_t rank = key;
    if (order->type.family == FAMILY_FLOAT)
        rank = float_rank(order, key);
    else if (order->type.family == FAMILY_SIGNED)
        rank = key ^ order->type.sign;
    else if (order->type.family == FAMILY_BOOL)
        rank = key != 0;
    else if (order->type.family == FAMILY_COMPLEX)
        rank = complex_rank(order, key);
    return (rank ^ order->flip) & order->bits;
}

#endif

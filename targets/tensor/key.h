/* Keys of every dtype as unsigned 64-bit ranks, so that one set of kernels sorts them all. */
#ifndef TENSOR_KEY_H
#define TENSOR_KEY_H

#include "portable.h"
#include <sortfuzz/target.h>

typedef enum { KEY_BOOL, KEY_UNSIGNED, KEY_SIGNED, KEY_FLOAT } Kind;

typedef struct {
    Kind kind;
    uint64_t sign;     /* the key's top bit */
    uint64_t infinity; /* of a float; any greater magnitude is a NaN */
    uint64_t mask;     /* the bits of the rank that count */
    bool descending;
} Order;

PORTABLE uint64_t low_bits(int32_t count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

PORTABLE uint64_t float_rank(const Order *order, uint64_t key) {
    uint64_t magnitude = key & ~order->sign;
    if (magnitude > order->infinity)
        return UINT64_MAX;
    if (magnitude == 0)
        return order->sign;
    return key & order->sign ? ~key : key | order->sign;
}

PORTABLE uint64_t ascending_rank(const Order *order, uint64_t key) {
    switch (order->kind) {
    case KEY_BOOL: return key != 0;
    case KEY_SIGNED: return key ^ order->sign;
    case KEY_FLOAT: return float_rank(order, key);
    default: return key;
    }
}

/* Lesser ranks go first. NaNs are equal and greatest, and -0 equals +0. */
PORTABLE uint64_t key_rank(const Order *order, uint64_t key) {
    uint64_t rank = ascending_rank(order, key);
    return (order->descending ? ~rank : rank) & order->mask;
}

static inline Order order_of(const sortfuzz_call *call) {
    static const struct {
        Kind kind;
        uint64_t infinity;
    } dtypes[] = {
        {KEY_BOOL, 0},                   /* bool */
        {KEY_SIGNED, 0},                 /* int8 */
        {KEY_UNSIGNED, 0},               /* uint8 */
        {KEY_SIGNED, 0},                 /* int16 */
        {KEY_UNSIGNED, 0},               /* uint16 */
        {KEY_SIGNED, 0},                 /* int32 */
        {KEY_UNSIGNED, 0},               /* uint32 */
        {KEY_SIGNED, 0},                 /* int64 */
        {KEY_UNSIGNED, 0},               /* uint64 */
        {KEY_FLOAT, 0x7c00},             /* float16 */
        {KEY_FLOAT, 0x7f80},             /* bfloat16 */
        {KEY_FLOAT, 0x7f800000},         /* float32 */
        {KEY_FLOAT, 0x7ff0000000000000}, /* float64 */
    };
    int32_t width = 8 * (int32_t)call->key_size;
    Order order;
    order.kind = dtypes[call->dtype].kind;
    order.sign = UINT64_C(1) << (width - 1);
    order.infinity = dtypes[call->dtype].infinity;
    order.mask = low_bits(width);
    if (call->features & SORTFUZZ_BIT_RANGE)
        order.mask = low_bits(call->end_bit) & ~low_bits(call->begin_bit);
    order.descending = call->features & SORTFUZZ_DESCENDING;
    return order;
}

#endif

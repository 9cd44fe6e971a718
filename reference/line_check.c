#include "reference/line_check.h"

#include "reference/op_checks.h"
#include "reference/passes.h"

/* Up to here the reference sorts each line. A longer one is held to the rules in one pass, which
 * gives the same verdict for a fraction of the work. */
enum { SHORT_LINE = 128 };

const Ranked *line_check_reference(const LineCheck *check, Ranked *twice_length) {
    for (int64_t i = 0; i < check->length; i++)
        twice_length[i] = (Ranked){rank_of(&check->order, strided_at(&check->keys, i)), i};
    return reference_sort(twice_length, twice_length + check->length, check->length);
}

int64_t line_check_first_difference(const LineCheck *check) {
    Ranked few[SHORT_LINE * 2];
    Ranked *many =
        check->length > SHORT_LINE ? allocate((size_t)check->length * 2, sizeof *many) : NULL;
    const Ranked *expected = line_check_reference(check, many ? many : few);
    int64_t i = 0;
    for (; i < check->length; i++) {
        uint64_t key = strided_at(&check->keys, expected[i].source);
        if ((check->sources.first && source_at(check, i) != expected[i].source) ||
            identity(check, result_at(check, i)) != identity(check, key))
            break;
    }
    free(many);
    return i;
}

/* `kind` is the identity of the zeros or of the NaNs. */
static void restore_kind(const LineCheck *check, uint64_t kind, uint8_t *restored) {
    int64_t count = 0, taken = 0;
    for (int64_t i = 0; i < check->length; i++)
        count += identity(check, strided_at(&check->keys, i)) == kind;
    Ranked *items = allocate((size_t)count * 2 + 1, sizeof *items), *end = items;
    for (int64_t i = 0; i < check->length; i++)
        if (identity(check, strided_at(&check->keys, i)) == kind)
            *end++ = (Ranked){rank_of(&check->order, strided_at(&check->keys, i)), i};
    const Ranked *originals = reference_sort(items, end, count);
    for (int64_t i = 0; i < check->length && taken < count; i++)
        if (identity(check, strided_at(&check->sorted, i)) == kind)
            key_store(restored, check->sorted.size, i,
                      strided_at(&check->keys, originals[taken++].source));
    free(items);
}

uint8_t *line_check_restore(LineCheck *check) {
    const Order *order = &check->order;
    bool zeros = check->rewrites_zero && order->negative_zero != order->positive_zero;
    bool nans = check->rewrites_nan && order->nan_order == SORTFUZZ_NAN_BY_BITS;
    if (check->sources.first || !op_can_overwrite(check->op) || !(zeros || nans))
        return NULL;
    uint8_t *restored = allocate((size_t)check->length + 1, (size_t)check->sorted.size);
    for (int64_t i = 0; i < check->length; i++)
        key_store(restored, check->sorted.size, i, strided_at(&check->sorted, i));
    if (zeros)
        restore_kind(check, 0, restored);
    if (nans)
        restore_kind(check, order->type.mask, restored);
    check->sorted = (Strided){restored, 1, check->sorted.size};
    return restored;
}

static Rule check_padding(const LineCheck *check, int64_t *at) {
    for (int64_t i = check->k; check->sources.first && i < check->padded_to; i++)
        if (source_at(check, i) != check->padding) {
            *at = i;
            return RULE_INDICES;
        }
    return RULE_NONE;
}

Rule line_broken_rule(const LineCheck *check, int64_t *at) {
    if (!op_selects(check->op) && check->length <= SHORT_LINE &&
        line_check_first_difference(check) == check->length)
        return RULE_NONE;
    *at = 0;
    const OpCheck *op = &OP_CHECKS[check->op];
    Rule rule = check->sources.first ? pass_sources(check, at) : op->keys(check, at);
    if (rule || (rule = check_padding(check, at)))
        return rule;
    LineCheck restored = *check;
    uint8_t *copy = line_check_restore(&restored);
    rule = op->order(&restored, at);
    free(copy);
    return rule;
}

#include "reference/trial.h"

#include "reference/passes.h"
#include "reference/selection.h"

/* Up to here the reference sorts each line. A longer one is held to the rules in one pass, which
 * gives the same verdict for a fraction of the work. */
enum { SHORT_LINE = 128 };

const Ranked *trial_reference(const Trial *trial, Ranked *twice_length) {
    for (int64_t i = 0; i < trial->length; i++)
        twice_length[i] = (Ranked){rank_of(&trial->order, strand_at(&trial->keys, i)), i};
    return reference_sort(twice_length, twice_length + trial->length, trial->length);
}

int64_t trial_first_difference(const Trial *trial) {
    Ranked few[SHORT_LINE * 2];
    Ranked *many =
        trial->length > SHORT_LINE ? allocate((size_t)trial->length * 2, sizeof *many) : NULL;
    const Ranked *expected = trial_reference(trial, many ? many : few);
    int64_t i = 0;
    for (; i < trial->length; i++) {
        uint64_t key = strand_at(&trial->keys, expected[i].source);
        if ((trial->sources.first && source_at(trial, i) != expected[i].source) ||
            identity(trial, result_at(trial, i)) != identity(trial, key))
            break;
    }
    free(many);
    return i;
}

/* `kind` is the identity of the zeros or of the NaNs. */
static void restore_kind(const Trial *trial, uint64_t kind, uint8_t *restored) {
    int64_t count = 0, taken = 0;
    for (int64_t i = 0; i < trial->length; i++)
        count += identity(trial, strand_at(&trial->keys, i)) == kind;
    Ranked *items = allocate((size_t)count * 2 + 1, sizeof *items), *end = items;
    for (int64_t i = 0; i < trial->length; i++)
        if (identity(trial, strand_at(&trial->keys, i)) == kind)
            *end++ = (Ranked){rank_of(&trial->order, strand_at(&trial->keys, i)), i};
    const Ranked *originals = reference_sort(items, end, count);
    for (int64_t i = 0; i < trial->length && taken < count; i++)
        if (identity(trial, strand_at(&trial->sorted, i)) == kind)
            key_store(restored, trial->sorted.size, i,
                      strand_at(&trial->keys, originals[taken++].source));
    free(items);
}

uint8_t *trial_restore(Trial *trial) {
    const Order *order = &trial->order;
    bool zeros = trial->rewrites_zero && order->negative_zero != order->positive_zero;
    bool nans = trial->rewrites_nan && order->nan_order == SORTFUZZ_NAN_BY_BITS;
    if (trial->sources.first || !op_can_overwrite(trial->op) || !(zeros || nans))
        return NULL;
    uint8_t *restored = allocate((size_t)trial->length + 1, (size_t)trial->sorted.size);
    for (int64_t i = 0; i < trial->length; i++)
        key_store(restored, trial->sorted.size, i, strand_at(&trial->sorted, i));
    if (zeros)
        restore_kind(trial, 0, restored);
    if (nans)
        restore_kind(trial, order->type.mask, restored);
    trial->sorted = (Strand){restored, 1, trial->sorted.size};
    return restored;
}

Rule trial_check(const Trial *trial, int64_t *at) {
    bool selects = op_selects(trial->op);
    if (!selects && trial->length <= SHORT_LINE && trial_first_difference(trial) == trial->length)
        return RULE_NONE;
    *at = 0;
    Rule rule = trial->sources.first          ? pass_sources(trial, at)
                : op_can_overwrite(trial->op) ? pass_permutation(trial)
                                              : selection_keys(trial, at);
    if (rule)
        return rule;
    Trial restored = *trial;
    uint8_t *copy = trial_restore(&restored);
    rule = selects ? selection_check(&restored, at) : pass_order(&restored, at);
    free(copy);
    return rule;
}

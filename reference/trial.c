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

Rule trial_check(const Trial *trial, int64_t *at) {
    bool selects = op_selects(trial->op);
    if (!selects && trial->length <= SHORT_LINE && trial_first_difference(trial) == trial->length)
        return RULE_NONE;
    *at = 0;
    Rule rule = trial->sources.first          ? pass_sources(trial, at)
                : op_can_overwrite(trial->op) ? pass_permutation(trial)
                                              : RULE_NONE;
    if (rule)
        return rule;
    return selects ? selection_check(trial, at) : pass_order(trial, at);
}

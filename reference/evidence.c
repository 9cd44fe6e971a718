/* Chooses the part of a line that a report shows. */
#include "reference/rules.h"

static const Ranked *by_identity(const Trial *trial, const Strand *strand, Ranked *twice_length) {
    for (int64_t i = 0; i < trial->length; i++)
        twice_length[i] = (Ranked){identity(trial, strand_at(strand, i)), i};
    return reference_sort(twice_length, twice_length + trial->length, trial->length);
}

/* The first key of the result that the line has none left of, or the length. */
static int64_t first_extra_key(const Trial *trial) {
    int64_t length = trial->length, first = length;
    Ranked *items = allocate((size_t)length * 4, sizeof *items);
    const Ranked *keys = by_identity(trial, &trial->keys, items), *end = keys + length;
    const Ranked *results = by_identity(trial, &trial->sorted, items + length * 2);
    for (int64_t i = 0; i < length; i++) {
        while (keys < end && keys->rank < results[i].rank)
            keys++;
        if (keys < end && keys->rank == results[i].rank)
            keys++;
        else
            first = min_of(first, results[i].source);
    }
    free(items);
    return first;
}

/* Either side of a partition may be in any order, so only its pivot has a place of its own. */
static int64_t first_wrong_in_partition(const Trial *trial, const Ranked *expected, int64_t at) {
    int64_t extra = trial->sorted.first ? first_extra_key(trial) : trial->length;
    if (extra < trial->length)
        return extra;
    return result_rank(trial, trial->k) != expected[trial->k].rank ? trial->k : at;
}

static int64_t first_wrong(const Trial *trial, const Ranked *expected, Rule rule, int64_t at) {
    if (!rule || rule == RULE_INDICES || rule == RULE_PAIRING || rule == RULE_DEVICE)
        return at;
    if (op_selects(trial->op))
        return trial->op >= OP_PARTITION ? first_wrong_in_partition(trial, expected, at) : at;
    for (int64_t i = 0; i < trial->length; i++)
        if (result_rank(trial, i) != expected[i].rank)
            return i;
    return trial_first_difference(trial);
}

void trial_evidence(const Trial *trial, Rule rule, int64_t at, Evidence *evidence) {
    *evidence = (Evidence){.wrong = at};
    if (trial->length > HUGE_SIZE)
        return; /* The reference would take 32 bytes a key. */
    Ranked *items = allocate((size_t)trial->length * 2, sizeof *items);
    const Ranked *expected = trial_reference(trial, items);
    expected += trial->op == OP_KTHVALUE ? trial->k - 1 : 0;
    Trial restored = *trial;
    uint8_t *copy = trial_restore(&restored);
    int64_t wrong = first_wrong(&restored, expected, rule, at), kept = trial_kept(trial);
    free(copy);
    int count = (int)min_of(kept, EVIDENCE_WIDTH);
    int64_t first = min_of(max_of(wrong - count / 2, 0), kept - count);
    *evidence = (Evidence){.first = first,
                           .wrong = wrong,
                           .count = count,
                           .has_sources = trial->sources.first != NULL};
    for (int i = 0; i < count; i++) {
        evidence->keys[i] = strand_at(&trial->keys, first + i);
        evidence->expected[i] = strand_at(&trial->keys, expected[first + i].source);
        evidence->actual[i] = result_at(trial, first + i);
        evidence->expected_sources[i] = expected[first + i].source;
        int64_t source = trial->sources.first ? source_at(trial, first + i) : 0;
        evidence->actual_sources[i] = trial->by_value && !in_line(trial, source) ? -1 : source;
    }
    free(items);
}

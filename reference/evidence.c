/* Chooses the part of a line that a report shows. */
#include "reference/rules.h"

static const Ranked *by_identity(const LineCheck *check, const Strided *strided,
                                 Ranked *twice_length) {
    for (int64_t i = 0; i < check->length; i++)
        twice_length[i] = (Ranked){identity(check, strided_at(strided, i)), i};
    return reference_sort(twice_length, twice_length + check->length, check->length);
}

/* The first key of the result that the line has none left of, or the length. */
static int64_t first_extra_key(const LineCheck *check) {
    int64_t length = check->length, first = length;
    Ranked *items = allocate((size_t)length * 4, sizeof *items);
    const Ranked *keys = by_identity(check, &check->keys, items), *end = keys + length;
    const Ranked *results = by_identity(check, &check->sorted, items + length * 2);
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
static int64_t first_wrong_in_partition(const LineCheck *check, const Ranked *expected,
                                        int64_t at) {
    int64_t extra = check->sorted.first ? first_extra_key(check) : check->length;
    if (extra < check->length)
        return extra;
    return result_rank(check, check->k) != expected[check->k].rank ? check->k : at;
}

static int64_t first_wrong(const LineCheck *check, const Ranked *expected, Rule rule, int64_t at) {
    if (!rule || rule == RULE_INDICES || rule == RULE_PAIRING || rule == RULE_DEVICE)
        return at;
    if (op_selects(check->op))
        return OPERATIONS[check->op].kept == KEEPS_ALL
                   ? first_wrong_in_partition(check, expected, at)
                   : at;
    for (int64_t i = 0; i < check->length; i++)
        if (result_rank(check, i) != expected[i].rank)
            return i;
    return line_check_first_difference(check);
}

void line_check_evidence(const LineCheck *check, Rule rule, int64_t at, Evidence *evidence) {
    *evidence = (Evidence){.wrong = at};
    if (check->length > HUGE_SIZE)
        return; /* The reference would take 32 bytes a key. */
    Ranked *items = allocate((size_t)check->length * 2, sizeof *items);
    const Ranked *expected = line_check_reference(check, items);
    expected += op_first_kept(check->op, check->k);
    LineCheck restored = *check;
    uint8_t *copy = line_check_restore(&restored);
    int64_t wrong = first_wrong(&restored, expected, rule, at), kept = line_check_kept(check);
    free(copy);
    int count = (int)min_of(kept, EVIDENCE_WIDTH);
    int64_t first = min_of(max_of(wrong - count / 2, 0), kept - count);
    *evidence = (Evidence){.first = first,
                           .wrong = wrong,
                           .count = count,
                           .has_sources = check->sources.first != NULL};
    for (int i = 0; i < count; i++) {
        evidence->keys[i] = strided_at(&check->keys, first + i);
        evidence->expected[i] = strided_at(&check->keys, expected[first + i].source);
        evidence->actual[i] = result_at(check, first + i);
        evidence->expected_sources[i] = expected[first + i].source;
        int64_t source = check->sources.first ? source_at(check, first + i) : 0;
        evidence->actual_sources[i] = check->by_value && !in_line(check, source) ? -1 : source;
    }
    free(items);
}

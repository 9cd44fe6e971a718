/* Chooses the part of a line that a report shows, and says what is wrong there. */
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
    int64_t lower = check->two_pivots ? check->k / 2 : check->k;
    return result_rank(check, check->k) != expected[check->k].rank ? check->k
           : result_rank(check, lower) != expected[lower].rank     ? lower
                                                                   : at;
}

static int64_t first_wrong(const LineCheck *check, const Ranked *expected, Rule rule, int64_t at) {
    if (!rule || rule == RULE_INDICES || rule == RULE_PAIRING || rule == RULE_DEVICE)
        return at;
    bool selects = op_selects(check->op);
    if (selects && OPERATIONS[check->op].kept == KEEPS_ALL)
        return first_wrong_in_partition(check, expected, at);
    if (selects && (rule == RULE_PERMUTATION || !OPERATIONS[check->op].ordered))
        return at;
    for (int64_t i = 0; i < line_check_kept(check); i++)
        if (result_rank(check, i) != expected[i].rank)
            return i;
    return selects ? at : line_check_first_difference(check);
}

static const char NEVER_WRITTEN[] = "never written", READ_OUTSIDE[] = "read out of bounds";

/* Poison that is also a key of the line may have been sorted there. */
static const char *junk_key(const LineCheck *check, int64_t at) {
    if (!check->sorted.first)
        return NULL;
    uint64_t key = strided_at(&check->sorted, at);
    const char *junk = key == image_poison(ARRAY_SORTED, check->sorted.size) ? NEVER_WRITTEN
                       : key == image_poison(ARRAY_KEYS, check->sorted.size) ? READ_OUTSIDE
                                                                             : NULL;
    for (int64_t i = 0; junk && i < check->length; i++)
        junk = strided_at(&check->keys, i) == key ? NULL : junk;
    return junk;
}

static const char *junk_source(const LineCheck *check, int64_t at) {
    if (!check->sources.first || in_line(check, source_at(check, at)))
        return NULL;
    Array array = check->by_value ? ARRAY_SORTED_VALUES : ARRAY_INDICES;
    bool poison = strided_at(&check->sources, at) == image_poison(array, check->sources.size);
    return poison ? NEVER_WRITTEN : NULL;
}

static const char *complaint_of_source(const LineCheck *check, int64_t at) {
    if (junk_source(check, at))
        return check->by_value ? "the values were never written" : "the indices were never written";
    if (at >= line_check_kept(check))
        return "a row that is shorter than k has the wrong padding";
    if (in_line(check, source_at(check, at)))
        return check->by_value ? "the values have a repeat" : "the indices have a repeat";
    return check->by_value ? "a value is not from its row" : "the indices are out of range";
}

const char *line_check_complaint(const LineCheck *check, Rule rule, int64_t at) {
    if (at >= 0 && at < line_check_kept(check) && junk_key(check, at) == NEVER_WRITTEN)
        return "the result was never written";
    switch (rule) {
    case RULE_STABILITY: return "equal keys are out of their input order";
    case RULE_PERMUTATION: return "a key is lost or changed";
    case RULE_INDICES: return complaint_of_source(check, at);
    case RULE_PAIRING:
        return check->by_value ? "the key and the value do not match"
                               : "the result does not match its indices";
    case RULE_NAN: return "the row has a NaN, and is out of order";
    case RULE_SUBNORMAL: return "a subnormal key is treated as zero";
    case RULE_KEY_BITS: return "a zero or a NaN has changed its bits";
    case RULE_DEVICE: return "the GPU's result differs from the CPU's";
    default:
        return op_selects(check->op) ? "the result has the wrong key"
                                     : "the result is out of order";
    }
}

void line_check_evidence(const LineCheck *check, Rule rule, int64_t at, Evidence *evidence) {
    *evidence = (Evidence){.wrong = at};
    if (check->length > HUGE_SIZE)
        return; /* The reference would take 32 bytes a key. */
    Ranked *items = allocate((size_t)check->length * 2 + 1, sizeof *items);
    const Ranked *expected = line_check_reference(check, items);
    expected += op_first_kept(check->op, check->k);
    LineCheck restored = *check;
    uint8_t *copy = line_check_restore(&restored);
    int64_t wrong = first_wrong(&restored, expected, rule, at), kept = line_check_kept(check);
    free(copy);
    int64_t width = line_check_with_padding(check);
    int count = (int)min_of(width, EVIDENCE_WIDTH);
    int64_t first = min_of(max_of(wrong - count / 2, 0), width - count);
    *evidence = (Evidence){.first = first,
                           .wrong = wrong,
                           .count = count,
                           .padding_from = kept,
                           .has_keys = check->sorted.first != NULL,
                           .has_sources = check->sources.first != NULL,
                           .one_of_several =
                               !OPERATIONS[check->op].ordered && check->length > 2 && kept > 1};
    for (int i = 0; i < count; i++) {
        int64_t source = check->sources.first ? source_at(check, first + i) : 0;
        evidence->actual_sources[i] = check->by_value && !in_line(check, source) ? -1 : source;
        evidence->junk_sources[i] = junk_source(check, first + i);
        evidence->expected_sources[i] =
            first + i < kept ? expected[first + i].source : check->padding;
        if (first + i >= kept)
            continue;
        evidence->keys[i] = strided_at(&check->keys, first + i);
        evidence->expected[i] = strided_at(&check->keys, expected[first + i].source);
        evidence->actual[i] = result_at(check, first + i);
        evidence->junk_keys[i] = junk_key(check, first + i);
        evidence->one_of_several |= i && !check->stable && evidence->has_sources &&
                                    expected[first + i].rank == expected[first + i - 1].rank;
    }
    free(items);
}

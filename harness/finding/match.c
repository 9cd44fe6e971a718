/* Varying one property at a time misses how two work together: a tile that halves with a wider
 * dtype, a padding key that turns with the direction, a tie that only some op reveals. So failures
 * of one bug fall outside its trigger, and get triggers of their own.
 *
 * Those share their causes, and at most one of two has further causes, which only help the bug to
 * show. Two bugs share no cause, or each has one that the other lacks.
 *
 * Some likenesses are too common to go by: a direction, or sizes that are merely near. And a size
 * threshold is no mere help, since a sort takes another path there. */
#include "harness/finding/match.h"

#include "harness/case/layout.h"
#include "harness/finding/causes.h"

/* Dtypes differ 8 times in size, and so may a threshold. */
static bool sizes_are_near(int64_t a, int64_t b) {
    return max_of(a, b) <= min_of(a, b) * 8;
}

static bool are_apart(const Causes *a, const Causes *b, Property property) {
    uint32_t first = a->trigger->values[property], second = b->trigger->values[property];
    return first && second && !(first & second);
}

static const Range *range_of(const Causes *causes, int cause) {
    return &causes->trigger->ranges[cause == CAUSE_LINES ? MEASURE_LINES : MEASURE_LENGTH];
}

/* Whether `whole` counts the keys of all lines, and `lines` comes to as many. */
static bool adds_up_to(const Causes *lines, const Causes *whole) {
    int64_t total = range_of(lines, CAUSE_SIZE)->least * range_of(lines, CAUSE_LINES)->least;
    return trigger_size(whole->trigger) > range_of(whole, CAUSE_SIZE)->least &&
           sizes_are_near(total, trigger_size(whole->trigger));
}

/* What a dtype can count or hold exactly differs far more than its size does. The same few ops must
 * show the bug in both. */
static bool is_limit_of_dtype(const Causes *a, const Causes *b) {
    uint32_t ops = a->trigger->values[PROPERTY_OP];
    return are_apart(a, b, PROPERTY_DTYPE) && ops && ops == b->trigger->values[PROPERTY_OP];
}

/* An op that ignores its strides goes wrong in another way for each odd layout. That a plain sort
 * has neither failure points to the code of that op. */
static bool is_in_same_op(const Causes *a, const Causes *b) {
    uint32_t first = a->trigger->values[PROPERTY_OP], second = b->trigger->values[PROPERTY_OP];
    return first & second && !((first | second) & BIT(SORTFUZZ_SORT));
}

/* Of the keys' own strides, and not the result's. */
static uint32_t styles_of(const Causes *causes) {
    return (uint32_t)causes->of[CAUSE_LAYOUT] & (BIT(STYLE_COUNT) - 1);
}

/* A bug that needs nothing but one of several unlike layouts will show with the rest. */
static bool ignores_strides(const Causes *causes) {
    uint32_t styles = styles_of(causes);
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        if (causes->of[cause] && cause != CAUSE_LAYOUT && cause != CAUSE_DTYPE)
            return false;
    return __builtin_popcount(styles) > 1 && styles != (BIT(STYLE_ZERO) | BIT(STYLE_OVERLAPPING));
}

static bool layouts_are_alike(const Causes *a, const Causes *b) {
    return is_in_same_op(a, b) ||
           (styles_of(a) && styles_of(b) && (ignores_strides(a) || ignores_strides(b)));
}

static bool is_shared(const Causes *a, const Causes *b, int cause) {
    if (cause < CAUSE_SIZE)
        return a->of[cause] & b->of[cause] || (cause == CAUSE_LAYOUT && layouts_are_alike(a, b));
    return sizes_are_near(a->of[cause], b->of[cause]) ||
           (cause == CAUSE_SIZE &&
            (adds_up_to(a, b) || adds_up_to(b, a) || is_limit_of_dtype(a, b)));
}

/* A need for a key that is merely positive or negative is a need for one that has no name here. */
static bool needs_nameless_key(const Causes *causes) {
    return causes->of[CAUSE_KEYS] == (BIT(KEY_POSITIVE) | BIT(KEY_NEGATIVE));
}

/* Another finding's trigger stops the shrinker, which may leave dims that a case does not need. So
 * a higher rank counts only if it comes with a layout that the lower one lacks. */
static bool rank_is_spare(const Causes *high, const Causes *low) {
    int64_t least = low->trigger->ranges[MEASURE_RANK].least, layouts = high->of[CAUSE_LAYOUT];
    return least && least < high->trigger->ranges[MEASURE_RANK].least && layouts &&
           !(layouts & ~low->of[CAUSE_LAYOUT]);
}

/* Keys that differ say little against a threshold that is the same, or moves as a tile would. */
static bool sizes_are_alike(const Causes *a, const Causes *b) {
    int64_t small = min_of(a->of[CAUSE_SIZE], b->of[CAUSE_SIZE]);
    int64_t large = max_of(a->of[CAUSE_SIZE], b->of[CAUSE_SIZE]);
    return large - small <= 1 ||
           (small > 1 && are_apart(a, b, PROPERTY_DTYPE) && (large - 1) % (small - 1) == 0);
}

/* Extreme keys change with the dtype and direction, one odd layout can serve for another, and a bug
 * that is well told apart otherwise may show at scattered sizes. */
static bool either_serves(const Causes *a, const Causes *b, int cause, uint32_t shared) {
    return cause == CAUSE_LAYOUT || cause == CAUSE_DTYPE ||
           (cause == CAUSE_RANK && (rank_is_spare(a, b) || rank_is_spare(b, a))) ||
           (cause == CAUSE_KEYS && sizes_are_alike(a, b) &&
            (are_apart(a, b, PROPERTY_DTYPE) || needs_nameless_key(a) || needs_nameless_key(b))) ||
           (cause >= CAUSE_SIZE && __builtin_popcount(shared) >= 2) ||
           (cause == CAUSE_DIRECTION && a->of[CAUSE_KEYS] && b->of[CAUSE_KEYS]);
}

/* For two triggers that share only a size. It is the same size, or it has the same form and nothing
 * differs but what can move it: the width of an element, or the way in which keys are counted. */
static bool size_is_enough(const Causes *a, const Causes *b, int cause, uint32_t further) {
    int64_t first = range_width(range_of(a, cause)), second = range_width(range_of(b, cause));
    bool same_form = first == second || (first && second && are_apart(a, b, PROPERTY_DTYPE));
    return same_form && (llabs(a->of[cause] - b->of[cause]) <= 1 ||
                         !(further & ~(BIT(CAUSE_DTYPE) | BIT(CAUSE_SEGMENTS) |
                                       (cause == CAUSE_SIZE ? BIT(CAUSE_LINES) : 0))));
}

/* Whether `large` needs a size that `small` does not, and that shrinking did not merely stop at: on
 * reaching the end of the other's range, a little above its start, or with all else the same. */
static bool has_own_threshold(const Causes *large, const Causes *small) {
    if (small->of[CAUSE_SIZE] || small->of[CAUSE_LINES] ||
        (!are_apart(large, small, PROPERTY_DTYPE) && !are_apart(large, small, PROPERTY_OP) &&
         large->trigger->values[PROPERTY_OTHER_KEYS] ==
             small->trigger->values[PROPERTY_OTHER_KEYS] &&
         !memcmp(large->of, small->of, CAUSE_SIZE * sizeof *large->of)))
        return false;
    for (int cause = CAUSE_SIZE; cause < CAUSE_COUNT; cause++) {
        const Range *range = range_of(small, cause);
        if (large->of[cause] > max_of(range->below, range->least * 4))
            return true;
    }
    return false;
}

static bool triggers_are_alike(const Trigger *first, const Trigger *second) {
    const Causes a = causes_of(first), b = causes_of(second);
    uint32_t any = 0, shared = 0, only_a = 0, only_b = 0;
    for (int cause = 0; cause < CAUSE_COUNT; cause++) {
        bool both = a.of[cause] && b.of[cause];
        any |= a.of[cause] || b.of[cause] ? BIT(cause) : 0;
        if (both && is_shared(&a, &b, cause)) {
            shared |= BIT(cause);
        } else if (!(both && either_serves(&a, &b, cause, shared)) &&
                   !(cause == CAUSE_DTYPE &&
                     first->values[PROPERTY_DTYPE] & second->values[PROPERTY_DTYPE])) {
            only_a |= a.of[cause] ? BIT(cause) : 0;
            only_b |= b.of[cause] ? BIT(cause) : 0;
        }
    }
    if (!shared || (only_a && only_b) || has_own_threshold(&a, &b) || has_own_threshold(&b, &a))
        return !any;
    if (shared == BIT(CAUSE_SIZE) || shared == BIT(CAUSE_LINES))
        return size_is_enough(&a, &b, __builtin_ctz(shared), any & ~shared);
    return shared != BIT(CAUSE_DIRECTION) || any == shared;
}

static bool signature_is_alike(const Signature *first, const Signature *second, bool covered) {
    if (first->kind != second->kind)
        return signature_is_wild(first) && signature_is_wild(second);
    if (places_agree(first->where, second->where))
        return true;
    /* These say exactly what went wrong, where another kind says only how it came to light. */
    if (first->kind == KIND_DIVERGENCE || first->kind == KIND_EXCEPTION)
        return false;
    return covered || (first->kind == KIND_MISMATCH && rule_is_about_contents(first->rule) &&
                       rule_is_about_contents(second->rule));
}

static bool has_only(const Finding *finding, uint32_t allowed) {
    Causes causes = causes_of(&finding->triggers[0]);
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        if (causes.of[cause] && !(allowed & BIT(cause)))
            return false;
    return true;
}

/* What a slip at one odd call hands on may be refused in one place or another, by its size. */
static bool raise_for_same_oddity(const Finding *a, const Finding *b) {
    if (finding_signature(a)->kind != KIND_EXCEPTION ||
        finding_signature(b)->kind != KIND_EXCEPTION || !a->explained || !b->explained)
        return false;
    const Causes first = causes_of(&a->triggers[0]), second = causes_of(&b->triggers[0]);
    const uint32_t usual = BIT(CAUSE_DTYPE) | BIT(CAUSE_DIRECTION) | BIT(CAUSE_CALL) |
                           BIT(CAUSE_RANK) | BIT(CAUSE_SIZE) | BIT(CAUSE_LINES);
    return !has_only(a, usual) && !memcmp(first.of, second.of, sizeof first.of) &&
           !memcmp(first.trigger->values, second.trigger->values, sizeof first.trigger->values);
}

static bool signatures_are_alike(const Finding *known, const Finding *fresh, const Case *shrunk) {
    bool covered = finding_covers(known, shrunk);
    for (int i = 0; i < known->signatures.count; i++)
        if (signature_is_alike(&known->signatures.items[i], finding_signature(fresh), covered))
            return true;
    return raise_for_same_oddity(known, fresh);
}

/* The dims that a later way into a bug has beyond the first are not what causes it. */
static Trigger at_least_rank(const Finding *known, int nth) {
    Trigger trigger = known->triggers[nth];
    Range *rank = &trigger.ranges[MEASURE_RANK];
    int64_t first = known->triggers[0].ranges[MEASURE_RANK].least;
    rank->least = first && rank->least > first ? first : rank->least;
    return trigger;
}

/* Where a large case has a dtype that the known bug lacks, it fails with the known dtypes whatever
 * its own cause. So those do not show that the two are alike. */
static Trigger less_known_dtypes(Trigger fresh, const Trigger *known, const Case *shrunk) {
    uint32_t dtypes = known->values[PROPERTY_DTYPE];
    if (trigger_size(&fresh) > LARGE_SIZE && trigger_size(known) <= LARGE_SIZE &&
        !(dtypes & BIT(shrunk->dtype)) && fresh.values[PROPERTY_DTYPE] & ~dtypes)
        fresh.values[PROPERTY_DTYPE] &= ~dtypes;
    return fresh;
}

/* The state of the heap decides at which sizes, and with which flags, the allocator notices a stray
 * write. So where it has aborted, it is enough that the case has the known bug's oddities. */
static bool spoil_heap_alike(const Finding *known, const Finding *fresh, const Case *shrunk) {
    static const Property properties[] = {PROPERTY_PLACEMENT, PROPERTY_LAYOUT, PROPERTY_KEYS,
                                          PROPERTY_OTHER_KEYS};
    Trigger odd = {0};
    uint32_t any = 0;
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        any |= odd.values[properties[i]] = trigger_oddities(&known->triggers[0], properties[i]);
    return any && trigger_matches(&odd, shrunk) &&
           (!strcmp(finding_signature(known)->where, IN_ALLOCATOR) ||
            !strcmp(finding_signature(fresh)->where, IN_ALLOCATOR));
}

/* Where a library leaves some keys to chance, the size at which that shows is chance too. */
static Trigger less_chance_sizes(Trigger fresh, const Trigger *known, const Finding *finding) {
    if (finding_signature(finding)->kind == KIND_DIVERGENCE && known->values[PROPERTY_KEYS] &&
        trigger_size(known) <= LARGE_SIZE)
        memcpy(fresh.ranges, known->ranges, sizeof fresh.ranges);
    return fresh;
}

static bool needs_close_keys(const Finding *finding) {
    return trigger_oddities(&finding->triggers[0], PROPERTY_CLOSE_KEYS);
}

/* Where a bug needs the keys in some order, or close together, its sizes are those at which such
 * keys were met. Those of a race are where it was common enough to see. */
static bool differ_by_chance(const Finding *a, const Finding *b) {
    const uint32_t sizes = BIT(CAUSE_SIZE) | BIT(CAUSE_LINES);
    if ((needs_close_keys(a) && needs_close_keys(b)) || (finding_is_race(a) && finding_is_race(b)))
        return true;
    return a->needs_pattern && b->needs_pattern && has_only(a, sizes) && has_only(b, sizes);
}

/* A sort that is not stable on plain keys swaps ties in another way on each of its paths. */
static bool are_both_unstable(const Finding *a, const Finding *b) {
    const uint32_t paths = BIT(CAUSE_SIZE) | BIT(CAUSE_LINES) | BIT(CAUSE_RANK) | BIT(CAUSE_DTYPE) |
                           BIT(CAUSE_LAYOUT) | BIT(CAUSE_DIRECTION) | BIT(CAUSE_CALL);
    return finding_signature(a)->rule == RULE_STABILITY && has_only(a, paths) &&
           finding_signature(b)->rule == RULE_STABILITY && has_only(b, paths);
}

/* Which dims of an empty result come out wrong depends on where the 0 is. */
static bool both_lose_empty_dims(const Finding *a, const Finding *b) {
    return finding_signature(a)->rule == RULE_SHAPE && finding_signature(b)->rule == RULE_SHAPE &&
           trigger_oddities(&a->triggers[0], PROPERTY_EMPTINESS) &&
           trigger_oddities(&b->triggers[0], PROPERTY_EMPTINESS);
}

/* One slip may crash or only spoil a result, but not with a stretch of right sizes between. */
static bool are_unlike_and_apart(const Finding *a, const Finding *b) {
    const Range *first = &a->triggers[0].ranges[MEASURE_LENGTH],
                *second = &b->triggers[0].ranges[MEASURE_LENGTH];
    return finding_signature(a)->kind != finding_signature(b)->kind && !a->needs_pattern &&
           !b->needs_pattern &&
           ((first->below && first->below < second->least) ||
            (second->below && second->below < first->least));
}

bool findings_are_alike(const Finding *known, const Finding *fresh, const Case *shrunk) {
    if (known->kept || known->group || !signatures_are_alike(known, fresh, shrunk))
        return false;
    /* With no explanation to compare, one new finding with this signature is enough. */
    if (!known->explained || !fresh->explained || spoil_heap_alike(known, fresh, shrunk) ||
        differ_by_chance(known, fresh) || are_both_unstable(known, fresh) ||
        both_lose_empty_dims(known, fresh))
        return true;
    if (are_unlike_and_apart(known, fresh))
        return false;
    /* Where ties show with indices on any keys, odd keys are only how they show without. */
    Trigger trigger = fresh->triggers[0];
    uint32_t ops = known->triggers[0].values[PROPERTY_OP];
    if (finding_signature(fresh)->rule == RULE_STABILITY && shrunk->op == SORTFUZZ_SORT && ops &&
        finding_signature(known)->rule == RULE_STABILITY && !(ops & BIT(SORTFUZZ_SORT)))
        trigger.values[PROPERTY_KEYS] = trigger.values[PROPERTY_OTHER_KEYS] =
            trigger.values[PROPERTY_BIT_RANGE] = trigger.values[PROPERTY_DTYPE] = 0;
    for (int i = 0; i < known->trigger_count; i++) {
        const Trigger first = at_least_rank(known, i),
                      second = less_chance_sizes(less_known_dtypes(trigger, &first, shrunk), &first,
                                                 known);
        if (triggers_are_alike(&first, &second))
            return true;
    }
    return false;
}

Trigger trigger_of_duplicate(const Finding *finding, Trigger duplicate) {
    const Trigger *first = &finding->triggers[0];
    uint32_t own = (uint32_t)causes_of(first).of[CAUSE_KEYS];
    uint32_t *keys = &duplicate.values[PROPERTY_KEYS],
             *others = &duplicate.values[PROPERTY_OTHER_KEYS];
    if (!first->values[PROPERTY_OTHER_KEYS] && !(*keys & own) != !(*others & own)) {
        *keys = *keys & own ? *keys : *others;
        *others = 0;
    }
    uint32_t *dtypes = &duplicate.values[PROPERTY_DTYPE];
    if (*dtypes && !(*dtypes & ~first->values[PROPERTY_DTYPE]))
        *dtypes = first->values[PROPERTY_DTYPE];
    return duplicate;
}

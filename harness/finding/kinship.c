/* Varying one property at a time misses how two work together: a tile that halves with a wider
 * dtype, a padding key that turns with the direction. Then a failure falls just outside a known
 * trigger, and its own trigger asks for the same things. Another bug asks for other things. */
#include "harness/finding/kinship.h"

/* Dtypes differ 8 times in size, and so may a threshold. */
static bool sizes_are_near(int64_t a, int64_t b) {
    return max_of(a, b) <= max_of(min_of(a, b), 2) * 8;
}

static bool counts_are_near(const Trigger *a, const Trigger *b, Measure measure) {
    int64_t first = a->ranges[measure].least, second = b->ranges[measure].least;
    return measure == MEASURE_RANK ? llabs(max_of(first, 2) - max_of(second, 2)) <= 1
                                   : sizes_are_near(first, second);
}

/* With each class go those that take its part in the other direction, or in another dtype. */
static uint32_t key_classes_of(const Trigger *trigger) {
    static const uint32_t families[] = {
        BIT(KEY_GREATEST) | BIT(KEY_LEAST) | BIT(KEY_INFINITY) | BIT(KEY_NEGATIVE_INFINITY),
        BIT(KEY_NAN) | BIT(KEY_NEGATIVE_NAN), BIT(KEY_POSITIVE) | BIT(KEY_NEGATIVE)};
    uint32_t classes = trigger->values[FACET_KEYS];
    for (size_t i = 0; i < COUNT_OF(families); i++)
        classes |= classes & families[i] ? families[i] : 0;
    return classes;
}

static bool keys_agree(const Trigger *known, const Trigger *fresh, const Case *shrunk) {
    uint32_t old = key_classes_of(known), new = key_classes_of(fresh);
    /* Keys that are plain in one dtype are the least or greatest of an unsigned one or a bool. */
    Family family = case_type(shrunk)->family;
    if (family == FAMILY_BOOL || (family == FAMILY_UNSIGNED && new &BIT(KEY_ZERO)))
        new |= old &BIT(KEY_LEAST);
    if (known->values[FACET_DTYPE] && !(known->values[FACET_DTYPE] & BIT(shrunk->dtype)) &&
        old & BIT(KEY_ZERO))
        old |= BIT(KEY_LEAST);
    /* A zero, or any large or negative key, is often there by chance. */
    uint32_t common = BIT(KEY_ZERO) | BIT(KEY_POSITIVE) | BIT(KEY_NEGATIVE);
    return old & new || ((!old || old & common) && (!new || new &common));
}

static bool triggers_are_kin(const Trigger *known, const Trigger *fresh, const Case *shrunk) {
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (!counts_are_near(known, fresh, measure))
            return false;
    /* The case may lie across one flag from the known trigger. */
    int crossings = 0;
    for (Facet facet = FACET_DESCENDING; facet < FACET_KEYS; facet++) {
        uint32_t old = trigger_telling_values(known, facet),
                 new = trigger_telling_values(fresh, facet);
        if (old & new || old == new || facet == FACET_WIDE_VALUES)
            continue;
        if (!old || old & facet_of(shrunk, facet) ||
            (facet >= FACET_EMPTINESS && new && !(old & 1)) || ++crossings > 1)
            return false;
    }
    return keys_agree(known, fresh, shrunk);
}

static bool signatures_are_kin(const Finding *known, const Finding *fresh, const Case *shrunk) {
    const Signature *new = finding_signature(fresh);
    for (int i = 0; i < known->signatures.count; i++) {
        const Signature *old = &known->signatures.items[i];
        bool same_place = !strcmp(old->where, new->where) || !old->where[0] || !new->where[0];
        bool in_lines =
            old->kind == KIND_MISMATCH && old->rule <= RULE_SCRATCH && new->rule <= RULE_SCRATCH;
        if (old->kind == new->kind ? same_place || in_lines || finding_covers(known, shrunk)
                                   : signature_is_wild(old) && signature_is_wild(new))
            return true;
    }
    return false;
}

bool findings_are_kin(const Finding *known, const Finding *fresh, const Case *shrunk) {
    if (known->group || !signatures_are_kin(known, fresh, shrunk))
        return false;
    /* With no explanation to compare, one new finding with this signature is enough. */
    if (!known->kept && (!known->explained || !fresh->explained))
        return true;
    for (int i = 0; i < known->trigger_count; i++)
        if (triggers_are_kin(&known->triggers[i], &fresh->triggers[0], shrunk))
            return true;
    return false;
}

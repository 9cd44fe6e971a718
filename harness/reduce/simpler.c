#include "harness/reduce/simpler.h"

#include "harness/case/property.h"

#include <assert.h>

uint64_t plain_key(const Dtype *type, uint64_t key, int nth) {
    static const int64_t numbers[] = {1, 2, 3, 0, -1, -2};
    bool last = nth == PLAIN_KEY_COUNT - 1;
    if (nth < (int)COUNT_OF(numbers))
        return key_from_number(type, numbers[nth]);
    if (key_is_nan(type, key))
        return key_quiet_nan(type) | (last ? type->sign : 0);
    return last || !key ? key : UINT64_C(1) << (bit_length(key) - 1);
}

/* Compared from the first on. The lower is the simpler. */
typedef struct Scores {
    int64_t items[PROPERTY_COUNT + 24];
    size_t count;
} Scores;

static void add(Scores *scores, int64_t score) {
    assert(scores->count < COUNT_OF(scores->items));
    scores->items[scores->count++] = score;
}

static void add_property(Scores *scores, const Case *c, Property property) {
    uint32_t shown = property_of(c, property);
    add(scores,
        shown & property_simplest(c, property) ? __builtin_ctz(shown) : INT64_C(32) + shown);
}

static void add_strides(Scores *scores, const Case *c, const int64_t *strides) {
    int64_t odd = 0, sum = 0;
    for (int d = 0; d < c->rank; d++) {
        odd += strides[d] <= 0;
        sum += llabs(strides[d]);
    }
    add(scores, odd);
    add(scores, sum);
}

static Scores scores_of_form(const Case *c) {
    /* To simplify one of these may make a later one odd: the axis moves by a permutation. */
    static const Property leading[] = {PROPERTY_STRESS, PROPERTY_TRANSFORM, PROPERTY_SEGMENTS,
                                       PROPERTY_AXIS};
    Scores scores = {0};
    int64_t size = 1;
    for (int d = 0; d < c->rank; d++)
        size *= max_of(c->shape[d], 1);
    add(&scores, size);
    for (size_t i = 0; i < COUNT_OF(leading); i++)
        add_property(&scores, c, leading[i]);
    for (Property property = PROPERTY_KEYS; property-- > 0;)
        add_property(&scores, c, property);
    const Segments *segments = &c->segments;
    add(&scores, c->rank);
    add(&scores, segments->count);
    add(&scores, segments->bounds || segments->spread || segments->seed || segments->gaps ||
                     segments->first);
    add_strides(&scores, c, c->strides);
    add_strides(&scores, c, c->out_strides);
    int64_t ends = 0;
    for (int i = 0; i < c->range_count; i++)
        ends += c->ranges[i].start + c->ranges[i].length;
    add(&scores, c->range_count);
    add(&scores, ends);
    const int64_t numbers[] = {c->offset,      c->low_bits_ignored, c->high_bits_ignored,
                               c->threads,     c->k_past_end,       c->k,
                               llabs(c->axis), c->mapped_dim,       c->sort_keys};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        add(&scores, numbers[i]);
    return scores;
}

static int64_t key_score(const Dtype *type, uint64_t key) {
    enum { RARE = 1 << 16 }; /* more than all the ordinary keys of a list can come to */
    if (key_class(type, key) == KEY_ORDINARY)
        return (int64_t)key_to_double(type, key);
    int nth = 0;
    while (nth < PLAIN_KEY_COUNT && plain_key(type, key, nth) != key)
        nth++;
    return RARE + nth * 128;
}

static int64_t score_of_keys(const Case *c) {
    enum { SHORT_PERIOD = 31, ANY_LIST = 1000 };
    const Recipe *recipe = &c->recipe;
    const Dtype *type = case_type(c);
    bool few = case_storage_count(c) <= FEW_KEYS;
    if (!c->storage) {
        bool short_rule =
            (recipe->pattern == PATTERN_SAWTOOTH || recipe->pattern == PATTERN_DESCENDING) &&
            recipe->distinct > 0 && recipe->distinct <= SHORT_PERIOD && !recipe->override_count;
        if (few || !short_rule)
            return INT64_MAX;
        return (recipe->palette == PALETTE_COUNTS ? 0 : ANY_LIST / 2) + recipe->distinct * 2 +
               (recipe->pattern == PATTERN_DESCENDING);
    }
    int64_t score = ANY_LIST;
    for (int64_t i = 0; i < c->storage_count; i++) {
        uint64_t key = key_load(c->storage, type->size, i);
        score += few ? key_score(type, key) : key != key_from_number(type, 1);
    }
    return score;
}

bool case_is_simpler(const Case *first, const Case *second) {
    Scores a = scores_of_form(first), b = scores_of_form(second);
    for (size_t i = 0; i < a.count; i++)
        if (a.items[i] != b.items[i])
            return a.items[i] < b.items[i];
    return score_of_keys(first) < score_of_keys(second);
}

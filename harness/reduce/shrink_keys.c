/* Makes the keys easy to read: a few small numbers, or a short rule for many. */
#include "harness/reduce/passes.h"

#include "harness/case/keys.h"
#include "harness/reduce/simpler.h"

static const Ranked *in_order(const Case *c, Ranked *twice_count) {
    Order order = order_of(&(Case){.dtype = c->dtype}, &(Contract){0});
    for (int64_t i = 0; i < c->storage_count; i++)
        twice_count[i] = (Ranked){rank_of(&order, key_load(c->storage, order.type.size, i)), i};
    return reference_sort(twice_count, twice_count + c->storage_count, c->storage_count);
}

/* Spreads the common keys over the dtype's range, with the same signs, order and ties. */
static bool variant_spread_keys(Variant *variant, uint64_t seed) {
    const Dtype *type = case_type(&variant->c);
    int64_t count = case_storage_count(&variant->c);
    if (type->family == FAMILY_BOOL || type->family == FAMILY_COMPLEX || count > HUGE_SIZE)
        return false;
    uint8_t *storage = variant->storage = keys_make(&variant->c);
    variant->c.storage = storage;
    variant->c.recipe = CASE_DEFAULTS.recipe;
    variant->c.storage_count = count;
    Ranked *items = allocate((size_t)count * 2, sizeof *items);
    const Ranked *sorted = in_order(&variant->c, items);
    uint64_t levels = 1, level = 0;
    for (int64_t i = 1; i < count; i++)
        levels += sorted[i].rank != sorted[i - 1].rank;
    /* A float stays within the range of a float16, through which a kernel may find its bucket. */
    bool floats = type->family == FAMILY_FLOAT;
    uint64_t least = floats && type->size > 1 ? float_from_double(type, 0x1p-13) : 1;
    uint64_t room = (floats ? float_from_double(type, 0x1p15) : key_greatest(type)) - least,
             step = room / levels;
    for (int64_t i = 0; i < count && step; i++) {
        level += i > 0 && sorted[i].rank != sorted[i - 1].rank;
        uint64_t key = key_load(storage, type->size, sorted[i].source),
                 at = level * step + mix(level << 8 | seed) % step;
        bool negative = type->family != FAMILY_UNSIGNED && key & type->sign;
        if (COMMON_KEYS & BIT(key_class(type, key)))
            key_store(storage, type->size, sorted[i].source,
                      !negative ? least + at
                                : type->sign | (floats ? least + room - at : least + at));
    }
    free(items);
    return step;
}

bool needs_close_keys(Reducer *reducer, const Case *c) {
    enum { TRIES = 3 };
    if (property_of(c, PROPERTY_CLOSE_KEYS) != BIT(true) || reducer->verdict.rule == RULE_STABILITY)
        return false;
    for (uint64_t seed = 0; seed < TRIES; seed++) {
        Variant variant = variant_of(c);
        bool passes = variant_spread_keys(&variant, seed) &&
                      reducer_ask(reducer, &variant.c) == ANSWER_PASSES;
        variant_free(&variant);
        if (!passes)
            return false;
    }
    return true;
}

static bool is_mostly_subnormal(const Case *c) {
    const Dtype *type = case_type(c);
    int64_t count = case_storage_count(c), subnormal = 0;
    if (count > HUGE_SIZE)
        return false;
    uint8_t *storage = keys_make(c);
    for (int64_t i = 0; i < count; i++)
        subnormal += key_class(type, key_load(storage, type->size, i)) == KEY_SUBNORMAL;
    free(storage);
    return subnormal * 2 > count;
}

/* Such a bug needs the fewest keys when all are in the bucket, and the last is the one to take. */
void bucket_keys(Reducer *reducer) {
    const Case *c = &reducer->c;
    const Dtype *type = case_type(c);
    if (reducer->in_one_bucket || property_of(c, PROPERTY_CLOSE_KEYS) != BIT(true))
        return;
    /* Rare keys, as at the ends of the range, cannot be spread, so only their stand-ins can tell.
     */
    bool rare = !(property_of(c, PROPERTY_KEYS) & COMMON_KEYS) || is_mostly_subnormal(c);
    if (!rare && !needs_close_keys(reducer, c))
        return;
    bool floats = type->family == FAMILY_FLOAT;
    for (int way = 0; way < (floats ? 4 : 2) && !reducer->in_one_bucket; way++) {
        uint64_t key = floats ? float_from_double(type, way < 2 ? 1.125 : -1.125) : 2;
        int step = way % 2 ? -1 : 1;
        Variant variant = variant_of(c);
        variant.c.storage = NULL;
        variant.c.recipe = (Recipe){.distinct = 1,
                                    .override_count = 2,
                                    .overrides = {{0, key}, {-1, key + (uint64_t)step}},
                                    .run_length = MAX_EXTENT};
        for (int i = 0; i < c->range_count; i++)
            variant.c.ranges[i].length = MAX_EXTENT;
        reducer->in_one_bucket =
            reducer_replace(reducer, &variant, !rare || needs_close_keys(reducer, &variant.c));
    }
}

bool variant_plain_keys(Variant *variant, int first) {
    uint8_t *storage = variant_keys(variant);
    if (!storage)
        return false;
    const Dtype *type = case_type(&variant->c);
    int64_t count = variant->c.storage_count, level = 0;

    Ranked *items = allocate((size_t)count * 2, sizeof *items);
    const Ranked *sorted = in_order(&variant->c, items);
    for (int64_t i = 0; i < count; i++) {
        level += i == 0 || sorted[i].rank != sorted[i - 1].rank;
        int64_t number =
            type->family == FAMILY_BOOL ? sorted[i].rank != 0 : first + (level - 1) % 99;
        key_store(storage, type->size, sorted[i].source, key_from_number(type, number));
    }
    free(items);
    return true;
}

static bool try_recipe(Reducer *reducer, Recipe recipe) {
    Variant variant = variant_of(&reducer->c);
    variant.c.storage = NULL;
    variant.c.recipe = recipe;
    return reducer_ask(reducer, &variant.c) == ANSWER_FAILS &&
           (reducer_adopt(reducer, &variant, true), true);
}

/* From the plainest on. A reproducer can write each of these as one loop. */
static bool try_recipes(Reducer *reducer) {
    const Recipe *original = &reducer->original;
    static const int64_t levels[] = {1, 2, 3, 7, 31};
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (try_recipe(reducer,
                       (Recipe){PATTERN_SAWTOOTH, PALETTE_COUNTS, .distinct = levels[i]}) ||
            (i > 0 && try_recipe(reducer, (Recipe){PATTERN_DESCENDING, PALETTE_COUNTS,
                                                   .distinct = min_of(levels[i], 16)})))
            return true;
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        for (uint64_t seed = 0; seed < 8; seed++)
            if (try_recipe(reducer,
                           (Recipe){PATTERN_SAWTOOTH, original->palette, original->seed + seed,
                                    levels[i], .odd = original->odd}))
                return true;
    return false;
}

static bool try_fill(Reducer *reducer, int64_t at, int64_t count, uint64_t key) {
    Variant variant = variant_of(&reducer->c);
    uint8_t *storage = variant_keys(&variant);
    for (int64_t i = at; storage && i < min_of(at + count, variant.c.storage_count); i++)
        key_store(storage, case_type(&variant.c)->size, i, key);
    return reducer_adopt(reducer, &variant, storage);
}

/* Sets ever shorter stretches to 1, and gives up on keys that seem all to matter. */
static void level_keys(Reducer *reducer) {
    int64_t count = case_storage_count(&reducer->c);
    uint64_t one = key_from_number(case_type(&reducer->c), 1);
    int64_t stubborn[FEW_KEYS] = {0}, width = INT64_C(1) << bit_length((uint64_t)count);
    for (int left = 1; width > 1 && left > 0 && left <= FEW_KEYS / 4;) {
        int64_t halves[FEW_KEYS];
        int kept = 0;
        width /= 2;
        for (int i = 0; i < left * 2; i++) {
            int64_t at = stubborn[i / 2] + i % 2 * width;
            if (at < count && !try_fill(reducer, at, width, one))
                halves[kept++] = at;
        }
        memcpy(stubborn, halves, (size_t)kept * sizeof *halves);
        left = kept;
    }
}

static void simplify_key(Reducer *reducer, int64_t at) {
    const Dtype *type = case_type(&reducer->c);
    uint64_t key = key_load(reducer->c.storage, type->size, at);
    for (int nth = 0; nth < PLAIN_KEY_COUNT && plain_key(type, key, nth) != key; nth++)
        if (try_fill(reducer, at, 1, plain_key(type, key, nth)))
            return;
}

void shrink_keys(Reducer *reducer) {
    const Case *c = &reducer->c;
    Variant variant = variant_of(c);
    if (case_storage_count(c) > FEW_KEYS) {
        if (!reducer->in_one_bucket && !try_recipes(reducer))
            level_keys(reducer);
        return;
    }
    reducer_adopt(reducer, &variant, variant_keys(&variant));
    /* From 2, the first two keys differ only in their last bit. */
    for (int first = 2; first > 0; first--) {
        variant = variant_of(c);
        reducer_adopt(reducer, &variant, variant_plain_keys(&variant, first));
    }
    bool plain = property_of(c, PROPERTY_KEYS) == BIT(KEY_ORDINARY);
    for (int64_t i = 0; c->storage && !plain && i < c->storage_count; i++)
        simplify_key(reducer, i);
}

/* Makes the keys easy to read: a few small numbers, or a short rule for many. */
#include "harness/finding/inquiry.h"

#include "harness/case/keys.h"

enum { FEW_KEYS = 64 };

static bool try_recipe(Inquiry *inquiry, Recipe recipe) {
    Variant variant = variant_of(&inquiry->c);
    variant.c.storage = NULL;
    variant.c.recipe = recipe;
    return inquiry_ask(inquiry, &variant.c) == ANSWER_FAILS &&
           (inquiry_adopt(inquiry, &variant, true), true);
}

/* From the plainest on. A reproducer can write each of these as one loop. */
static bool try_recipes(Inquiry *inquiry, const Recipe *original) {
    static const int64_t levels[] = {1, 2, 3, 7, 31};
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        if (try_recipe(inquiry,
                       (Recipe){PATTERN_SAWTOOTH, PALETTE_COUNTS, .distinct = levels[i]}) ||
            (i > 0 && try_recipe(inquiry, (Recipe){PATTERN_DESCENDING, PALETTE_COUNTS,
                                                   .distinct = min_of(levels[i], 16)})))
            return true;
    for (size_t i = 0; i < COUNT_OF(levels); i++)
        for (uint64_t seed = 0; seed < 8; seed++)
            if (try_recipe(inquiry,
                           (Recipe){PATTERN_SAWTOOTH, original->palette, original->seed + seed,
                                    levels[i], .odd = original->odd}))
                return true;
    return false;
}

static bool try_fill(Inquiry *inquiry, int64_t at, int64_t count, uint64_t key) {
    Variant variant = variant_of(&inquiry->c);
    uint8_t *storage = variant_keys(&variant);
    for (int64_t i = at; storage && i < min_of(at + count, variant.c.storage_count); i++)
        key_store(storage, case_type(&variant.c)->size, i, key);
    return inquiry_adopt(inquiry, &variant, storage);
}

/* Sets ever shorter stretches to 1, and gives up on keys that seem all to matter. */
static void level_keys(Inquiry *inquiry) {
    int64_t count = case_storage_count(&inquiry->c);
    uint64_t one = key_from_number(case_type(&inquiry->c), 1);
    int64_t stubborn[FEW_KEYS] = {0}, width = INT64_C(1) << bit_length((uint64_t)count);
    for (int left = 1; width > 1 && left > 0 && left <= FEW_KEYS / 4;) {
        int64_t halves[FEW_KEYS];
        int kept = 0;
        width /= 2;
        for (int i = 0; i < left * 2; i++) {
            int64_t at = stubborn[i / 2] + i % 2 * width;
            if (at < count && !try_fill(inquiry, at, width, one))
                halves[kept++] = at;
        }
        memcpy(stubborn, halves, (size_t)kept * sizeof *halves);
        left = kept;
    }
}

static void simplify_key(Inquiry *inquiry, int64_t at) {
    const Dtype *type = case_type(&inquiry->c);
    uint64_t key = key_load(inquiry->c.storage, type->size, at),
             top = key ? UINT64_C(1) << (bit_length(key) - 1) : 0;
    const uint64_t plainer[] = {key_from_number(type, 1),
                                key_from_number(type, 2),
                                key_from_number(type, 3),
                                0,
                                key_from_number(type, -1),
                                key_from_number(type, -2),
                                key_is_nan(type, key) ? key_quiet_nan(type) : top,
                                key_is_nan(type, key) ? key_quiet_nan(type) | type->sign : key};
    for (size_t i = 0; i < COUNT_OF(plainer) && plainer[i] != key; i++)
        if (try_fill(inquiry, at, 1, plainer[i]))
            return;
}

void shrink_keys(Inquiry *inquiry, const Recipe *original) {
    const Case *c = &inquiry->c;
    Variant variant = variant_of(c);
    if (case_storage_count(c) > FEW_KEYS) {
        if (!try_recipes(inquiry, original))
            level_keys(inquiry);
        return;
    }
    inquiry_adopt(inquiry, &variant, variant_keys(&variant));
    /* From 2, the first two keys differ only in their last bit. */
    for (int first = 2; first > 0; first--) {
        variant = variant_of(c);
        inquiry_adopt(inquiry, &variant, variant_plain_keys(&variant, first));
    }
    bool plain = facet_of(c, FACET_KEYS) == BIT(KEY_ORDINARY);
    for (int64_t i = 0; c->storage && !plain && i < c->storage_count; i++)
        simplify_key(inquiry, i);
}

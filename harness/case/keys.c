#include "harness/case/keys.h"

#include "harness/base/parallel.h"

uint64_t key_from_number(const Dtype *type, int64_t number) {
    if (type->family != FAMILY_FLOAT)
        return (uint64_t)number & (type->family == FAMILY_BOOL ? 1 : type->mask);
    if (number == 0)
        return 0;
    uint64_t magnitude = number < 0 ? -(uint64_t)number : (uint64_t)number;
    int exponent = bit_length(magnitude) - 1;
    uint64_t significand = magnitude << (63 - exponent) >> (63 - type->fraction_bits);
    uint64_t bias = type->infinity >> type->fraction_bits >> 1;
    uint64_t key = ((bias + (uint64_t)exponent - 1) << type->fraction_bits) + significand;
    return (number < 0 ? type->sign : 0) | (key < type->infinity ? key : type->infinity - 1);
}

static uint64_t float_at_edge(const Dtype *type, uint64_t choice) {
    uint64_t normal = UINT64_C(1) << type->fraction_bits;
    uint64_t one = key_from_number(type, 1);
    uint64_t payload = (choice >> 8) & (normal - 1);
    const uint64_t magnitudes[16] = {0,
                                     0,
                                     1,
                                     normal - 1,
                                     payload,
                                     normal,
                                     one,
                                     one + 1,
                                     type->infinity - 1,
                                     type->infinity,
                                     type->infinity,
                                     type->infinity + 1,
                                     key_quiet_nan(type),
                                     key_quiet_nan(type),
                                     type->infinity | payload,
                                     type->sign - 1};
    return magnitudes[choice & 15] | (choice & 16 ? type->sign : 0);
}

uint64_t key_at_edge(const Dtype *type, uint64_t choice) {
    if (type->family == FAMILY_FLOAT)
        return float_at_edge(type, choice);
    /* Either side of 0, of the top bit, and of where narrower types and floats stop being exact. */
    static const int powers[8] = {7, 8, 15, 16, 24, 31, 32, 53};
    static const int steps[4] = {-1, -1, 0, 1};
    uint64_t power = UINT64_C(1) << powers[choice >> 4 & 7];
    const uint64_t centres[4] = {0, type->sign, choice & 128 ? 0 : type->sign,
                                 choice & 256 ? power : -power};
    return (centres[choice & 3] + (uint64_t)steps[choice >> 2 & 3]) & type->mask;
}

uint64_t key_made_usual(const Dtype *type, uint64_t key) {
    if (type->family == FAMILY_BOOL)
        return key & 1;
    return key_is_nan(type, key) ? (key & type->sign) | type->infinity : key;
}

/* A recipe worked out for one storage. */
typedef struct Brush {
    const Dtype *type;
    const Recipe *recipe;
    uint64_t count;
    uint64_t levels;
    uint64_t run; /* elements in a row that share a level, in the ordered patterns */
    uint64_t pattern_seed;
    uint64_t palette_seed;
} Brush;

static uint64_t random_level(const Brush *brush, uint64_t i) {
    __extension__ typedef unsigned __int128 Wide;
    return (uint64_t)((Wide)mix(brush->pattern_seed + i) * brush->levels >> 64);
}

static uint64_t level_at(const Brush *brush, uint64_t i) {
    uint64_t from_end = brush->count - 1 - i;
    switch (brush->recipe->pattern) {
    case PATTERN_RANDOM: return random_level(brush, i);
    case PATTERN_ASCENDING: return i / brush->run;
    case PATTERN_DESCENDING: return from_end / brush->run;
    case PATTERN_SAWTOOTH: return i % brush->levels;
    case PATTERN_ORGAN_PIPE: return (i < from_end ? i : from_end) * 2 / brush->run;
    default: return mix(brush->pattern_seed + i) & 15 ? i / brush->run : random_level(brush, i);
    }
}

/* How many elements from `i` on are sure to share its level. */
static int64_t level_lasts(const Brush *brush, uint64_t i) {
    switch (brush->recipe->pattern) {
    case PATTERN_ASCENDING: return (int64_t)(brush->run - i % brush->run);
    case PATTERN_DESCENDING: return (int64_t)((brush->count - 1 - i) % brush->run + 1);
    default: return 1;
    }
}

static uint64_t key_of_level(const Brush *brush, uint64_t level) {
    const Dtype *type = brush->type;
    int64_t centred = (int64_t)level - (int64_t)(brush->levels / 2);
    uint64_t noise = mix(brush->palette_seed + level);
    switch (brush->recipe->palette) {
    case PALETTE_COUNTS: return key_from_number(type, (int64_t)level);
    case PALETTE_NUMBERS: return key_from_number(type, centred);
    case PALETTE_BITS: return noise & type->mask;
    case PALETTE_EDGES: return key_at_edge(type, noise);
    case PALETTE_MIXED:
        return noise >> 62 ? key_from_number(type, centred) : key_at_edge(type, noise);
    case PALETTE_NEAR:
        return (key_at_edge(type, brush->palette_seed) + (uint64_t)centred) & type->mask;
    default: return noise & mix(noise) & mix(~noise) & type->mask;
    }
}

static inline uint64_t final_key(const Brush *brush, uint64_t level) {
    uint64_t key = key_of_level(brush, level);
    return brush->recipe->odd ? key : key_made_usual(brush->type, key);
}

enum { FEW_LEVELS = 1024 };

typedef struct Canvas {
    const Brush *brush;
    const uint64_t *keys; /* of each level, or NULL */
    uint8_t *storage;
} Canvas;

static int64_t paint_stretch(void *job, int64_t begin, int64_t end) {
    const Canvas *canvas = job;
    /* Copies, which no store to the storage can change, so that their tests leave the loop. */
    const Dtype type = *canvas->brush->type;
    const Recipe recipe = *canvas->brush->recipe;
    Brush brush = *canvas->brush;
    brush.type = &type;
    brush.recipe = &recipe;
    const uint64_t *keys = canvas->keys;
    uint8_t *restrict storage = canvas->storage;
    for (int64_t i = begin; i < end;) {
        uint64_t level = level_at(&brush, (uint64_t)i);
        uint64_t key = keys ? keys[level] : final_key(&brush, level);
        for (int64_t stop = min_of(i + level_lasts(&brush, (uint64_t)i), end); i < stop; i++)
            key_store(storage, type.size, i, key);
    }
    return NOTHING_FOUND;
}

static void paint(const Case *c, uint8_t *storage, int64_t count) {
    const Recipe *recipe = &c->recipe;
    uint64_t levels = (uint64_t)(recipe->distinct ? recipe->distinct : count);
    const Brush brush = {case_type(c),
                         recipe,
                         (uint64_t)count,
                         levels,
                         ((uint64_t)count + levels - 1) / levels,
                         mix(recipe->seed),
                         mix(~recipe->seed)};
    /* Where many elements share few levels, each level's key is worked out once. */
    uint64_t keys[FEW_LEVELS];
    bool few = levels <= FEW_LEVELS && levels < (uint64_t)count;
    for (uint64_t level = 0; few && level < levels; level++)
        keys[level] = final_key(&brush, level);
    parallel_least(paint_stretch, &(Canvas){&brush, few ? keys : NULL, storage}, count);
    for (int i = 0; i < recipe->override_count; i++) {
        const Override *override = &recipe->overrides[i];
        key_store(storage, brush.type->size, (override->at % count + count) % count, override->key);
    }
}

void keys_fill(const Case *c, uint8_t *storage) {
    int64_t count = case_storage_count(c);
    if (c->storage)
        memcpy(storage, c->storage, (size_t)(count * case_type(c)->size));
    else if (count > 0)
        paint(c, storage, count);
}

uint8_t *keys_make(const Case *c) {
    uint8_t *storage = allocate((size_t)case_storage_count(c), (size_t)case_type(c)->size);
    keys_fill(c, storage);
    return storage;
}

bool keys_may_be_odd(const Case *c) {
    const Dtype *type = case_type(c);
    if (type->family != FAMILY_FLOAT && type->family != FAMILY_BOOL)
        return false;
    bool odd = c->storage || c->recipe.odd;
    for (int i = 0; i < c->recipe.override_count; i++)
        odd |= key_is_odd(type, c->recipe.overrides[i].key);
    return odd;
}

bool keys_need_bits(const Case *c) {
    const Dtype *type = case_type(c);
    int64_t count = case_storage_count(c);
    if (type->family != FAMILY_FLOAT || count > 1 << 24)
        return type->family == FAMILY_FLOAT || (type->family == FAMILY_BOOL && keys_may_be_odd(c));
    uint8_t *storage = keys_make(c);
    bool needed = false;
    for (int64_t i = 0; i < count && !needed; i++) {
        uint64_t key = key_load(storage, type->size, i), magnitude = key & ~type->sign;
        needed = key_is_nan(type, key) ? key != key_quiet_nan(type)
                                       : magnitude && !(magnitude >> type->fraction_bits);
    }
    free(storage);
    return needed;
}

int64_t keys_period(const uint8_t *array, int size, int64_t count, int64_t most) {
    for (int64_t period = 1; period <= most && period < count; period++)
        if (!memcmp(array, array + period * size, (size_t)((count - period) * size)))
            return period;
    return count;
}

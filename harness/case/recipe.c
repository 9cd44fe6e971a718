#include "harness/case/recipe.h"

#include "harness/base/parallel.h"
#include "harness/case/keys.h"

/* A recipe worked out for one storage. */
typedef struct Keymaker {
    const Dtype *type;
    const Recipe *recipe;
    uint64_t count;
    uint64_t levels;
    uint64_t run; /* elements in a row that share a level, in the ordered patterns */
    uint64_t pattern_seed;
    uint64_t palette_seed;
    uint64_t centre; /* the key that PALETTE_NEAR or PALETTE_CLUSTER stays near */
} Keymaker;

static uint64_t random_level(const Keymaker *maker, uint64_t i) {
    __extension__ typedef unsigned __int128 Wide;
    return (uint64_t)((Wide)mix(maker->pattern_seed + i) * maker->levels >> 64);
}

/* Keys are made a block at a time, so that each loop tests the recipe once and not at each key. */
enum { BLOCK = 256, FEW_LEVELS = 1024 };

/* (from + step * i) / divisor for each i, without a division for each. */
static void divide_steps(uint64_t from, int step, uint64_t divisor, uint64_t *out, int count) {
    uint64_t quotient = from / divisor;
    int64_t rest = (int64_t)(from % divisor);
    for (int i = 0; i < count; i++) {
        out[i] = quotient;
        for (rest += step; rest >= (int64_t)divisor; rest -= (int64_t)divisor)
            quotient++;
        for (; rest < 0; rest += (int64_t)divisor)
            quotient--;
    }
}

/* No vector has a product of 128 bits, so a factor of 32 takes the other in halves. */
VECTORISED static void random_levels(const Keymaker *maker, uint64_t first,
                                     uint64_t *restrict levels, int count) {
    uint64_t seed = maker->pattern_seed + first, factor = maker->levels;
    for (int i = 0; factor <= UINT32_MAX && i < count; i++) {
        uint64_t noise = mix(seed + (uint64_t)i);
        levels[i] = ((noise >> 32) * factor + ((noise & UINT32_MAX) * factor >> 32)) >> 32;
    }
    for (int i = 0; factor > UINT32_MAX && i < count; i++)
        levels[i] = random_level(maker, first + (uint64_t)i);
}

static void find_levels(const Keymaker *maker, uint64_t first, uint64_t *restrict levels,
                        int count) {
    uint64_t from_end = maker->count - 1 - first;
    switch (maker->recipe->pattern) {
    case PATTERN_RANDOM: random_levels(maker, first, levels, count); break;
    case PATTERN_ASCENDING: divide_steps(first, 1, maker->run, levels, count); break;
    case PATTERN_DESCENDING: divide_steps(from_end, -1, maker->run, levels, count); break;
    case PATTERN_SAWTOOTH:
        for (uint64_t i = 0, level = first % maker->levels; i < (uint64_t)count; i++) {
            levels[i] = level;
            level = level + 1 < maker->levels ? level + 1 : 0;
        }
        break;
    case PATTERN_ORGAN_PIPE: {
        int rising = (int)min_of(max_of((int64_t)(maker->count / 2) - (int64_t)first, 0), count);
        divide_steps(first * 2, 2, maker->run, levels, rising);
        divide_steps((from_end - (uint64_t)rising) * 2, -2, maker->run, levels + rising,
                     count - rising);
        break;
    }
    default:
        divide_steps(first, 1, maker->run, levels, count);
        for (uint64_t i = 0; i < (uint64_t)count; i++)
            if (!(mix(maker->pattern_seed + first + i) & 15))
                levels[i] = random_level(maker, first + i);
    }
}

/* Close to normal, as a sum of four uniform numbers. Its deviation is 1, 2, 4 or 8, by the seed. */
static uint64_t normal_key(const Keymaker *maker, uint64_t noise) {
    const Dtype *type = maker->type;
    uint64_t more = mix(noise);
    int64_t sum =
        (int64_t)(int32_t)noise + (int32_t)(noise >> 32) + (int32_t)more + (int32_t)(more >> 32);
    double value = (double)sum / (double)(INT64_C(2479700525) >> (maker->palette_seed & 3));
    if (type->family != FAMILY_FLOAT)
        return key_from_number(type, (int64_t)(value * 4));
    if (type->size != sizeof(float))
        return float_from_double(type, value);
    float single = (float)value;
    return key_load((const uint8_t *)&single, sizeof single, 0);
}

/* Keys that differ only in their low bits, among none, a sixteenth or a half of normal ones. */
static uint64_t cluster_key(const Keymaker *maker, uint64_t noise) {
    static const uint64_t sixteenths[4] = {0, 0, 1, 8};
    const Dtype *type = maker->type;
    uint64_t seed = maker->palette_seed;
    if (noise >> 60 < sixteenths[seed >> 2 & 3])
        return normal_key(maker, mix(~noise));
    int room = type->family == FAMILY_FLOAT ? type->fraction_bits - 3 : type->size * 4;
    uint64_t low = (UINT64_C(2) << (seed >> 8) % (uint64_t)max_of(room, 1)) - 1;
    return (maker->centre & ~low) | (noise & low);
}

static inline uint64_t key_of_level(const Keymaker *maker, int palette, uint64_t level) {
    const Dtype *type = maker->type;
    int64_t centred = (int64_t)level - (int64_t)(maker->levels / 2);
    uint64_t noise = mix(maker->palette_seed + level);
    switch (palette) {
    case PALETTE_COUNTS: return key_from_number(type, (int64_t)level);
    case PALETTE_NUMBERS: return key_from_number(type, centred);
    case PALETTE_BITS: return noise & type->mask;
    case PALETTE_EDGES: return key_at_edge(type, noise);
    case PALETTE_MIXED:
        return noise >> 62 ? key_from_number(type, centred) : key_at_edge(type, noise);
    case PALETTE_NEAR: return (maker->centre + (uint64_t)centred) & type->mask;
    case PALETTE_NORMAL: return normal_key(maker, noise);
    case PALETTE_CLUSTER: return cluster_key(maker, noise);
    default: return noise & mix(noise) & mix(~noise) & type->mask;
    }
}

static inline void to_keys_of(const Keymaker *maker, int palette, uint64_t *restrict block,
                              int count) {
    for (int i = 0; i < count; i++)
        block[i] = key_of_level(maker, palette, block[i]);
}

/* Turns levels into keys. */
VECTORISED static void to_keys(const Keymaker *maker, uint64_t *restrict block, int count) {
    switch (maker->recipe->palette) {
    case PALETTE_COUNTS: to_keys_of(maker, PALETTE_COUNTS, block, count); break;
    case PALETTE_NUMBERS: to_keys_of(maker, PALETTE_NUMBERS, block, count); break;
    case PALETTE_BITS: to_keys_of(maker, PALETTE_BITS, block, count); break;
    case PALETTE_NEAR: to_keys_of(maker, PALETTE_NEAR, block, count); break;
    default: to_keys_of(maker, (int)maker->recipe->palette, block, count); break;
    }
    for (int i = 0; (has_floats(maker->type) || maker->type->family == FAMILY_BOOL) &&
                    !maker->recipe->odd && i < count;
         i++)
        block[i] = key_made_usual(maker->type, block[i]);
}

static inline void store_sized(uint8_t *restrict to, int size, const uint64_t *keys, int count) {
    for (int i = 0; i < count; i++)
        key_store(to, size, i, keys[i]);
}

VECTORISED static void store(uint8_t *to, int size, const uint64_t *keys, int count) {
    switch (size) {
    case 1: store_sized(to, 1, keys, count); break;
    case 2: store_sized(to, 2, keys, count); break;
    case 4: store_sized(to, 4, keys, count); break;
    default: store_sized(to, 8, keys, count); break;
    }
}

typedef struct Fill {
    const Keymaker *maker;
    const uint64_t *keys; /* of each level, or NULL */
    uint8_t *storage;
} Fill;

static int64_t fill_stretch(void *job, int64_t begin, int64_t end) {
    const Fill *fill = job;
    int size = fill->maker->type->size;
    uint64_t block[BLOCK];
    for (int64_t first = begin; first < end; first += BLOCK) {
        int count = (int)min_of(end - first, BLOCK);
        find_levels(fill->maker, (uint64_t)first, block, count);
        for (int i = 0; fill->keys && i < count; i++)
            block[i] = fill->keys[block[i]];
        if (!fill->keys)
            to_keys(fill->maker, block, count);
        store(fill->storage + first * size, size, block, count);
    }
    return NOTHING_FOUND;
}

static void fill_runs(const Case *c, uint8_t *storage, int64_t count) {
    const Recipe *recipe = &c->recipe;
    int64_t period = recipe->run_period ? recipe->run_period : count;
    for (int64_t first = (recipe->overrides[0].at % count + count) % count; first < count;
         first += period)
        for (int64_t i = first; i < min_of(first + min_of(recipe->run_length, period), count); i++)
            key_store(storage, case_type(c)->size, i, recipe->overrides[0].key);
}

static void fill_pattern(const Recipe *recipe, const Dtype *type, uint8_t *storage, int64_t count) {
    uint64_t levels = (uint64_t)(recipe->distinct ? recipe->distinct : count);
    Keymaker maker = {type,
                      recipe,
                      (uint64_t)count,
                      levels,
                      ((uint64_t)count + levels - 1) / levels,
                      mix(recipe->seed),
                      mix(~recipe->seed),
                      key_at_edge(type, mix(~recipe->seed))};
    if (recipe->palette == PALETTE_CLUSTER)
        maker.centre = normal_key(&maker, mix(maker.palette_seed));
    /* Where many elements share few levels, each level's key is worked out once. */
    uint64_t keys[FEW_LEVELS];
    bool few = levels <= FEW_LEVELS && levels < (uint64_t)count;
    for (uint64_t level = 0; few && level < levels; level++)
        keys[level] = level;
    if (few)
        to_keys(&maker, keys, (int)levels);
    parallel_least(fill_stretch, &(Fill){&maker, few ? keys : NULL, storage}, count);
}

void recipe_fill(const Case *c, uint8_t *storage, int64_t count) {
    const Recipe *recipe = &c->recipe;
    const Dtype *type = case_type(c);
    if (type->family == FAMILY_COMPLEX)
        fill_pattern(recipe, COMPLEX_PART, storage, count * 2);
    else
        fill_pattern(recipe, type, storage, count);
    if (recipe->override_count && recipe->run_length)
        fill_runs(c, storage, count);
    for (int i = 0; i < recipe->override_count; i++) {
        const Override *override = &recipe->overrides[i];
        key_store(storage, type->size, (override->at % count + count) % count, override->key);
    }
}

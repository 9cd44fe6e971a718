#include "harness/case/recipe.h"

#include "harness/base/parallel.h"
#include "harness/case/keys.h"

/* A recipe worked out for one storage. */
typedef struct Brush {
    const Dtype *type;
    const Recipe *recipe;
    uint64_t count;
    uint64_t levels;
    uint64_t run; /* elements in a row that share a level, in the ordered patterns */
    uint64_t pattern_seed;
    uint64_t palette_seed;
    uint64_t edge; /* the key that PALETTE_NEAR stays near */
} Brush;

static uint64_t random_level(const Brush *brush, uint64_t i) {
    __extension__ typedef unsigned __int128 Wide;
    return (uint64_t)((Wide)mix(brush->pattern_seed + i) * brush->levels >> 64);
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

static void find_levels(const Brush *brush, uint64_t first, uint64_t *restrict levels, int count) {
    uint64_t from_end = brush->count - 1 - first;
    switch (brush->recipe->pattern) {
    case PATTERN_RANDOM:
        for (int i = 0; i < count; i++)
            levels[i] = random_level(brush, first + (uint64_t)i);
        break;
    case PATTERN_ASCENDING: divide_steps(first, 1, brush->run, levels, count); break;
    case PATTERN_DESCENDING: divide_steps(from_end, -1, brush->run, levels, count); break;
    case PATTERN_SAWTOOTH:
        for (uint64_t i = 0, level = first % brush->levels; i < (uint64_t)count; i++) {
            levels[i] = level;
            level = level + 1 < brush->levels ? level + 1 : 0;
        }
        break;
    case PATTERN_ORGAN_PIPE: {
        int rising = (int)min_of(max_of((int64_t)(brush->count / 2) - (int64_t)first, 0), count);
        divide_steps(first * 2, 2, brush->run, levels, rising);
        divide_steps((from_end - (uint64_t)rising) * 2, -2, brush->run, levels + rising,
                     count - rising);
        break;
    }
    default:
        divide_steps(first, 1, brush->run, levels, count);
        for (uint64_t i = 0; i < (uint64_t)count; i++)
            if (!(mix(brush->pattern_seed + first + i) & 15))
                levels[i] = random_level(brush, first + i);
    }
}

static inline uint64_t key_of_level(const Brush *brush, int palette, uint64_t level) {
    const Dtype *type = brush->type;
    int64_t centred = (int64_t)level - (int64_t)(brush->levels / 2);
    uint64_t noise = mix(brush->palette_seed + level);
    switch (palette) {
    case PALETTE_COUNTS: return key_from_number(type, (int64_t)level);
    case PALETTE_NUMBERS: return key_from_number(type, centred);
    case PALETTE_BITS: return noise & type->mask;
    case PALETTE_EDGES: return key_at_edge(type, noise);
    case PALETTE_MIXED:
        return noise >> 62 ? key_from_number(type, centred) : key_at_edge(type, noise);
    case PALETTE_NEAR: return (brush->edge + (uint64_t)centred) & type->mask;
    default: return noise & mix(noise) & mix(~noise) & type->mask;
    }
}

static inline void colour_with(const Brush *brush, int palette, uint64_t *restrict block,
                               int count) {
    for (int i = 0; i < count; i++)
        block[i] = key_of_level(brush, palette, block[i]);
}

/* Turns levels into keys. */
static void colour(const Brush *brush, uint64_t *restrict block, int count) {
    switch (brush->recipe->palette) {
    case PALETTE_COUNTS: colour_with(brush, PALETTE_COUNTS, block, count); break;
    case PALETTE_NUMBERS: colour_with(brush, PALETTE_NUMBERS, block, count); break;
    case PALETTE_BITS: colour_with(brush, PALETTE_BITS, block, count); break;
    case PALETTE_NEAR: colour_with(brush, PALETTE_NEAR, block, count); break;
    default: colour_with(brush, (int)brush->recipe->palette, block, count); break;
    }
    for (int i = 0; !brush->recipe->odd && i < count; i++)
        block[i] = key_made_usual(brush->type, block[i]);
}

static inline void store_sized(uint8_t *restrict to, int size, const uint64_t *keys, int count) {
    for (int i = 0; i < count; i++)
        key_store(to, size, i, keys[i]);
}

static void store(uint8_t *to, int size, const uint64_t *keys, int count) {
    switch (size) {
    case 1: store_sized(to, 1, keys, count); break;
    case 2: store_sized(to, 2, keys, count); break;
    case 4: store_sized(to, 4, keys, count); break;
    default: store_sized(to, 8, keys, count); break;
    }
}

typedef struct Canvas {
    const Brush *brush;
    const uint64_t *keys; /* of each level, or NULL */
    uint8_t *storage;
} Canvas;

static int64_t fill_stretch(void *job, int64_t begin, int64_t end) {
    const Canvas *canvas = job;
    int size = canvas->brush->type->size;
    uint64_t block[BLOCK];
    for (int64_t first = begin; first < end; first += BLOCK) {
        int count = (int)min_of(end - first, BLOCK);
        find_levels(canvas->brush, (uint64_t)first, block, count);
        for (int i = 0; canvas->keys && i < count; i++)
            block[i] = canvas->keys[block[i]];
        if (!canvas->keys)
            colour(canvas->brush, block, count);
        store(canvas->storage + first * size, size, block, count);
    }
    return NOTHING_FOUND;
}

void recipe_fill(const Case *c, uint8_t *storage, int64_t count) {
    const Recipe *recipe = &c->recipe;
    uint64_t levels = (uint64_t)(recipe->distinct ? recipe->distinct : count);
    const Brush brush = {case_type(c),
                         recipe,
                         (uint64_t)count,
                         levels,
                         ((uint64_t)count + levels - 1) / levels,
                         mix(recipe->seed),
                         mix(~recipe->seed),
                         key_at_edge(case_type(c), mix(~recipe->seed))};
    /* Where many elements share few levels, each level's key is worked out once. */
    uint64_t keys[FEW_LEVELS];
    bool few = levels <= FEW_LEVELS && levels < (uint64_t)count;
    for (uint64_t level = 0; few && level < levels; level++)
        keys[level] = level;
    if (few)
        colour(&brush, keys, (int)levels);
    parallel_least(fill_stretch, &(Canvas){&brush, few ? keys : NULL, storage}, count);
    for (int i = 0; i < recipe->override_count; i++) {
        const Override *override = &recipe->overrides[i];
        key_store(storage, brush.type->size, (override->at % count + count) % count, override->key);
    }
}

/* The keys of a reproducer, as a few lines that follow the recipe as harness/case/recipe.c does. */
#include "harness/repro/repro.h"

#include "harness/case/keys.h"

#include <inttypes.h>

/* The most keys that are listed, and the most in a palette. A huge case's may have far more. */
enum { FEW = 48, MOST_LEVELS = 4096 };

static int64_t levels_of(const Case *c) {
    return c->recipe.distinct ? c->recipe.distinct : case_storage_count(c);
}

static bool counts_up(const Case *c) {
    return c->recipe.palette == PALETTE_COUNTS || c->recipe.palette == PALETTE_NUMBERS;
}

/* Whether the key of a level is an expression, and needs no palette. */
static bool key_is_computed(const Case *c, Language language) {
    const Dtype *type = case_type(c);
    int palette = c->recipe.palette;
    bool python = language == LANGUAGE_PYTHON, real = type->family == FAMILY_FLOAT;
    if (levels_of(c) <= FEW / 4 || type->family == FAMILY_COMPLEX || type->finite)
        return false;
    if (counts_up(c) && real)
        return levels_of(c) <= INT64_C(2) << type->fraction_bits &&
               (python ? !keys_need_bits(c) : type->size >= 4);
    return counts_up(c) ||
           ((palette == PALETTE_BITS || palette == PALETTE_SPARSE || palette == PALETTE_NEAR) &&
            (!python || !real || keys_need_bits(c)));
}

/* A short period, or one key in a row, is plainer as a list. */
bool formula_serves(const Case *c, Language language) {
    const Recipe *recipe = &c->recipe;
    int64_t count = case_storage_count(c), levels = levels_of(c);
    if (c->storage || count <= FEW)
        return false;
    bool repeats = levels == 1 ||
                   (recipe->pattern == PATTERN_SAWTOOTH && levels <= 16 && !recipe->override_count);
    return count > HUGE_SIZE / 2 ||
           (!repeats && case_type(c)->family != FAMILY_COMPLEX &&
            (key_is_computed(c, language) || (levels <= MOST_LEVELS && levels * 2 < count)));
}

uint8_t *formula_palette(const Case *c, Language language, int64_t *count) {
    *count = key_is_computed(c, language) ? 0 : min_of(levels_of(c), MOST_LEVELS);
    Case palette = {
        .dtype = c->dtype, .rank = 1, .shape = {*count}, .strides = {1}, .recipe = c->recipe};
    palette.recipe.pattern = PATTERN_ASCENDING;
    palette.recipe.distinct = *count;
    palette.recipe.override_count = 0;
    return keys_make(&palette);
}

bool formula_mixes(const Case *c, Language language) {
    const Recipe *recipe = &c->recipe;
    return formula_serves(c, language) &&
           (recipe->pattern == PATTERN_RANDOM || recipe->pattern == PATTERN_NEARLY_SORTED ||
            (key_is_computed(c, language) && !counts_up(c) && recipe->palette != PALETTE_NEAR));
}

/* Of element `i`. */
static Path level_of(const Case *c, int64_t levels, bool python) {
    int64_t last = case_storage_count(c) - 1;
    Path noise = path_of("mix(0x%" PRIx64 " + i)", mix(c->recipe.seed));
    Path random = path_of("%s%s * %" PRId64 " >> 64", python ? "" : "(unsigned __int128)",
                          noise.text, levels);
    Path by_run = last < levels ? (Path){""}
                                : path_of(" %s %" PRId64, python ? "//" : "/", last / levels + 1);
    switch (c->recipe.pattern) {
    case PATTERN_RANDOM: return random;
    case PATTERN_ASCENDING: return path_of("i%s", by_run.text);
    case PATTERN_DESCENDING: return path_of("(%" PRId64 " - i)%s", last, by_run.text);
    case PATTERN_SAWTOOTH: return path_of("i %% %" PRId64, levels);
    case PATTERN_ORGAN_PIPE:
        return python ? path_of("min(i, %" PRId64 " - i) * 2%s", last, by_run.text)
                      : path_of("(i * 2 < %" PRId64 " ? i : %" PRId64 " - i) * 2%s", last, last,
                                by_run.text);
    default:
        return python ? path_of("i%s if %s & 15 else %s", by_run.text, noise.text, random.text)
                      : path_of("%s & 15 ? i%s : %s", noise.text, by_run.text, random.text);
    }
}

/* Of `level`, before it is cut to the dtype's bits. */
static Path key_of(const Case *c, bool python) {
    uint64_t seed = mix(~c->recipe.seed), half = (uint64_t)levels_of(c) / 2;
    Path noise = path_of("mix(0x%" PRIx64 " + level)", seed);
    switch (c->recipe.palette) {
    case PALETTE_COUNTS: return (Path){"level"};
    case PALETTE_NUMBERS: return path_of("%slevel - %" PRIu64, python ? "" : "(int64_t)", half);
    case PALETTE_NEAR:
        return path_of("0x%" PRIx64 " + level",
                       (key_at_edge(case_type(c), seed) - half) & case_type(c)->mask);
    case PALETTE_BITS: return noise;
    default: return path_of("%s & mix(%s) & mix(~%s)", noise.text, noise.text, noise.text);
    }
}

static bool drops_nans(const Case *c) {
    return case_type(c)->family == FAMILY_FLOAT && !c->recipe.odd && !counts_up(c);
}

static uint64_t key_mask(const Case *c) {
    bool plain_bool = case_type(c)->family == FAMILY_BOOL && (!c->recipe.odd || counts_up(c));
    return plain_bool ? 1 : case_type(c)->mask;
}

static void write_c(FILE *out, const Case *c, const char *level) {
    const Dtype *type = case_type(c);
    int64_t count = case_storage_count(c);
    fprintf(out,
            "Bits *input = (Bits *)malloc(%" PRId64 " * sizeof(Bits));\n"
            "for (uint64_t i = 0; i < %" PRId64 "; i++) {\n    uint64_t level = %s;\n",
            count, count, level);
    if (!key_is_computed(c, LANGUAGE_C)) {
        fputs("    input[i] = palette[level];\n}\n", out);
        return;
    }
    if (counts_up(c) && type->family == FAMILY_FLOAT)
        fprintf(out, "    %s key = %s;\n    memcpy(&input[i], &key, sizeof key);\n",
                type->cuda_type, key_of(c, false).text);
    else
        fprintf(out, "    input[i] = (Bits)(%s)%s;\n", key_of(c, false).text,
                key_mask(c) == 1 ? " & 1" : "");
    if (drops_nans(c))
        fprintf(out,
                "    if ((input[i] & 0x%" PRIx64 ") > 0x%" PRIx64 ") input[i] &= 0x%" PRIx64
                "; // no NaN\n",
                type->sign - 1, type->infinity, type->sign | type->infinity);
    fputs("}\n", out);
}

static void write_python(FILE *out, const Case *c, const char *level, const char *name) {
    const Dtype *type = case_type(c);
    Path key = key_of(c, true);
    if (!key_is_computed(c, LANGUAGE_PYTHON))
        key = (Path){"palette[level]"};
    else if (counts_up(c) && type->family == FAMILY_FLOAT)
        key = path_of("float(%s)", key.text);
    else if (type->family == FAMILY_SIGNED)
        key = path_of("((%s) + 0x%" PRIx64 " & 0x%" PRIx64 ") - 0x%" PRIx64, key.text, type->sign,
                      type->mask, type->sign);
    else
        key = path_of("%s((%s) & 0x%" PRIx64 ")",
                      type->family == FAMILY_BOOL && !keys_need_bits(c) ? "bool" : "", key.text,
                      key_mask(c));
    fprintf(out, "levels = (%s for i in range(%" PRId64 "))\n%s = [%s for level in levels]\n",
            level, case_storage_count(c), name, key.text);
    if (key_is_computed(c, LANGUAGE_PYTHON) && drops_nans(c))
        fprintf(out,
                "bits = [key & 0x%" PRIx64 " if key & 0x%" PRIx64 " > 0x%" PRIx64
                " else key for key in bits]  # no NaN\n",
                type->sign | type->infinity, type->sign - 1, type->infinity);
}

static Path key_words_in(const Case *c, uint64_t key, bool python) {
    return python ? path_of("%s", python_key(case_type(c), key, keys_need_bits(c)).text)
                  : path_of("(Bits)0x%" PRIx64, key);
}

static void write_overrides(FILE *out, const Case *c, bool python, const char *name) {
    const Recipe *recipe = &c->recipe;
    int64_t count = case_storage_count(c);
    for (int i = 0; i < recipe->override_count; i++) {
        int64_t at = (recipe->overrides[i].at % count + count) % count;
        Path key = key_words_in(c, recipe->overrides[i].key, python);
        if (i == 0 && recipe->run_length)
            fprintf(out,
                    python ? "for i in range(%" PRId64 "):\n    if i %% %" PRId64 " < %" PRId64
                             ":\n        %s[%" PRId64 " + i] = %s\n"
                           : "for (int64_t i = 0; i < %" PRId64 "; i++) if (i %% %" PRId64
                             " < %" PRId64 ") %s[%" PRId64 " + i] = %s;\n",
                    count - at, recipe->run_period ? recipe->run_period : count, recipe->run_length,
                    name, at, key.text);
        else
            fprintf(out, "%s[%" PRId64 "] = %s%s%s", name, at, key.text,
                    python && i + 1 == recipe->override_count ? "" : ";",
                    i + 1 == recipe->override_count ? "\n" : " ");
    }
}

void formula_write(FILE *out, const Case *c, Language language) {
    bool python = language == LANGUAGE_PYTHON;
    const char *name = !python ? "input" : keys_need_bits(c) ? "bits" : "keys";
    int64_t levels = levels_of(c);
    if (!key_is_computed(c, language) &&
        (levels > MOST_LEVELS || case_type(c)->family == FAMILY_COMPLEX)) {
        fprintf(out, "%s Only like the case's keys, which have %" PRId64 " levels.\n",
                python ? "#" : "//", levels);
        levels = min_of(levels, MOST_LEVELS);
    }
    if (python)
        write_python(out, c, level_of(c, levels, true).text, name);
    else
        write_c(out, c, level_of(c, levels, false).text);
    write_overrides(out, c, python, name);
}

/* The keys in a reproducer that are too many to list: those of a huge case, and thousands of random
 * ones. It follows the recipe as harness/case/keys.c does. */
#include "harness/repro/repro.h"

#include "harness/case/keys.h"

#include <inttypes.h>

enum { MOST_LEVELS = 4096 };

static int64_t levels_of(const Case *c) {
    return c->recipe.distinct ? c->recipe.distinct : case_storage_count(c);
}

static bool has_formula(const Case *c) {
    int palette = c->recipe.palette;
    return levels_of(c) > MOST_LEVELS && case_type(c)->family != FAMILY_COMPLEX &&
           (palette == PALETTE_BITS ||
            (palette <= PALETTE_NUMBERS && case_type(c)->family != FAMILY_FLOAT));
}

bool c_follows_recipe(const Case *c) {
    int64_t count = case_storage_count(c);
    return !c->storage && (count > HUGE_SIZE / 2 || (count > MOST_LEVELS && has_formula(c) &&
                                                     c->recipe.pattern == PATTERN_RANDOM));
}

uint8_t *c_palette(const Case *c, int64_t *count) {
    *count = has_formula(c) ? 0 : min_of(levels_of(c), MOST_LEVELS);
    Case palette = {
        .dtype = c->dtype, .rank = 1, .shape = {*count}, .strides = {1}, .recipe = c->recipe};
    palette.recipe.pattern = PATTERN_ASCENDING;
    palette.recipe.distinct = *count;
    palette.recipe.override_count = 0;
    return keys_make(&palette);
}

bool c_recipe_mixes(const Case *c) {
    const Recipe *recipe = &c->recipe;
    return c_follows_recipe(c) &&
           (recipe->pattern == PATTERN_RANDOM || recipe->pattern == PATTERN_NEARLY_SORTED ||
            (recipe->palette == PALETTE_BITS && has_formula(c)));
}

static void write_level(FILE *out, const Case *c, int64_t count, int64_t levels) {
    static const char *const forms[PATTERN_COUNT] = {
        [PATTERN_RANDOM] = "(unsigned __int128)noise * levels >> 64",
        [PATTERN_ASCENDING] = "i / run",
        [PATTERN_DESCENDING] = "(last - i) / run",
        [PATTERN_SAWTOOTH] = "i % levels",
        [PATTERN_ORGAN_PIPE] = "(i < last - i ? i : last - i) * 2 / run",
        [PATTERN_NEARLY_SORTED] = "noise & 15 ? i / run : (unsigned __int128)noise * levels >> 64"};
    const char *form = forms[c->recipe.pattern];
    fprintf(out, "for (uint64_t i = 0, last = %" PRId64 "; i <= last; i++) {\n    const uint64_t ",
            count - 1);
    if (strstr(form, "noise"))
        fprintf(out, "noise = mix(0x%" PRIx64 "u + i), ", mix(c->recipe.seed));
    if (strstr(form, "levels"))
        fprintf(out, "levels = %" PRId64 ", ", levels);
    if (strstr(form, "run"))
        fprintf(out, "run = %" PRId64 ", ", (count + levels - 1) / levels);
    fprintf(out, "level = %s;\n", form);
}

static void write_formula(FILE *out, const Case *c) {
    const Dtype *type = case_type(c);
    if (c->recipe.palette == PALETTE_BITS)
        fprintf(out, "    input[i] = (Bits)mix(0x%" PRIx64 "u + level);\n", mix(~c->recipe.seed));
    else
        fprintf(out, "    input[i] = (Bits)(level - %" PRId64 ");\n",
                c->recipe.palette == PALETTE_NUMBERS ? levels_of(c) / 2 : 0);
    if (type->family == FAMILY_BOOL && !(c->recipe.odd && c->recipe.palette == PALETTE_BITS))
        fputs("    input[i] &= 1;\n", out);
    if (type->family == FAMILY_FLOAT && !c->recipe.odd)
        fprintf(out,
                "    if ((input[i] & 0x%" PRIx64 ") > 0x%" PRIx64 ") input[i] &= 0x%" PRIx64
                "; // no NaN\n",
                type->sign - 1, type->infinity, type->sign | type->infinity);
}

void c_write_recipe(FILE *out, const Case *c) {
    int64_t count = case_storage_count(c), levels = levels_of(c);
    if (!has_formula(c) && (levels > MOST_LEVELS || case_type(c)->family == FAMILY_COMPLEX)) {
        fprintf(out, "// Only like the case's keys, which have %" PRId64 " levels.\n", levels);
        levels = min_of(levels, MOST_LEVELS);
    }
    fprintf(out, "Bits *input = (Bits *)allocate(%" PRId64 " * sizeof(Bits), 0);\n", count);
    write_level(out, c, count, levels);
    if (has_formula(c))
        write_formula(out, c);
    else
        fputs("    input[i] = palette[level];\n", out);
    fputs("}\n", out);
    const Recipe *recipe = &c->recipe;
    if (recipe->override_count && recipe->run_length)
        fprintf(out,
                "for (int64_t i = 0, at = %" PRId64 "; at < %" PRId64
                "; i++, at++) if (i %% %" PRId64 " < %" PRId64 ") input[at] = (Bits)0x%" PRIx64
                ";\n",
                (recipe->overrides[0].at % count + count) % count, count,
                recipe->run_period ? recipe->run_period : count, recipe->run_length,
                recipe->overrides[0].key);
    for (int i = 0; i < c->recipe.override_count; i++) {
        const Override *override = &c->recipe.overrides[i];
        fprintf(out, "input[%" PRId64 "] = (Bits)0x%" PRIx64 ";\n",
                (override->at % count + count) % count, override->key);
    }
}

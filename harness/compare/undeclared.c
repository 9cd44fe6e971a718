#include "harness/compare/undeclared.h"

#include "harness/case/fields.h"
#include "harness/case/keys.h"

#include <inttypes.h>

/* Below these are the bits of enum sortfuzz_feature. */
enum {
    LACKS_DTYPE = 32,
    LACKS_OP,
    LACKS_VALUE_SIZE,
    LACKS_RANK,
    LACKS_COUNT,
    LACKS_NEEDS,
    LACKS_SIZES,
    LACKS_ARRAYS = LACKS_SIZES + SIZES_COUNT,
    LACKS_END
};

static const char *const FEATURES[] = {"descending order",
                                       "stable sorts",
                                       "scalars",
                                       "rank 2 and up",
                                       "an axis other than the last",
                                       "an axis out of range",
                                       "strided keys",
                                       "negative strides",
                                       "a strided out=",
                                       "sorting in place",
                                       "double buffers",
                                       "bit ranges",
                                       "segments",
                                       "comparators",
                                       "several threads",
                                       "NaN",
                                       "bool bytes above 1",
                                       "row lengths",
                                       "row starts",
                                       "rows shorter than k"};

uint64_t undeclared_of(const Profile *profile, const Case *c) {
    uint32_t odd = case_type(c)->family == FAMILY_BOOL ? SORTFUZZ_ODD_BOOLS : SORTFUZZ_NAN;
    uint32_t features = case_features(c) | (keys_may_be_odd(c) ? odd : 0);
    bool odd_values = op_moves_values(c->op) && !(profile->value_sizes & c->value_size);
    return (features & ~profile_features(profile, c->op)) |
           (uint64_t)profile_refused_sizes(profile, c) << LACKS_SIZES |
           (uint64_t)!profile_takes_arrays(profile, c) << LACKS_ARRAYS |
           (uint64_t) !(profile->dtypes & BIT(c->dtype)) << LACKS_DTYPE |
           (uint64_t) !(profile->ops & BIT(c->op)) << LACKS_OP |
           (uint64_t)odd_values << LACKS_VALUE_SIZE |
           (uint64_t)(c->rank > profile->max_rank) << LACKS_RANK |
           (uint64_t)(case_count(c) > profile->max_count) << LACKS_COUNT |
           (uint64_t)((profile_needs(profile, c->op) & ~features) != 0) << LACKS_NEEDS;
}

static const char *feature_name(int bit) {
    return bit < (int)COUNT_OF(FEATURES)      ? FEATURES[bit]
           : BIT(bit) == SORTFUZZ_BAD_K       ? "a k past the end"
           : BIT(bit) == FEATURE_COMPILE      ? "compiled calls"
           : BIT(bit) == FEATURE_VMAP         ? "vmap"
           : BIT(bit) == FEATURE_SEVERAL_KEYS ? "sorts by several keys"
                                              : "the library's other form of the call";
}

static void write_names(FILE *out, const char *opening, uint32_t bits, const char *(*name)(int)) {
    for (int bit = 0; bit < 32; bit++)
        if (bits & BIT(bit)) {
            fprintf(out, "%s%s", opening, name(bit));
            opening = ", ";
        }
}

static uint32_t needs_of_any(const Profile *profile) {
    uint32_t needs = 0;
    for (int op = 0; op < OP_COUNT; op++)
        needs |= profile_needs(profile, op);
    return needs;
}

static void write_lack(FILE *out, int lack, const Profile *older, const Profile *newer) {
    switch (lack) {
    case LACKS_DTYPE: write_names(out, "", older->dtypes & ~newer->dtypes, dtype_name); break;
    case LACKS_OP: write_names(out, "the op ", older->ops & ~newer->ops, op_name); break;
    case LACKS_VALUE_SIZE:
        fprintf(out, "%u-byte values", older->value_sizes & ~newer->value_sizes);
        break;
    case LACKS_RANK: fprintf(out, "a rank above %d", newer->max_rank); break;
    case LACKS_COUNT: fprintf(out, "more than %" PRId64 " elements", newer->max_count); break;
    case LACKS_NEEDS:
        write_names(out, "calls without ", needs_of_any(newer) & ~needs_of_any(older),
                    feature_name);
        break;
    case LACKS_ARRAYS:
        fputs("unaligned arrays, gaps between segments or 64-bit indices", out);
        break;
    default:
        if (lack >= LACKS_SIZES)
            fprintf(out, "some sizes of %s", dimension_name(lack - LACKS_SIZES));
        else
            fputs(feature_name(lack), out);
        break;
    }
}

static void write_lacks(FILE *out, const char *opening, uint64_t undeclared, const Profile *older,
                        const Profile *newer) {
    for (int lack = 0; lack < LACKS_END; lack++)
        if (undeclared >> lack & 1) {
            fputs(opening, out);
            write_lack(out, lack, older, newer);
            opening = ", nor ";
        }
}

void undeclared_words(uint64_t undeclared, const Profile *older, const Profile *newer, char *words,
                      size_t size) {
    char *text;
    size_t length;
    FILE *out = open_text(&text, &length);
    write_lacks(out, "NEW does not declare ", undeclared, older, newer);
    fclose(out);
    snprintf(words, size, "%s", text);
    free(text);
}

void undeclared_write(FILE *out, const Profile *profile, const Case *c) {
    Profile wanted = {.dtypes = BIT(c->dtype), .ops = BIT(c->op), .value_sizes = c->value_size};
    write_lacks(out, "it does not declare ", undeclared_of(profile, c), &wanted, profile);
}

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
                                       "bool bytes above 1"};

uint64_t undeclared_of(const Profile *profile, const Case *c) {
    uint32_t odd = case_type(c)->family == FAMILY_BOOL ? SORTFUZZ_ODD_BOOLS : SORTFUZZ_NAN;
    uint32_t features = case_features(c) | (keys_may_be_odd(c) ? odd : 0);
    bool odd_values = op_moves_values(c->op) && !(profile->value_sizes & c->value_size);
    return (features & ~profile->accepts) |
           (uint64_t) !(profile->dtypes & BIT(c->dtype)) << LACKS_DTYPE |
           (uint64_t) !(profile->ops & BIT(c->op)) << LACKS_OP |
           (uint64_t)odd_values << LACKS_VALUE_SIZE |
           (uint64_t)(c->rank > profile->max_rank) << LACKS_RANK |
           (uint64_t)(case_count(c) > profile->max_count) << LACKS_COUNT |
           (uint64_t)((profile->needs & ~features) != 0) << LACKS_NEEDS;
}

static const char *feature_name(int bit) {
    return bit < (int)COUNT_OF(FEATURES) ? FEATURES[bit] : "the library's other form of the call";
}

static void write_names(FILE *out, const char *opening, uint32_t bits, const char *(*name)(int)) {
    for (int bit = 0; bit < 32; bit++)
        if (bits & BIT(bit)) {
            fprintf(out, "%s%s", opening, name(bit));
            opening = ", ";
        }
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
        write_names(out, "calls without ", newer->needs & ~older->needs, feature_name);
        break;
    default: fputs(feature_name(lack), out); break;
    }
}

void undeclared_words(uint64_t undeclared, const Profile *older, const Profile *newer, char *words,
                      size_t size) {
    char *text;
    size_t length;
    FILE *out = open_text(&text, &length);
    const char *opening = "NEW does not declare ";
    for (int lack = 0; lack < LACKS_END; lack++)
        if (undeclared >> lack & 1) {
            fputs(opening, out);
            write_lack(out, lack, older, newer);
            opening = ", nor ";
        }
    fclose(out);
    snprintf(words, size, "%s", text);
    free(text);
}

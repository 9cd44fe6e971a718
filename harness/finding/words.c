#include "harness/finding/words.h"

#include <inttypes.h>

typedef struct Phrases {
    int count;
    char items[FACET_COUNT + MEASURE_COUNT][400];
} Phrases;

#define ADD_PHRASE(phrases, ...) SET_TEXT((phrases)->items[(phrases)->count++], __VA_ARGS__)

static void join(const Phrases *phrases, const char *last_joint, char *text, size_t size) {
    text[0] = '\0';
    for (int i = 0; i < phrases->count; i++) {
        size_t used = strlen(text);
        snprintf(text + used, size - used, "%s%s",
                 i == 0                   ? ""
                 : i + 1 < phrases->count ? ", "
                                          : last_joint,
                 phrases->items[i]);
    }
}

static const char *family_words(uint32_t dtypes, const Profile *profile) {
    uint32_t floats = 0, signed_integers = 0, unsigned_integers = 0;
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++) {
        Family family = DTYPES[dtype].family;
        uint32_t bit = profile->dtypes & BIT(dtype);
        floats |= family == FAMILY_FLOAT ? bit : 0;
        signed_integers |= family == FAMILY_SIGNED ? bit : 0;
        unsigned_integers |= family == FAMILY_UNSIGNED ? bit : 0;
    }
    if (__builtin_popcount(dtypes) < 3)
        return NULL;
    return dtypes == floats                                  ? "a float dtype"
           : dtypes == signed_integers                       ? "a signed integer dtype"
           : dtypes == unsigned_integers                     ? "an unsigned dtype"
           : dtypes == (signed_integers | unsigned_integers) ? "an integer dtype"
                                                             : NULL;
}

static void add_facet(Phrases *phrases, Facet facet, uint32_t values, const Profile *profile) {
    const char *family = facet == FACET_DTYPE ? family_words(values, profile) : NULL;
    if (facet == FACET_OP && values == (profile->ops & SORTFUZZ_ALL_OPS))
        family = "a full sort";
    uint32_t rest = profile->dtypes & ~values;
    bool by_exception =
        facet == FACET_DTYPE && rest && __builtin_popcount(rest) * 2 < __builtin_popcount(values);
    bool any_odd = facet >= FACET_LAYOUT && facet <= FACET_SEGMENTS && !(values & 1) &&
                   __builtin_popcount(values) > 3;
    Phrases choices = {0};
    for (int value = 0; value < facet_value_count(facet); value++)
        if ((by_exception ? rest : values) & BIT(value))
            ADD_PHRASE(&choices, "%s", facet_value_words(facet, value));
    char list[360];
    join(&choices, " or ", list, sizeof list);
    if (family || any_odd)
        ADD_PHRASE(phrases, "%s",
                   family                  ? family
                   : facet == FACET_LAYOUT ? "strides that are not row-major"
                                           : "segments");
    else if (by_exception)
        ADD_PHRASE(phrases, "a dtype other than %s", list);
    else
        ADD_PHRASE(phrases, choices.count > 1 ? "(%s)" : "%s", list);
}

static void add_range(Phrases *phrases, Measure measure, const Range *range) {
    static const char *const forms[MEASURE_COUNT][2] = {{"rank ", ""},
                                                        {"a line of length ", ""},
                                                        {"", " lines"},
                                                        {"", " elements"},
                                                        {"a storage of ", " elements"}};
    char amount[100];
    int64_t least = range->least, most = range->below - 1;
    if (range->period)
        SET_TEXT(amount, "%" PRId64 " plus a multiple of %" PRId64, least, range->period);
    else if (!range->below)
        SET_TEXT(amount, "%" PRId64 " or more", least);
    else if (most <= max_of(least, 1))
        SET_TEXT(amount, "%s%" PRId64, measure == MEASURE_LINES ? "exactly " : "", most);
    else
        SET_TEXT(amount, "%" PRId64 " to %" PRId64, max_of(least, 1), most);
    bool single = measure == MEASURE_LINES && most == 1;
    /* That a sort needs two keys to go wrong goes without saying. */
    if (range->below || range->period || least > (measure == MEASURE_LENGTH ? 2 : 0))
        ADD_PHRASE(phrases, "%s%s%s", forms[measure][0], amount,
                   single ? " line" : forms[measure][1]);
}

void trigger_words(const Trigger *trigger, const Profile *profile, char *words, size_t size) {
    Phrases needs = {0}, free_of = {0};
    for (Facet facet = FACET_COUNT; facet-- > 0;)
        if (trigger->values[facet] &&
            !(facet == FACET_EMPTINESS && trigger->values[facet] == BIT(NOT_EMPTY)))
            add_facet(&needs, facet, trigger->values[facet], profile);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        add_range(&needs, measure, &trigger->ranges[measure]);
    if (!trigger->values[FACET_DTYPE] && __builtin_popcount(profile->dtypes) > 1)
        ADD_PHRASE(&free_of, "any dtype");
    if (!trigger->values[FACET_DESCENDING] && profile->accepts & SORTFUZZ_DESCENDING)
        ADD_PHRASE(&free_of, "either direction");
    char needed[900], unneeded[64];
    join(&needs, " and ", needed, sizeof needed);
    join(&free_of, ", ", unneeded, sizeof unneeded);
    snprintf(words, size, "needs %s%s%s", needs.count ? needed : "nothing special",
             free_of.count ? "; " : "", unneeded);
}

void unfinished_words(const Trigger *trigger, const Profile *profile, char *words, size_t size) {
    Trigger odd = *trigger;
    for (Facet facet = FACET_DESCENDING + 1; facet < FACET_COUNT; facet++)
        odd.values[facet] =
            odd.values[facet] == 1 || facet == FACET_NEGATIVE_AXIS ? 0 : odd.values[facet];
    trigger_words(&odd, profile, words, size);
    snprintf(words + strlen(words), size - strlen(words), "; perhaps less, since time ran out");
}

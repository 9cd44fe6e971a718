#include "harness/reduce/words.h"

#include <inttypes.h>

typedef struct Phrase {
    char text[400];
} Phrase;

typedef struct Phrases {
    int count;
    Phrase items[PROPERTY_COUNT + MEASURE_COUNT];
} Phrases;

#define ADD_PHRASE(phrases, ...) SET_TEXT((phrases)->items[(phrases)->count++].text, __VA_ARGS__)

static void join(const Phrases *phrases, const char *joint, const char *last_joint, char *text,
                 size_t size) {
    text[0] = '\0';
    for (int i = 0; i < phrases->count; i++) {
        size_t used = strlen(text);
        const char *before = i + 1 < phrases->count ? joint : last_joint;
        snprintf(text + used, size - used, "%s%s", i ? before : "", phrases->items[i].text);
    }
}

/* Values that have one name together. The first that fits is taken. */
static const struct {
    Property property;
    uint32_t values;
    const char *words;
} GROUPS[] = {
    {PROPERTY_KEYS, BIT(KEY_NAN) | BIT(KEY_NEGATIVE_NAN), "a NaN of either sign"},
    {PROPERTY_KEYS, BIT(KEY_ZERO) | BIT(KEY_NEGATIVE_ZERO), "a zero of either sign"},
    {PROPERTY_KEYS, BIT(KEY_INFINITY) | BIT(KEY_NEGATIVE_INFINITY), "an infinity of either sign"},
    {PROPERTY_KEYS, BIT(KEY_GREATEST) | BIT(KEY_LEAST), "an end of the dtype's range"},
    {PROPERTY_ROW_RANGES, BIT(ROWS_END_EARLY) | BIT(ROWS_START_LATE),
     "rows with lengths of their own"},
    {PROPERTY_EMPTINESS, BIT(EMPTY_AXIS) | BIT(EMPTY_BATCH), "a dimension of size 0"},
};

/* Commas part one need from the next, so of the choices only dtypes, being single words, have any.
 */
static Phrase choices_of(Property property, uint32_t values) {
    Phrases choices = {0};
    for (size_t i = 0; i < COUNT_OF(GROUPS); i++)
        if (GROUPS[i].property == property && (values & GROUPS[i].values) == GROUPS[i].values) {
            ADD_PHRASE(&choices, "%s", GROUPS[i].words);
            values &= ~GROUPS[i].values;
        }
    for (int value = 0; value < property_value_count(property); value++)
        if (values & BIT(value))
            ADD_PHRASE(&choices, "%s", property_value_words(property, value));
    Phrase phrase;
    join(&choices, property == PROPERTY_DTYPE ? ", " : " or ", " or ", phrase.text,
         sizeof phrase.text);
    return phrase;
}

/* Those of the target's dtypes that are in one of the families. */
static uint32_t dtypes_in(uint32_t families, const Profile *profile) {
    uint32_t dtypes = 0;
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
        dtypes |= families & BIT(DTYPES[dtype].family) ? BIT(dtype) : 0;
    return dtypes & profile->dtypes;
}

/* The size in bytes of which they are all the target's dtypes, or 0. */
static int common_size(uint32_t dtypes, const Profile *profile) {
    int size = DTYPES[__builtin_ctz(dtypes)].size;
    for (int dtype = 0; dtype < DTYPE_COUNT; dtype++)
        if (profile->dtypes & BIT(dtype) && (DTYPES[dtype].size == size) != !!(dtypes & BIT(dtype)))
            return 0;
    return size;
}

/* By their size, or the narrowest family that they nearly fill, or else by name. */
static void add_dtypes(Phrases *needs, uint32_t dtypes, const Profile *profile) {
    static const struct {
        uint32_t families;
        const char *words;
    } kinds[] = {{BIT(FAMILY_FLOAT), "a float dtype"},
                 {BIT(FAMILY_SIGNED), "a signed integer dtype"},
                 {BIT(FAMILY_UNSIGNED), "an unsigned dtype"},
                 {BIT(FAMILY_SIGNED) | BIT(FAMILY_UNSIGNED), "an integer dtype"},
                 {UINT32_MAX, "a dtype"}};
    int count = __builtin_popcount(dtypes), size = common_size(dtypes, profile);
    if (size && count > 2) {
        ADD_PHRASE(needs, "a dtype of %d bits", size * 8);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(kinds) && count > 2; i++) {
        uint32_t all = dtypes_in(kinds[i].families, profile), rest = all & ~dtypes;
        if (dtypes & ~all || __builtin_popcount(rest) * 2 >= count)
            continue;
        ADD_PHRASE(needs, "%s%s%.300s", kinds[i].words, rest ? " other than " : "",
                   choices_of(PROPERTY_DTYPE, rest).text);
        return;
    }
    ADD_PHRASE(needs, "%s", choices_of(PROPERTY_DTYPE, dtypes).text);
}

static bool keeps_first_k(int op) {
    return OPERATIONS[op].kept == KEEPS_FIRST_K;
}

static void add_ops(Phrases *needs, uint32_t ops, const Profile *profile) {
    uint32_t sorts = ~ops_where(op_selects) & (BIT(OP_COUNT) - 1),
             values = ops_where(op_moves_values);
    uint32_t keys = sorts & ops_where(op_writes_keys),
             indices = sorts & ops_where(op_writes_indices);
    const struct {
        uint32_t ops;
        const char *words;
    } groups[] = {{sorts & profile->ops, "a full sort"},
                  {indices | values, "a sort with indices or values"},
                  {keys, "a sort that returns its keys"},
                  {indices, "a sort that returns indices"},
                  {keys & ~values, "a sort that returns its keys"},
                  {ops_where(keeps_first_k), "any topk"}};
    Phrases choices = {0};
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (groups[i].ops && (ops & groups[i].ops) == groups[i].ops) {
            ADD_PHRASE(&choices, "%s", groups[i].words);
            ops &= ~groups[i].ops;
        }
    if (ops)
        ADD_PHRASE(&choices, "%s", choices_of(PROPERTY_OP, ops).text);
    join(&choices, " or ", " or ", needs->items[needs->count++].text, sizeof(Phrase));
}

static void add_keys(Phrases *needs, const Trigger *trigger) {
    if (trigger->values[PROPERTY_CLOSE_KEYS] == BIT(true))
        ADD_PHRASE(needs, "%s", property_value_words(PROPERTY_CLOSE_KEYS, true));
    uint32_t first = trigger->values[PROPERTY_KEYS], second = trigger->values[PROPERTY_OTHER_KEYS];
    if (!first || !second) {
        if (first | second)
            ADD_PHRASE(needs, "%s", choices_of(PROPERTY_KEYS, first | second).text);
        return;
    }
    if (__builtin_popcount(first) > 3 || __builtin_popcount(second) > 3) {
        uint32_t fewer = __builtin_popcount(first) < __builtin_popcount(second) ? first : second;
        ADD_PHRASE(needs, "%.300s together with certain other keys",
                   choices_of(PROPERTY_KEYS, fewer).text);
        return;
    }
    ADD_PHRASE(needs, "%.190s together with %.190s", choices_of(PROPERTY_KEYS, first).text,
               first == second ? "another" : choices_of(PROPERTY_KEYS, second).text);
}

static void add_property(Phrases *needs, Property property, uint32_t values,
                         const Profile *profile) {
    bool any_odd = !(values & 1) && __builtin_popcount(values) > 3;
    if (property == PROPERTY_DTYPE)
        add_dtypes(needs, values, profile);
    else if (property == PROPERTY_OP)
        add_ops(needs, values, profile);
    else if (property == PROPERTY_LAYOUT && any_odd)
        ADD_PHRASE(needs, "non-contiguous strides");
    else if (property == PROPERTY_SEGMENTS && any_odd)
        ADD_PHRASE(needs, "segments");
    else if (property != PROPERTY_EMPTINESS || values != BIT(NOT_EMPTY))
        ADD_PHRASE(needs, "%s", choices_of(property, values).text);
}

static void add_range(Phrases *needs, Measure measure, const Range *range) {
    static const char *const forms[MEASURE_COUNT][2] = {
        {"rank ", ""},     {"a row of length ", ""},       {"", " rows"},
        {"", " elements"}, {"a storage of ", " elements"}, {"a k of ", ""}};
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
    if (measure == MEASURE_LINES && most == 1)
        ADD_PHRASE(needs, "a single row");
    /* That a sort needs two keys to go wrong goes without saying. */
    else if (range->below || range->period || least > (measure == MEASURE_LENGTH ? 2 : 0))
        ADD_PHRASE(needs, "%s%s%s", forms[measure][0], amount, forms[measure][1]);
}

static void add_ranges(Phrases *needs, const Range *ranges) {
    bool one_line = ranges[MEASURE_LINES].below == 2;
    bool single = one_line && ranges[MEASURE_LENGTH].below == 2;
    uint32_t implied = single ? BIT(MEASURE_LENGTH) | BIT(MEASURE_LINES)
                       : one_line && ranges[MEASURE_RANK].below ? BIT(MEASURE_LINES)
                                                                : 0;
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        if (!(implied & BIT(measure)))
            add_range(needs, measure, &ranges[measure]);
    if (single)
        ADD_PHRASE(needs, "a single element");
}

/* Whether the keys that it needs say all there is to say of its dtypes. */
static bool keys_imply_floats(const Trigger *trigger, const Profile *profile) {
    const uint32_t of_floats = BIT(KEY_ODD_BOOL) - BIT(KEY_INFINITY);
    uint32_t keys = trigger->values[PROPERTY_KEYS], dtypes = trigger->values[PROPERTY_DTYPE];
    return keys && !(keys & ~of_floats) && __builtin_popcount(dtypes) > 1 &&
           dtypes == dtypes_in(BIT(FAMILY_FLOAT), profile);
}

/* Keys outside the segments keep a stray access off the page, which hides it and cures nothing. */
static bool needs_guard_page(const Trigger *trigger) {
    uint32_t stresses = trigger->values[PROPERTY_STRESS];
    return stresses && stresses == stresses_that_trap(stresses);
}

/* A guard page and a busy stream have nothing else in common. */
static bool needs_device_memory(const Trigger *trigger) {
    uint32_t stresses = trigger->values[PROPERTY_STRESS];
    return stresses_that_trap(stresses) && stresses & BIT(STRESS_BUSY_STREAM) &&
           !(stresses & BIT(STRESS_NONE));
}

/* In one of the ops, or with 0 in any. */
static bool has_two_directions(const Profile *profile, uint32_t ops) {
    for (int op = 0; op < OP_COUNT; op++)
        if ((ops ? ops : profile->ops) & BIT(op) &&
            profile_features(profile, op) & ~profile_needs(profile, op) & SORTFUZZ_DESCENDING)
            return true;
    return false;
}

typedef struct Clauses {
    Phrases needs;
    Phrases free_of;
    Phrases cures;
} Clauses;

static void add_properties(Clauses *clauses, const Trigger *trigger, const Profile *profile) {
    bool any_float = keys_imply_floats(trigger, profile);
    uint32_t implied =
        (any_float || trigger->values[PROPERTY_KEYS] == BIT(KEY_ODD_BOOL) ? BIT(PROPERTY_DTYPE)
                                                                          : 0) |
        (trigger->values[PROPERTY_WIDE_VALUES] == BIT(true) ? BIT(PROPERTY_OP) : 0);
    for (Property property = PROPERTY_KEYS; property-- > 0;) {
        uint32_t values = trigger->values[property],
                 rest = (BIT(property_value_count(property)) - 1) & ~values;
        /* That the arguments are in range goes without saying. */
        bool valid = (property == PROPERTY_AXIS && rest == BIT(AXIS_BAD)) ||
                     (property == PROPERTY_BAD_K && rest == BIT(true));
        if (!values || !rest || valid || implied & BIT(property))
            continue;
        bool cures = trigger_lists_what_passes(property, values) ||
                     ((property == PROPERTY_ALTERNATE || property == PROPERTY_TRANSFORM ||
                       property == PROPERTY_SORT_KEYS) &&
                      values & 1);
        if (property == PROPERTY_STRESS && needs_device_memory(trigger))
            ADD_PHRASE(&clauses->needs, "arrays in device memory (which host code cannot touch)");
        else if (!cures)
            add_property(&clauses->needs, property, values, profile);
        else if (property != PROPERTY_SEGMENTS || !needs_guard_page(trigger))
            ADD_PHRASE(&clauses->cures, "%s", choices_of(property, rest).text);
    }

    if (any_float || (!trigger->values[PROPERTY_DTYPE] && __builtin_popcount(profile->dtypes) > 1))
        ADD_PHRASE(&clauses->free_of, any_float ? "any float dtype" : "any dtype");
    if (!trigger->values[PROPERTY_DESCENDING] &&
        has_two_directions(profile, trigger->values[PROPERTY_OP]))
        ADD_PHRASE(&clauses->free_of, "either direction");
}

/* "A or B and C" can be read in two ways, as can "A other than B and C". */
static bool ends_in_choice(const Phrases *needs) {
    for (int i = (int)max_of(needs->count - 2, 0); i < needs->count; i++)
        if ((strstr(needs->items[i].text, " or ") && !strstr(needs->items[i].text, " or more")) ||
            (i + 2 == needs->count && strstr(needs->items[i].text, " other than ")))
            return true;
    return false;
}

static void append(char *words, size_t size, const char *opening, const Phrases *phrases,
                   const char *joint, const char *last_joint) {
    if (!phrases->count)
        return;
    snprintf(words + strlen(words), size - strlen(words), "%s", opening);
    join(phrases, joint, last_joint, words + strlen(words), size - strlen(words));
}

static void write_words(const Trigger *trigger, const Profile *profile, bool all_tried, char *words,
                        size_t size) {
    Clauses clauses = {0};
    Phrases *needs = &clauses.needs;
    add_keys(needs, trigger);
    add_properties(&clauses, trigger, profile);
    if (trigger_oddities(trigger, PROPERTY_WHOLE_K))
        add_property(needs, PROPERTY_WHOLE_K, BIT(true), profile);
    add_ranges(needs, trigger->ranges);
    if (!needs->count)
        ADD_PHRASE(needs, trigger->ranges[MEASURE_LENGTH].least == 2
                              ? "only a row of 2 or more keys"
                              : "nothing special");
    words[0] = '\0';
    append(words, size, "needs ", needs, ", ", ends_in_choice(needs) ? ", and " : " and ");
    if (!all_tried)
        return;
    append(words, size, "; ", &clauses.free_of, ", ", ", ");
    append(words, size, "; passes with ", &clauses.cures, " or ", " or ");
}

void trigger_words(const Trigger *trigger, const Profile *profile, char *words, size_t size) {
    write_words(trigger, profile, !trigger_is_race(trigger), words, size);
}

void race_words(const Trigger *trigger, const Profile *profile, char *words, size_t size) {
    write_words(trigger, profile, false, words, size);
}

void unfinished_words(const Trigger *trigger, const Profile *profile, char *words, size_t size) {
    Trigger odd = *trigger;
    for (Property property = PROPERTY_DESCENDING + 1; property < PROPERTY_COUNT; property++)
        odd.values[property] = odd.values[property] == 1 || property == PROPERTY_NEGATIVE_AXIS
                                   ? 0
                                   : odd.values[property];
    trigger_words(&odd, profile, words, size);
    snprintf(words + strlen(words), size - strlen(words),
             "; some of this may not be needed, since triage ran out of time");
}

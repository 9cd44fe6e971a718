/* A finding on disk. docs/formats.md defines finding.json. */
#include "harness/finding/finding.h"

#include "harness/case/casefile.h"
#include "harness/case/input.h"

#include <inttypes.h>

static void put_trigger(json_object *object, const Trigger *trigger) {
    for (Property property = 0; property < PROPERTY_COUNT; property++) {
        json_object *names =
            trigger->values[property] ? json_put_array(object, property_name(property)) : NULL;
        for (int value = 0; value < property_value_count(property); value++)
            if (trigger->values[property] & BIT(value))
                json_object_array_add(names,
                                      json_object_new_string(property_value_name(property, value)));
    }
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        const Range *range = &trigger->ranges[measure];
        if (range_is_open(range))
            continue;
        json_object *bounds = json_put_object(object, measure_name(measure));
        json_put_int(bounds, "least", range->least);
        if (range->below)
            json_put_int(bounds, "below", range->below);
        if (range->period)
            json_put_int(bounds, "period", range->period);
    }
}

static bool save_case(Bytes input, const char *folder, const char *name, Error *error) {
    Case c = input_case(input);
    json_object *object = casefile_of(&c);
    bool saved = json_save(path_of("%s/%s", folder, name).text, object, error);
    json_object_put(object);
    return saved;
}

Path duplicate_file_name(int duplicate) {
    return path_of("case-%d.json", duplicate + 2);
}

static bool save_duplicates(const Finding *finding, const char *folder, json_object *record,
                            Error *error) {
    json_object *words = finding->duplicate_count ? json_put_array(record, "other_words") : NULL;
    for (int i = 0; i < finding->duplicate_count; i++) {
        const Duplicate *duplicate = &finding->duplicates[i];
        json_object_array_add(words, json_object_new_string(duplicate->words));
        if (duplicate->input.size &&
            !save_case(duplicate->input, folder, duplicate_file_name(i).text, error))
            return false;
    }
    return true;
}

void finding_put_failure(json_object *object, const Finding *finding) {
    json_put_text(object, "detail", finding->detail);
    if (finding->race[0])
        json_put_text(object, "race", finding->race);
    if (!finding->excerpt.actual[0])
        return;
    json_put_text(object, "actual", finding->excerpt.actual);
    json_put_text(object, "expected", finding->excerpt.expected);
}

bool finding_save_record(const Finding *finding, const char *folder, Error *error) {
    json_object *record = json_object_new_object();
    json_put_int(record, "version", FINDING_VERSION);
    json_put_text(record, "id", finding->id);
    json_put_text(record, "target", finding->target);
    json_put_text(record, "found_in", finding->library);
    json_put_text(record, "fixed_in", finding->fixed_in);
    json_object *signatures = json_put_array(record, "signatures");
    for (int i = 0; i < finding->signatures.count; i++) {
        json_object *signature = json_append_object(signatures);
        json_put_text(signature, "kind", kind_name(finding->signatures.items[i].kind));
        json_put_text(signature, "where", finding->signatures.items[i].where);
    }
    finding_put_failure(record, finding);
    json_put_flag(record, "fatal", finding->fatal);
    if (finding->without_values)
        json_put_flag(record, "dry", true);
    json_put_int(record, "tries", finding->tries);
    json_put_int(record, "repeats", finding->repeats);
    if (finding->nearby.tries) {
        json_put_int(record, "nearby_tries", finding->nearby.tries);
        json_put_int(record, "nearby_failures", finding->nearby.failures);
    }
    json_put_int(record, "group", finding->group ? (int64_t)finding->inputs.count : 0);
    json_put_flag(record, "explained", finding->explained);
    if (finding->needs_pattern)
        json_put_flag(record, "needs_pattern", true);
    json_put_text(record, "words", finding->words);
    json_object *triggers = json_put_array(record, "triggers");
    for (int i = 0; i < finding->trigger_count; i++)
        put_trigger(json_append_object(triggers), &finding->triggers[i]);
    bool saved = save_duplicates(finding, folder, record, error) &&
                 json_save(path_of("%s/finding.json", folder).text, record, error);
    json_object_put(record);
    return saved;
}

static Path member_path(const char *folder, size_t member) {
    return member ? path_of("%s/input-%zu", folder, member + 1) : path_of("%s/input", folder);
}

bool finding_save_inputs(const Finding *finding, const char *folder, Error *error) {
    const BytesList *inputs = &finding->inputs;
    bool saved = save_case(inputs->items[0], folder, "case.json", error);
    for (size_t i = 0; saved && i < inputs->count; i++)
        saved = file_write(member_path(folder, i).text, inputs->items[i].data,
                           inputs->items[i].size, error);
    return saved;
}

static bool read_values(json_object *names, Property property, uint32_t *values, Error *error) {
    for (size_t i = 0; i < json_length(names); i++) {
        const char *name = json_object_get_string(json_object_array_get_idx(names, i));
        int value = 0;
        while (value < property_value_count(property) &&
               (!name || strcmp(name, property_value_name(property, value)) != 0))
            value++;
        if (value == property_value_count(property))
            return fail(error, "a trigger's \"%s\" has an unknown value", property_name(property));
        *values |= BIT(value);
    }
    return *values ||
           fail(error, "a trigger's \"%s\" is not a list of names", property_name(property));
}

static bool read_trigger(json_object *object, Trigger *trigger, Error *error) {
    if (!json_object_is_type(object, json_type_object))
        return fail(error, "a trigger is not an object");
    int unknown = json_object_object_length(object);
    json_object *member;
    for (Property property = 0; property < PROPERTY_COUNT; property++) {
        if (!json_object_object_get_ex(object, property_name(property), &member))
            continue;
        if (!read_values(member, property, &trigger->values[property], error))
            return false;
        unknown--;
    }
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        if (!json_object_object_get_ex(object, measure_name(measure), &member))
            continue;
        Range range = {json_int(member, "least"), json_int(member, "below"),
                       json_int(member, "period")};
        if ((range.least | range.below | range.period) < 0 || range_is_open(&range))
            return fail(error, "a trigger's \"%s\" is not a range", measure_name(measure));
        trigger->ranges[measure] = range;
        unknown--;
    }
    return !unknown || fail(error, "a trigger has an unknown key");
}

#define READ_TEXT(array, object, key)                                                              \
    (SET_TEXT(array, "%s", json_text(object, key)), text_tame(array, sizeof(array)))

bool finding_read_signature(json_object *object, Signature *signature, Error *error) {
    READ_TEXT(signature->where, object, "where");
    for (Kind kind = KIND_MISMATCH; kind < KIND_COUNT; kind++)
        signature->kind =
            strcmp(kind_name(kind), json_text(object, "kind")) ? signature->kind : kind;
    for (Rule rule = RULE_ORDER; rule < RULE_COUNT; rule++)
        if (kind_of_rule(rule) == signature->kind && !strcmp(rule_name(rule), signature->where))
            signature->rule = rule;
    return (signature->kind && (signature->rule || (signature->kind != KIND_MISMATCH &&
                                                    signature->kind != KIND_DIVERGENCE))) ||
           fail(error, "a signature has an unknown kind or rule");
}

void finding_read_failure(json_object *object, Finding *finding) {
    READ_TEXT(finding->detail, object, "detail");
    READ_TEXT(finding->race, object, "race");
    READ_TEXT(finding->excerpt.actual, object, "actual");
    READ_TEXT(finding->excerpt.expected, object, "expected");
}

/* It goes into paths and commands. */
static bool is_name(const char *text) {
    static const char letters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-";
    return text[0] && !strchr(".-", text[0]) && !text[strspn(text, letters)];
}

static void read_duplicates(json_object *list, Finding *finding) {
    finding->duplicate_count =
        (int)min_of((int64_t)json_length(list), COUNT_OF(finding->duplicates));
    for (int i = 0; i < finding->duplicate_count; i++) {
        const char *words = json_object_get_string(json_object_array_get_idx(list, (size_t)i));
        SET_TEXT(finding->duplicates[i].words, "%s", words ? words : "");
        text_tame(finding->duplicates[i].words, sizeof finding->duplicates[i].words);
    }
}

static Rate read_rate(json_object *record, const char *tries, const char *failures) {
    int64_t count = min_of(max_of(json_int(record, tries), 0), 1 << 30);
    return (Rate){(int)count, (int)min_of(max_of(json_int(record, failures), 0), count)};
}

bool finding_read_record(json_object *record, Finding *finding, Error *error) {
    int64_t version = json_int(record, "version");
    if (version > FINDING_VERSION)
        return fail(error,
                    "finding version %" PRId64 " needs a newer sortfuzz; this one reads version %d",
                    version, FINDING_VERSION);
    READ_TEXT(finding->id, record, "id");
    READ_TEXT(finding->target, record, "target");
    READ_TEXT(finding->library, record, "found_in");
    READ_TEXT(finding->fixed_in, record, "fixed_in");
    finding_read_failure(record, finding);
    READ_TEXT(finding->words, record, "words");
    read_duplicates(json_object_object_get(record, "other_words"), finding);
    finding->fatal = json_flag(record, "fatal");
    finding->explained = json_flag(record, "explained");
    finding->needs_pattern = json_flag(record, "needs_pattern");
    finding->without_values = json_flag(record, "dry");
    Rate own = read_rate(record, "tries", "repeats");
    finding->tries = own.tries;
    finding->repeats = own.failures;
    finding->nearby = read_rate(record, "nearby_tries", "nearby_failures");
    finding->group = json_int(record, "group") > 0;
    json_object *signatures = json_object_object_get(record, "signatures");
    json_object *triggers = json_object_object_get(record, "triggers");
    if (version < 1 || !is_name(finding->id) || !is_name(finding->target) ||
        !json_length(signatures))
        return fail(error, "not a finding: it needs a version, an id, a target and signatures");
    if (json_length(signatures) > MAX_SIGNATURES || json_length(triggers) > MAX_TRIGGERS)
        return fail(error, "past the limit of %d signatures or %d triggers", MAX_SIGNATURES,
                    MAX_TRIGGERS);
    for (size_t i = 0; i < json_length(signatures); i++)
        if (!finding_read_signature(json_object_array_get_idx(signatures, i),
                                    &finding->signatures.items[finding->signatures.count++], error))
            return false;
    for (size_t i = 0; i < json_length(triggers); i++)
        if (!read_trigger(json_object_array_get_idx(triggers, i),
                          &finding->triggers[finding->trigger_count++], error))
            return false;
    return true;
}

bool finding_is_folder(const char *path) {
    return path_exists(path_of("%s/finding.json", path).text);
}

Finding *finding_load(const char *folder, Error *error) {
    Path path = path_of("%s/finding.json", folder);
    json_object *record = json_load(path.text, 1 << 20, error);
    Finding *finding = allocate(1, sizeof *finding);
    finding->folder = path_of("%s", folder);
    bool sound =
        record && (finding_read_record(record, finding, error) || fail_in(error, path.text));
    for (int64_t i = 0; sound && i < max_of(json_int(record, "group"), 1); i++) {
        Bytes input;
        sound = casefile_load(member_path(folder, (size_t)i).text, &input, error);
        if (sound)
            bytes_list_add(&finding->inputs, input);
    }
    json_object_put(record);
    if (!sound)
        finding_free(finding);
    return sound ? finding : NULL;
}

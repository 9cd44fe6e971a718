#include "harness/case/casefile.h"

#include "harness/base/file.h"
#include "harness/case/fields.h"
#include "harness/case/input.h"
#include "harness/case/layout.h"

#include <inttypes.h>

/* A case being read, and the literals that it borrows. */
typedef struct Draft {
    Case c;
    uint8_t *storage;
    int64_t *bounds;
} Draft;

static bool read_key(json_object *value, const Dtype *type, uint64_t *key, Error *error) {
    if (!value || json_object_is_type(value, json_type_array) ||
        json_object_is_type(value, json_type_object))
        return fail(error, "expected a number, not %s", value ? "a list or object" : "null");
    return key_parse(type, json_object_get_string(value), key, error);
}

static bool read_number(json_object *value, int64_t *number, Error *error) {
    return read_key(value, &DTYPES[SORTFUZZ_INT64], (uint64_t *)number, error);
}

static bool expect_array(json_object *value, Error *error) {
    return json_object_is_type(value, json_type_array) || fail(error, "expected a list, in [ ]");
}

static bool read_numbers(json_object *array, int64_t *numbers, size_t count, Error *error) {
    if (!expect_array(array, error))
        return false;
    if (json_length(array) != count)
        return fail(error, "expected %zu numbers, not %zu", count, json_length(array));
    for (size_t i = 0; i < count; i++) {
        if (!read_number(json_object_array_get_idx(array, i), &numbers[i], error))
            return false;
        if (numbers[i] < -MAX_EXTENT || numbers[i] > MAX_EXTENT)
            return fail(error, "%" PRId64 " is past the limit of 2^40", numbers[i]);
    }
    return true;
}

static bool read_choice(const Field *field, json_object *value, int64_t *choice, Error *error) {
    const char *text = value ? json_object_get_string(value) : "null";
    char names[256] = "";
    for (*choice = 0; *choice <= field->most; ++*choice) {
        const char *name = field->choice_name((int)*choice);
        if (!strcasecmp(text, name))
            return true;
        snprintf(names + strlen(names), sizeof names - strlen(names), "%s%s", *choice ? ", " : "",
                 name);
    }
    return fail(error, "\"%.40s\" is not one of %s", text, names);
}

static bool read_field(const Field *field, json_object *value, Case *c, Error *error) {
    int64_t number = 0;
    bool read;
    if (field->type == FIELD_CHOICE)
        read = read_choice(field, value, &number, error);
    else if (field->type == FIELD_FLAG)
        read = read_key(value, &DTYPES[SORTFUZZ_BOOL], (uint64_t *)&number, error) ||
               fail(error, "expected true or false");
    else if (field->type == FIELD_SEED)
        read = read_key(value, &DTYPES[SORTFUZZ_UINT64], (uint64_t *)&number, error);
    else
        read = read_number(value, &number, error);
    return read && (field_set(field, c, number) ||
                    fail(error, "must be from %" PRId64 " to %" PRId64, field->least, field->most));
}

static bool read_shape(json_object *value, Draft *draft, Error *error) {
    Case *c = &draft->c;
    if (json_length(value) > MAX_RANK)
        return fail(error, "rank %zu is past the limit of %d", json_length(value), MAX_RANK);
    c->rank = (int)json_length(value);
    bool read = read_numbers(value, c->shape, (size_t)c->rank, error);
    layout_row_major(c, c->strides);
    layout_row_major(c, c->out_strides);
    return read;
}

static bool read_strides(json_object *value, Draft *draft, Error *error) {
    return read_numbers(value, draft->c.strides, (size_t)draft->c.rank, error);
}

static bool read_out_strides(json_object *value, Draft *draft, Error *error) {
    return read_numbers(value, draft->c.out_strides, (size_t)draft->c.rank, error);
}

static bool read_bit_range(json_object *value, Draft *draft, Error *error) {
    int64_t range[2];
    int bits = case_type(&draft->c)->size * 8;
    if (!read_numbers(value, range, 2, error))
        return false;
    if (range[0] < 0 || range[0] > range[1] || range[1] > bits)
        return fail(error, "expected [begin, end] within 0 to %d", bits);
    draft->c.low_bits_ignored = range[0];
    draft->c.high_bits_ignored = bits - range[1];
    return true;
}

static bool read_storage(json_object *value, Draft *draft, Error *error) {
    const Dtype *type = case_type(&draft->c);
    if (!expect_array(value, error))
        return false;
    draft->c.storage_count = (int64_t)json_length(value);
    draft->c.storage = draft->storage = allocate(json_length(value), (size_t)type->size);
    for (size_t i = 0; i < json_length(value); i++) {
        uint64_t key;
        if (!read_key(json_object_array_get_idx(value, i), type, &key, error))
            return fail_in(error, path_of("element %zu", i).text);
        key_store(draft->storage, type->size, (int64_t)i, key);
    }
    return true;
}

static bool read_overrides(json_object *value, Draft *draft, Error *error) {
    Recipe *recipe = &draft->c.recipe;
    if (!expect_array(value, error))
        return false;
    if (json_length(value) > MAX_OVERRIDES)
        return fail(error, "more than the limit of %d; use storage", MAX_OVERRIDES);
    for (size_t i = 0; i < json_length(value); i++) {
        json_object *pair = json_object_array_get_idx(value, i);
        Override *override = &recipe->overrides[recipe->override_count++];
        if (json_length(pair) != 2)
            return fail(error, "expected [index, key] pairs");
        if (!read_number(json_object_array_get_idx(pair, 0), &override->at, error) ||
            !read_key(json_object_array_get_idx(pair, 1), case_type(&draft->c), &override->key,
                      error))
            return false;
    }
    return true;
}

static bool read_section(json_object *object, Section section, Draft *draft, Error *error);

static bool read_recipe(json_object *value, Draft *draft, Error *error) {
    if (draft->storage)
        return fail(error, "a case has either storage or a recipe, not both");
    return read_section(value, SECTION_RECIPE, draft, error);
}

/* A recipe, a list of [begin, end], or one list of offsets as CUB takes them. */
static bool read_segments(json_object *value, Draft *draft, Error *error) {
    Segments *segments = &draft->c.segments;
    segments->present = true;
    if (!json_object_is_type(value, json_type_array))
        return read_section(value, SECTION_SEGMENTS, draft, error);
    size_t length = json_length(value);
    bool pairs =
        !length || json_object_is_type(json_object_array_get_idx(value, 0), json_type_array);
    draft->bounds = allocate(length * 2, sizeof(int64_t));
    segments->bounds = (const uint8_t *)(draft->bounds + !pairs);
    segments->count = (int64_t)length - !pairs;
    for (size_t i = 0; i < length; i++) {
        json_object *item = json_object_array_get_idx(value, i);
        int64_t *two = &draft->bounds[i * 2];
        if (!(pairs ? read_numbers(item, two, 2, error) : read_number(item, two, error)))
            return false;
        two[1] = pairs ? two[1] : two[0];
    }
    return true;
}

/* The keys that are no plain field, in the order in which they depend on one another. */
static const struct {
    Section section;
    const char *name;
    bool (*read)(json_object *value, Draft *draft, Error *error);
} LISTS[] = {
    {SECTION_CASE, "shape", read_shape},
    {SECTION_CASE, "strides", read_strides},
    {SECTION_CASE, "out_strides", read_out_strides},
    {SECTION_CASE, "bit_range", read_bit_range},
    {SECTION_CASE, "segments", read_segments},
    {SECTION_CASE, "storage", read_storage},
    {SECTION_CASE, "recipe", read_recipe},
    {SECTION_RECIPE, "overrides", read_overrides},
};

/* Takes each known key out of the object, so that what is left is unknown. */
static bool read_section(json_object *object, Section section, Draft *draft, Error *error) {
    if (!json_object_is_type(object, json_type_object))
        return fail(error, "expected an object, in { }");
    json_object *value;
    for (const Field *field = FIELDS; field < FIELDS + FIELD_COUNT; field++) {
        if (field->section != section || !field->name ||
            !json_object_object_get_ex(object, field->name, &value))
            continue;
        if (!read_field(field, value, &draft->c, error))
            return fail_in(error, field->name);
        json_object_object_del(object, field->name);
    }
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        if (LISTS[i].section != section ||
            !json_object_object_get_ex(object, LISTS[i].name, &value))
            continue;
        if (!LISTS[i].read(value, draft, error))
            return fail_in(error, LISTS[i].name);
        json_object_object_del(object, LISTS[i].name);
    }
    struct json_object_iterator left = json_object_iter_begin(object);
    return json_object_object_length(object) == 0 ||
           fail(error, "unknown key \"%.40s\"", json_object_iter_peek_name(&left));
}

static bool read_case(json_object *object, Draft *draft, Error *error) {
    json_object *value;
    int64_t version = CASEFILE_VERSION;
    if (json_object_object_get_ex(object, "version", &value) &&
        !read_number(value, &version, error))
        return fail_in(error, "version");
    if (version != CASEFILE_VERSION)
        return fail(error, "case file version %" PRId64 " %s; this sortfuzz reads version %d",
                    version,
                    version > CASEFILE_VERSION ? "needs a newer sortfuzz" : "does not exist",
                    CASEFILE_VERSION);
    json_object_object_del(object, "version");
    static const char *const required[] = {"dtype", "shape"};
    for (size_t i = 0; i < COUNT_OF(required); i++)
        if (!json_object_object_get_ex(object, required[i], NULL))
            return fail(error, "a case file needs the key \"%s\"", required[i]);
    bool has_offset = json_object_object_get_ex(object, "offset", NULL);
    if (!read_section(object, SECTION_CASE, draft, error))
        return false;
    if (!has_offset)
        case_set_lead(&draft->c, 0);
    return case_validate(&draft->c, error);
}

bool casefile_parse(Bytes contents, Bytes *input, Error *error) {
    Draft draft = {.c = CASE_DEFAULTS};
    bool sound;
    if (contents.size == 0)
        return fail(error, "the file is empty");
    if (input_has_magic(contents.data, contents.size)) {
        sound = input_decode(contents.data, contents.size, &draft.c, error);
    } else {
        json_object *object = json_parse(contents, error);
        sound = object && read_case(object, &draft, error);
        if (!object && !memchr(contents.data, '{', (size_t)min_of((int64_t)contents.size, 4096)))
            error_set(error, "neither a sortfuzz input nor a JSON case file");
        json_object_put(object);
    }
    if (sound)
        *input = input_of(&draft.c);
    else
        text_tame(error->text, sizeof error->text);
    free(draft.storage);
    free(draft.bounds);
    return sound;
}

bool casefile_load(const char *path, Bytes *input, Error *error) {
    Bytes contents;
    if (!file_read(path, MAX_FILE_SIZE, &contents, error))
        return false;
    bool sound = casefile_parse(contents, input, error);
    bytes_free(&contents);
    return sound || fail_in(error, path);
}

#include "harness/case/casefile.h"

#include "harness/base/file.h"
#include "harness/case/casefile_text.h"
#include "harness/case/fields.h"
#include "harness/case/input.h"
#include "harness/case/layout.h"

#include <inttypes.h>

/* A case being read, and the literals that it borrows. */
typedef struct Draft {
    Case c;
    uint8_t *storage;
    int64_t *bounds;
    CaseText text;
} Draft;

typedef bool ReadItem(json_object *item, size_t index, Draft *draft, Error *error);

static const char NO_VALUE[] = "null or None is no value here; leave the key out for its default";

static bool read_key(json_object *value, const Dtype *type, uint64_t *key, Error *error) {
    if (!value || json_object_is_type(value, json_type_array) ||
        json_object_is_type(value, json_type_object))
        return fail(error, "expected a number, not %s",
                    value ? "a list or object" : "null or None");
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
    /* As in "torch.float32". */
    const char *text = json_object_get_string(value), *dot = strrchr(text, '.');
    char names[256] = "";
    for (*choice = 0; *choice <= field->most; ++*choice) {
        const char *name = field->choice_name((int)*choice);
        if (!strcasecmp(dot ? dot + 1 : text, name))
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

/* Those of a long list that were set aside, and then the `rest` that was left in the text. */
static bool read_items(const BytesList *parts, json_object *rest, ReadItem *read, Draft *draft,
                       Error *error) {
    bool sound = true;
    for (size_t part = 0, index = 0; sound && part <= parts->count; part++) {
        json_object *holder = part < parts->count ? json_parse(parts->items[part], error) : NULL;
        json_object *items = holder ? json_object_object_get(holder, "") : rest;
        sound = part == parts->count ||
                (holder && (json_length(items) <= PART_ITEMS || fail(error, "not valid JSON")));
        for (size_t i = 0; sound && i < json_length(items); i++, index++)
            sound = read(json_object_array_get_idx(items, i), index, draft, error) ||
                    fail_in(error, path_of("element %zu", index).text);
        json_object_put(holder);
    }
    return sound;
}

static bool read_stored_key(json_object *item, size_t index, Draft *draft, Error *error) {
    const Dtype *type = case_type(&draft->c);
    uint64_t key;
    if (json_object_is_type(item, json_type_array))
        return fail(error, "expected a number, not a list; the storage is flat for any shape");
    if (!read_key(item, type, &key, error))
        return false;
    key_store(draft->storage, type->size, (int64_t)index, key);
    draft->c.storage_count = (int64_t)index + 1;
    return true;
}

static bool read_storage(json_object *value, Draft *draft, Error *error) {
    const BytesList *parts = &draft->text.storage;
    draft->c.storage = draft->storage = allocate(parts->count * PART_ITEMS + json_length(value),
                                                 (size_t)case_type(&draft->c)->size);
    return expect_array(value, error) && read_items(parts, value, read_stored_key, draft, error);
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

/* A [begin, end], or one of a list of offsets as CUB takes them. The first item says which. */
static bool read_bound(json_object *item, size_t index, Draft *draft, Error *error) {
    Segments *segments = &draft->c.segments;
    if (index == 0 && !json_object_is_type(item, json_type_array))
        segments->bounds += sizeof(int64_t);
    bool pairs = segments->bounds == (const uint8_t *)draft->bounds;
    int64_t *two = &draft->bounds[index * 2];
    if (!(pairs ? read_numbers(item, two, 2, error) : read_number(item, two, error)))
        return false;
    two[1] = pairs ? two[1] : two[0];
    segments->count = (int64_t)index + pairs;
    return true;
}

static bool read_segments(json_object *value, Draft *draft, Error *error) {
    const BytesList *parts = &draft->text.segments;
    draft->c.segments.present = true;
    if (!json_object_is_type(value, json_type_array))
        return read_section(value, SECTION_SEGMENTS, draft, error);
    draft->bounds = allocate(parts->count * PART_ITEMS + json_length(value), 2 * sizeof(int64_t));
    draft->c.segments.bounds = (const uint8_t *)draft->bounds;
    return read_items(parts, value, read_bound, draft, error);
}

static bool read_row_ranges(json_object *value, Draft *draft, Error *error) {
    if (!expect_array(value, error))
        return false;
    if (json_length(value) > MAX_ROW_RANGES)
        return fail(error, "more than the limit of %d; they repeat for further rows",
                    MAX_ROW_RANGES);
    for (size_t i = 0; i < json_length(value); i++) {
        int64_t pair[2];
        if (!read_numbers(json_object_array_get_idx(value, i), pair, 2, error))
            return fail_in(error, "each is [start, length]");
        draft->c.ranges[draft->c.range_count++] = (RowRange){pair[0], pair[1]};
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
    {SECTION_CASE, "row_ranges", read_row_ranges},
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
        if (!(value ? read_field(field, value, &draft->c, error) : fail(error, NO_VALUE)))
            return fail_in(error, field->name);
        if (section == SECTION_CASE && !field_applies(field, &draft->c))
            return fail(error, "\"%s\" means nothing without its stress", field->name);
        json_object_object_del(object, field->name);
    }
    for (size_t i = 0; i < COUNT_OF(LISTS); i++) {
        if (LISTS[i].section != section ||
            !json_object_object_get_ex(object, LISTS[i].name, &value))
            continue;
        if (!(value ? LISTS[i].read(value, draft, error) : fail(error, NO_VALUE)))
            return fail_in(error, LISTS[i].name);
        json_object_object_del(object, LISTS[i].name);
    }
    struct json_object_iterator left = json_object_iter_begin(object);
    return json_object_object_length(object) == 0 ||
           fail(error, "unknown key \"%.40s\"", json_object_iter_peek_name(&left));
}

static bool has(json_object *object, const char *key) {
    return json_object_object_get_ex(object, key, NULL);
}

/* A view with strides or an offset may well lie in a larger buffer. Without, the shape is wrong. */
static bool check_storage_is_used(const Case *c, Error *error) {
    return !casefile_unused_keys(c) || !layout_is_row_major(c, c->strides) ||
           fail(error,
                "storage: has %" PRId64 " elements, but the shape uses only %" PRId64
                "; correct the shape, or give \"offset\": 0 for a view of a larger buffer",
                c->storage_count, case_count(c));
}

int64_t casefile_unused_keys(const Case *c) {
    return case_storage_count(c) - c->offset - layout_reach(c, c->strides).above;
}

static bool read_case(json_object *object, Draft *draft, Error *error) {
    json_object *value;
    /* casefile_of writes these three, and what it wrote must open. */
    bool saved = has(object, "version") && has(object, "op") && has(object, "axis");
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
        if (!has(object, required[i]))
            return fail(error, "a case file needs the key \"%s\"", required[i]);
    bool has_offset = has(object, "offset");
    if (!read_section(object, SECTION_CASE, draft, error))
        return false;
    if (!has_offset)
        case_set_lead(&draft->c, 0);
    return case_validate(&draft->c, error) &&
           (has_offset || saved || check_storage_is_used(&draft->c, error));
}

static bool read_text(Bytes contents, Draft *draft, Error *error) {
    /* json_parse says what is wrong with a file that is no text. */
    bool binary = memchr(contents.data, 0, contents.size);
    json_object *object = NULL;
    if (binary || case_text_read((char *)contents.data, &draft->text, error))
        object = json_parse(binary ? contents : draft->text.json, error);
    bool sound = object && json_has_distinct_keys((char *)draft->text.json.data, error) &&
                 read_case(object, draft, error);
    if (!object && !memchr(contents.data, '{', (size_t)min_of((int64_t)contents.size, 4096)))
        error_set(error, "neither a sortfuzz input nor a JSON case file");
    json_object_put(object);
    case_text_free(&draft->text);
    return sound;
}

bool casefile_parse(Bytes contents, Bytes *input, Error *error) {
    Draft draft = {.c = CASE_DEFAULTS};
    if (contents.size == 0)
        return fail(error, "the file is empty");
    bool sound = input_has_magic(contents.data, contents.size)
                     ? input_decode(contents.data, contents.size, &draft.c, error)
                     : read_text(contents, &draft, error);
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

#include "harness/case/casefile.h"

#include "harness/case/casefile_text.h"
#include "harness/case/fields.h"
#include "harness/case/layout.h"

#include <math.h>

static json_object *numbers_of(const int64_t *numbers, int count) {
    json_object *array = json_object_new_array();
    for (int i = 0; i < count; i++)
        json_object_array_add(array, json_object_new_int64(numbers[i]));
    return array;
}

/* A number where every JSON reader takes it exactly, and otherwise a string. */
static json_object *key_of(const Dtype *type, uint64_t key) {
    KeyText shown = key_text(type, key);
    double value = key_to_double(type, key);
    bool exact = type->family == FAMILY_FLOAT
                     ? isfinite(value)
                     : type->family != FAMILY_COMPLEX && fabs(value) < 0x1p53;
    return exact && !key_is_nan_or_odd_bool(type, key) ? json_object_new_double_s(value, shown.text)
                                                       : json_object_new_string(shown.text);
}

static void put_field(json_object *object, const Field *field, const Case *c) {
    int64_t value = field_get(field, c);
    if (field->type == FIELD_CHOICE)
        json_put_text(object, field->name, field->choice_name((int)value));
    else if (field->type == FIELD_FLAG)
        json_put_flag(object, field->name, value);
    else if (field->type == FIELD_SEED)
        json_object_object_add(object, field->name, json_object_new_uint64((uint64_t)value));
    else
        json_put_int(object, field->name, value);
}

static void put_section(json_object *object, Section section, const Case *c) {
    for (const Field *field = FIELDS; field < FIELDS + FIELD_COUNT; field++) {
        bool usual = field_get(field, c) == field_get(field, &CASE_DEFAULTS);
        if (field->section == section && field->name && field_applies(field, c) &&
            (!usual || (field->type == FIELD_CHOICE && section != SECTION_CASE)))
            put_field(object, field, c);
    }
}

static json_object *segment_at(const Case *c, int64_t index) {
    int64_t pair[2];
    memcpy(pair, c->segments.bounds + index * 16, sizeof pair);
    return numbers_of(pair, 2);
}

static json_object *key_at(const Case *c, int64_t index) {
    return key_of(case_type(c), key_load(c->storage, case_type(c)->size, index));
}

/* A long list is kept as its text, since json-c takes some 100 bytes for each item. */
static json_object *list_of(const Case *c, int64_t count,
                            json_object *(*at)(const Case *, int64_t)) {
    json_object *list = json_object_new_array();
    if (count <= PART_ITEMS) {
        for (int64_t i = 0; i < count; i++)
            json_object_array_add(list, at(c, i));
        return list;
    }
    char *text;
    size_t size;
    FILE *out = open_text(&text, &size);
    for (int64_t i = 0; i < count; i++) {
        json_object *item = at(c, i);
        fputs(i ? ", " : "[ ", out);
        fputs(json_object_to_json_string(item), out);
        json_object_put(item);
    }
    fputs(" ]", out);
    fclose(out);
    /* To print it, json-c copies it to buffers that grow by doubling. */
    memory_require(size * 4);
    json_object_set_serializer(list, json_object_userdata_to_json_string, text,
                               json_object_free_userdata);
    return list;
}

static void put_segments(json_object *object, const Case *c) {
    if (!c->segments.bounds) {
        json_object *recipe = json_put_object(object, "segments");
        json_put_int(recipe, "count", c->segments.count);
        put_section(recipe, SECTION_SEGMENTS, c);
        return;
    }
    json_object_object_add(object, "segments", list_of(c, c->segments.count, segment_at));
}

static void put_keys(json_object *object, const Case *c) {
    const Dtype *type = case_type(c);
    if (c->storage) {
        json_object_object_add(object, "storage", list_of(c, c->storage_count, key_at));
        return;
    }
    json_object *recipe = json_put_object(object, "recipe");
    put_section(recipe, SECTION_RECIPE, c);
    json_object *array = c->recipe.override_count ? json_put_array(recipe, "overrides") : NULL;
    for (int i = 0; i < c->recipe.override_count; i++) {
        json_object *pair = numbers_of(&c->recipe.overrides[i].at, 1);
        json_object_array_add(pair, key_of(type, c->recipe.overrides[i].key));
        json_object_array_add(array, pair);
    }
}

json_object *casefile_of(const Case *c) {
    json_object *object = json_object_new_object();
    json_put_int(object, "version", CASEFILE_VERSION);
    json_put_text(object, "op", op_name(c->op));
    json_put_text(object, "dtype", dtype_name(c->dtype));
    json_object_object_add(object, "shape", numbers_of(c->shape, c->rank));
    if (!layout_is_row_major(c, c->strides))
        json_object_object_add(object, "strides", numbers_of(c->strides, c->rank));
    json_put_int(object, "axis", c->axis);
    put_section(object, SECTION_CASE, c);
    if (!layout_is_row_major(c, c->out_strides))
        json_object_object_add(object, "out_strides", numbers_of(c->out_strides, c->rank));
    if (case_has_bit_range(c)) {
        int64_t range[2] = {c->low_bits_ignored, case_type(c)->size * 8 - c->high_bits_ignored};
        json_object_object_add(object, "bit_range", numbers_of(range, 2));
    }
    if (c->segments.present)
        put_segments(object, c);
    json_object *ranges = c->range_count ? json_put_array(object, "row_ranges") : NULL;
    for (const RowRange *range = c->ranges; range < c->ranges + c->range_count; range++)
        json_object_array_add(ranges, numbers_of((int64_t[]){range->start, range->length}, 2));
    put_keys(object, c);
    return object;
}

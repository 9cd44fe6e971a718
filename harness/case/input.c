#include "harness/case/input.h"

#include "harness/case/fields.h"
#include "harness/case/layout.h"

#include <xxhash.h>

static const uint8_t MAGIC[4] = {0x89, 'S', 'F', 'Z'};

enum {
    TAG_END = 0,
    TAG_SHAPE = 64,
    TAG_STRIDES,
    TAG_OUT_STRIDES,
    TAG_OVERRIDES,
    TAG_STORAGE,
    TAG_BOUNDS,
    TAG_ROW_RANGES
};

typedef struct Writer {
    uint8_t *data;
    size_t capacity;
    size_t size;
} Writer;

static void put_bytes(Writer *writer, const void *bytes, size_t size) {
    if (writer->data && size > 0 && writer->size + size <= writer->capacity)
        memcpy(writer->data + writer->size, bytes, size);
    writer->size += size;
}

static void put_byte(Writer *writer, uint8_t byte) {
    put_bytes(writer, &byte, 1);
}

static void put_number(Writer *writer, int64_t number) {
    uint64_t rest = (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0);
    for (; rest > 127; rest >>= 7)
        put_byte(writer, (uint8_t)(rest | 128));
    put_byte(writer, (uint8_t)rest);
}

static void put_field(Writer *writer, uint8_t tag, const void *payload, int64_t size) {
    put_byte(writer, tag);
    put_number(writer, size);
    put_bytes(writer, payload, (size_t)size);
}

static void put_numbers(Writer *writer, uint8_t tag, const int64_t *numbers, int count) {
    uint8_t payload[MAX_OVERRIDES * 2 * 10];
    Writer inner = {payload, sizeof payload, 0};
    for (int i = 0; i < count; i++)
        put_number(&inner, numbers[i]);
    put_field(writer, tag, payload, (int64_t)inner.size);
}

_Static_assert(sizeof(Override) == 2 * sizeof(int64_t), "overrides are coded as pairs of numbers");

_Static_assert(sizeof((Case *)0)->ranges == sizeof((Recipe *)0)->overrides, "and so are ranges");

size_t input_encode(const Case *c, uint8_t *data, size_t capacity) {
    Writer writer = {data, capacity, 0};
    put_bytes(&writer, MAGIC, sizeof MAGIC);
    put_byte(&writer, INPUT_VERSION);
    for (const Field *field = FIELDS; field < FIELDS + FIELD_COUNT; field++) {
        int64_t value = field_get(field, c);
        if (value != field_get(field, &CASE_DEFAULTS) && field_applies(field, c))
            put_numbers(&writer, field->tag, &value, 1);
    }
    put_numbers(&writer, TAG_SHAPE, c->shape, c->rank);
    if (!layout_is_row_major(c, c->strides))
        put_numbers(&writer, TAG_STRIDES, c->strides, c->rank);
    if (!layout_is_row_major(c, c->out_strides))
        put_numbers(&writer, TAG_OUT_STRIDES, c->out_strides, c->rank);
    if (!c->storage && c->recipe.override_count) {
        int64_t pairs[MAX_OVERRIDES * 2];
        memcpy(pairs, c->recipe.overrides, sizeof pairs);
        put_numbers(&writer, TAG_OVERRIDES, pairs, c->recipe.override_count * 2);
    }
    if (c->storage)
        put_field(&writer, TAG_STORAGE, c->storage, c->storage_count * case_type(c)->size);
    if (c->segments.present && c->segments.bounds)
        put_field(&writer, TAG_BOUNDS, c->segments.bounds, c->segments.count * 16);
    if (c->range_count) {
        int64_t pairs[MAX_ROW_RANGES * 2];
        memcpy(pairs, c->ranges, sizeof pairs);
        put_numbers(&writer, TAG_ROW_RANGES, pairs, c->range_count * 2);
    }
    put_byte(&writer, TAG_END);
    return writer.size;
}

Bytes input_of(const Case *c) {
    Bytes input = {.size = input_encode(c, NULL, 0)};
    input.data = allocate(input.size, 1);
    input_encode(c, input.data, input.size);
    return input;
}

typedef struct Reader {
    const uint8_t *at;
    const uint8_t *end;
} Reader;

static bool take_number(Reader *reader, int64_t *number) {
    uint64_t bits = 0;
    for (int shift = 0; shift < 64 && reader->at < reader->end; shift += 7) {
        uint8_t byte = *reader->at++;
        bits |= (uint64_t)(byte & 127) << shift;
        if (byte < 128) {
            *number = (int64_t)(bits >> 1 ^ -(bits & 1));
            return true;
        }
    }
    return false;
}

/* Returns how many there were, or -1 if they are cut short or more than `most`. */
static int take_numbers(Reader payload, int64_t *numbers, int most) {
    int count = 0;
    while (payload.at < payload.end)
        if (count == most || !take_number(&payload, &numbers[count++]))
            return -1;
    return count;
}

static bool take_list(Case *c, int tag, Reader payload) {
    int64_t size = payload.end - payload.at, pairs[MAX_OVERRIDES * 2] = {0};
    switch (tag) {
    case TAG_SHAPE:
        c->rank = take_numbers(payload, c->shape, MAX_RANK);
        layout_row_major(c, c->strides);
        layout_row_major(c, c->out_strides);
        return c->rank >= 0;
    case TAG_STRIDES: return take_numbers(payload, c->strides, MAX_RANK) == c->rank;
    case TAG_OUT_STRIDES: return take_numbers(payload, c->out_strides, MAX_RANK) == c->rank;
    case TAG_OVERRIDES:
        size = take_numbers(payload, pairs, MAX_OVERRIDES * 2);
        memcpy(c->recipe.overrides, pairs, sizeof pairs);
        c->recipe.override_count = (int)size / 2;
        return size % 2 == 0;
    case TAG_ROW_RANGES:
        size = take_numbers(payload, pairs, MAX_ROW_RANGES * 2);
        memcpy(c->ranges, pairs, sizeof c->ranges);
        c->range_count = (int)size / 2;
        return size % 2 == 0;
    case TAG_STORAGE:
        c->storage = payload.at;
        c->storage_count = size / case_type(c)->size;
        c->recipe = CASE_DEFAULTS.recipe;
        return size % case_type(c)->size == 0;
    default:
        c->segments = (Segments){c->segments.present, .count = size / 16, .bounds = payload.at};
        return c->segments.present && size % 16 == 0;
    }
}

static bool take_field(Case *c, int tag, Reader payload, Error *error) {
    int64_t value;
    bool sound;
    const Field *field = &FIELDS[min_of(tag, (int64_t)FIELD_COUNT) - 1];
    while (field->tag > tag)
        field--;
    if (tag >= TAG_SHAPE && tag <= TAG_ROW_RANGES)
        sound = take_list(c, tag, payload);
    else if (field->tag == tag)
        sound = take_numbers(payload, &value, 1) == 1 && field_applies(field, c) &&
                field_set(field, c, value);
    else
        return fail(error, "has field %d, which needs a newer sortfuzz", tag);
    return sound || fail(error, "field %d is damaged, or needs a newer sortfuzz", tag);
}

bool input_has_magic(const uint8_t *data, size_t size) {
    return size > 0 && !memcmp(data, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC);
}

bool input_decode(const uint8_t *data, size_t size, Case *c, Error *error) {
    if (!input_has_magic(data, size))
        return fail(error, "not a sortfuzz input");
    if (size <= sizeof MAGIC)
        return fail(error, "the input is truncated");
    if (data[sizeof MAGIC] != INPUT_VERSION)
        return fail(error, "input version %d needs a newer sortfuzz; this one reads version %d",
                    data[sizeof MAGIC], INPUT_VERSION);
    *c = CASE_DEFAULTS;
    Reader reader = {data + sizeof MAGIC + 1, data + size};
    for (int previous = 0; reader.at < reader.end;) {
        int tag = *reader.at++;
        int64_t length;
        if (tag == TAG_END)
            return reader.at == reader.end ? case_validate(c, error)
                                           : fail(error, "bytes follow the end of the input");
        if (!take_number(&reader, &length) || length < 0 || length > reader.end - reader.at)
            break;
        if (tag <= previous)
            return fail(error, "field %d is out of order", tag);
        if (!take_field(c, tag, (Reader){reader.at, reader.at + length}, error))
            return false;
        reader.at += length;
        previous = tag;
    }
    return fail(error, "the input is truncated");
}

Case input_case(Bytes input) {
    Case c;
    Error error;
    if (!input_decode(input.data, input.size, &c, &error)) {
        fprintf(stderr, "sortfuzz: internal error: %s\n", error.text);
        exit(EXIT_BROKEN);
    }
    return c;
}

uint64_t input_hash(Bytes input) {
    return XXH3_64bits(input.data, input.size);
}

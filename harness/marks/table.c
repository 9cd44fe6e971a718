#include "harness/marks/table.h"

#include "harness/base/file.h"

static const char OPENING[] = "{\"sortfuzz marks\":";
enum { TABLE_VERSION = 1 };

Unit unit_create(const char *id) {
    Unit unit = {.words = 1,
                 .divisions = json_object_new_array(),
                 .sites = json_object_new_array(),
                 .lines = json_object_new_object()};
    SET_TEXT(unit.id, "%s", id);
    return unit;
}

void unit_free(Unit *unit) {
    json_object_put(unit->divisions);
    json_object_put(unit->sites);
    json_object_put(unit->lines);
}

Bytes unit_encode(const Unit *unit) {
    json_object *head = json_object_new_object();
    json_put_int(head, "sortfuzz marks", TABLE_VERSION);
    json_put_text(head, "id", unit->id);
    json_put_int(head, "words", (int64_t)unit->words);
    json_object_object_add(head, "divisions", json_object_get(unit->divisions));
    json_object_object_add(head, "sites", json_object_get(unit->sites));
    Bytes bytes;
    FILE *out = open_text((char **)&bytes.data, &bytes.size);
    fprintf(out, "%s%c", json_object_to_json_string_ext(head, JSON_C_TO_STRING_PLAIN), 0);
    fprintf(out, "%s%c", json_object_to_json_string_ext(unit->lines, JSON_C_TO_STRING_PLAIN), 0);
    fclose(out);
    json_object_put(head);
    return bytes;
}

/* The text at *at, which then moves past its 0. */
static Bytes next_text(uint8_t **at, const uint8_t *end) {
    Bytes text = {*at, strlen((char *)*at)};
    *at += text.size + (*at + text.size < end);
    return text;
}

static bool add_unit(MarkTable *table, json_object *head, Error *error) {
    int64_t words = json_int(head, "words");
    if (json_int(head, "sortfuzz marks") != TABLE_VERSION)
        return fail(error, "another version of sortfuzz instrumented it; build it again");
    if (words < 1 || words > MAX_MARKS / 32 - (int64_t)table->words)
        return fail(error, "past the limit of %d coverage points", MAX_MARKS);
    table->units = reallocate(table->units, table->count + 1, sizeof *table->units);
    Unit *unit = &table->units[table->count++];
    *unit = (Unit){.first_word = table->words,
                   .words = (size_t)words,
                   .divisions = json_object_get(json_object_object_get(head, "divisions")),
                   .sites = json_object_get(json_object_object_get(head, "sites"))};
    SET_TEXT(unit->id, "%s", json_text(head, "id"));
    table->words += unit->words;
    return true;
}

bool mark_table_read(Bytes library, bool with_lines, MarkTable *table, Error *error) {
    *table = (MarkTable){0};
    uint8_t *at = library.data, *end = at + library.size;
    while ((at = memmem(at, (size_t)(end - at), OPENING, strlen(OPENING)))) {
        json_object *head = json_parse(next_text(&at, end), error);
        bool sound = head && add_unit(table, head, error);
        json_object_put(head);
        Bytes lines = next_text(&at, end);
        if (!sound ||
            (with_lines && !(table->units[table->count - 1].lines = json_parse(lines, error))))
            return fail_in(error, "its kernel coverage table");
    }
    return table->count > 0 || fail(error, "it has no kernel coverage");
}

bool mark_table_load(const char *path, bool with_lines, MarkTable *table, Error *error) {
    Bytes library;
    *table = (MarkTable){0};
    if (!file_read(path, MAX_LIBRARY_SIZE, &library, error))
        return false;
    bool sound = mark_table_read(library, with_lines, table, error) || fail_in(error, path);
    bytes_free(&library);
    return sound;
}

void mark_table_free(MarkTable *table) {
    for (size_t i = 0; i < table->count; i++)
        unit_free(&table->units[i]);
    free(table->units);
    *table = (MarkTable){0};
}

size_t mark_table_site_count(const MarkTable *table) {
    size_t count = 0;
    for (size_t i = 0; i < table->count; i++)
        count += json_length(table->units[i].sites);
    return count;
}

const char *mark_table_site(const MarkTable *table, size_t site) {
    for (size_t i = 0; i < table->count; site -= json_length(table->units[i++].sites))
        if (site < json_length(table->units[i].sites))
            return json_object_get_string(json_object_array_get_idx(table->units[i].sites, site));
    return NULL;
}

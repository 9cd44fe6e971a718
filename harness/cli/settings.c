#include "harness/cli/settings.h"

#include "harness/base/json.h"
#include "harness/base/text.h"
#include "harness/catalog/compiler.h"
#include "harness/catalog/ending.h"
#include "harness/cli/options.h"
#include "harness/cli/toml.h"

typedef enum Reading { AS_WORD, AS_PATH, AS_TARGET, AS_FLAGS } Reading;

/* Each but the first is the option of that name. */
static const struct {
    const char *key;
    Reading reading;
} KEYS[] = {{"targets", AS_TARGET}, {"cflags", AS_FLAGS}, {"python", AS_PATH},
            {"time", AS_WORD},      {"known", AS_PATH},   {"corpus", AS_PATH},
            {"cccl", AS_PATH},      {"timeout", AS_WORD}, {"jobs", AS_WORD}};

static size_t number_of(const char *key) {
    size_t number = 0;
    while (number < COUNT_OF(KEYS) && strcmp(KEYS[number].key, key) != 0)
        number++;
    return number;
}

/* `folder` leads from the working folder to the file's, and is empty or ends in a slash. */
static Path path_from(const char *folder, const char *key, const char *word) {
    Path path = path_of("%s%s", *word == '/' ? "" : folder, word);
    bool is_name =
        !strchr(word, '/') && !path_exists(path.text) &&
        (!strcmp(key, "python") || (!strcmp(key, "targets") && ending_of(word) > ENDING_LIBRARY));
    return is_name || !*word ? path_of("%s", word) : path;
}

/* One text is split as a shell would. In a list, so is each item. */
static bool add_flags(Settings *settings, const char *folder, json_object *value, Error *error) {
    FileDraft given;
    Argv flags = {0};
    file_draft(&given);
    for (size_t i = 0; i < json_length(value); i++)
        fprintf(given.out, "%s ", json_object_get_string(json_object_array_get_idx(value, i)));
    fclose(given.out);
    bool sound = cflags_add_from(*folder ? folder : ".", &flags, given.text, error);
    char *resolved = argv_text(&flags);
    argv_add(&settings->keys, "cflags");
    argv_add(&settings->values, "%s", resolved);
    free(given.text);
    free(resolved);
    argv_free(&flags);
    return sound;
}

static bool add_items(Settings *settings, const char *folder, size_t number, json_object *items,
                      Error *error) {
    Reading reading = KEYS[number].reading;
    for (size_t i = 0; i < json_length(items); i++) {
        json_object *item = json_object_array_get_idx(items, i);
        bool is_number =
            json_object_is_type(item, json_type_int) || json_object_is_type(item, json_type_double);
        if (!json_object_is_type(item, json_type_string) && !(is_number && reading == AS_WORD))
            return fail(error, "expected a string%s", reading == AS_WORD ? " or a number" : "");
        if (reading == AS_FLAGS)
            continue;
        const char *word = json_object_get_string(item);
        argv_add(&settings->keys, "%s", KEYS[number].key);
        argv_add(&settings->values, "%s",
                 reading == AS_WORD ? word : path_from(folder, KEYS[number].key, word).text);
    }
    return reading != AS_FLAGS || add_flags(settings, folder, items, error);
}

static bool refuse(const char *key, Error *error) {
    Path keys = {""};
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        keys = path_of("%s%s%s", keys.text, i ? ", " : "", KEYS[i].key);
    return fail(error, "unknown key \"%.60s\"; the keys are %s", key, keys.text);
}

static bool add_table(Settings *settings, const char *folder, json_object *table, Error *error) {
    if (!json_object_is_type(table, json_type_object))
        return fail(error, "tool.sortfuzz is not a table");
    json_object_iter entry;
    json_object_object_foreachC(table, entry) {
        size_t number = number_of(entry.key);
        if (number == COUNT_OF(KEYS))
            return refuse(entry.key, error);
        bool is_list =
            json_object_is_type(entry.val, json_type_array) && KEYS[number].reading >= AS_TARGET;
        json_object *items = is_list ? json_object_get(entry.val) : json_object_new_array();
        if (!is_list)
            json_object_array_add(items, json_object_get(entry.val));
        bool sound = add_items(settings, folder, number, items, error);
        json_object_put(items);
        if (!sound)
            return fail_in(error, entry.key);
    }
    return true;
}

/* Sets the settings' file if this one has any. Another tool's pyproject.toml is not even parsed. */
static bool read_file(Settings *settings, const char *folder, const char *name, Error *error) {
    Path path = path_of("%s%s", folder, name);
    bool shared = !strcmp(name, "pyproject.toml");
    Bytes text;
    if (!path_exists(path.text))
        return true;
    if (!file_read(path.text, 1 << 20, &text, error))
        return false;
    bool is_ours = !shared || strstr((char *)text.data, "sortfuzz");
    char *json = is_ours
                     ? toml_to_json((char *)text.data, text.size, error->text, sizeof error->text)
                     : NULL;
    json_object *root = json ? json_parse((Bytes){(uint8_t *)json, strlen(json)}, error) : NULL;
    json_object *table = json_object_object_get(json_object_object_get(root, "tool"), "sortfuzz");
    table = shared ? table : root;
    bool sound = !is_ours || root;
    if (table && settings->file.text[0])
        sound = fail(error, "has settings, and so has %s; keep them in one", settings->file.text);
    else if (table && (sound = add_table(settings, folder, table, error)))
        settings->file = path;
    json_object_put(root);
    free(json);
    bytes_free(&text);
    if (!sound)
        text_tame(error->text, sizeof error->text);
    return sound || fail_in(error, path.text);
}

bool settings_read(Settings *settings, Error *error) {
    *settings = (Settings){0};
    for (Path folder = {""};; folder = path_of("%s../", folder.text)) {
        if (!read_file(settings, folder.text, "sortfuzz.toml", error) ||
            !read_file(settings, folder.text, "pyproject.toml", error))
            return false;
        Path whole = path_from_root(path_of("%s.", folder.text).text);
        if (settings->file.text[0] || path_exists(path_of("%s.git", folder.text).text) ||
            whole.text[0] != '/' || !whole.text[1])
            return true;
    }
}

int command_settings(const Options *options) {
    const char *key = options->operands.items[0];
    Settings settings;
    Error error;
    if (!(number_of(key) < COUNT_OF(KEYS) || refuse(key, &error)) ||
        !settings_read(&settings, &error))
        return complain(EXIT_USAGE, &error);
    for (size_t i = 0; i < settings.keys.count; i++)
        if (!strcmp(settings.keys.words[i], key))
            puts(settings.values.words[i]);
    argv_free(&settings.keys);
    argv_free(&settings.values);
    return output_arrived(&error) ? EXIT_CLEAN : complain(EXIT_BROKEN, &error);
}

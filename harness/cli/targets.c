#include "harness/base/json.h"
#include "harness/case/fields.h"
#include "harness/cli/options.h"

static void put_names(json_object *object, const char *key, uint32_t bits,
                      const char *(*name)(int)) {
    json_object *names = json_put_array(object, key);
    for (int bit = 0; bit < 32; bit++)
        if (bits & BIT(bit))
            json_object_array_add(names, json_object_new_string(name(bit)));
}

static void print_json(const Catalog *catalog) {
    json_object *list = json_object_new_array();
    for (const Entry *entry = catalog->entries; entry < catalog->entries + catalog->count;
         entry++) {
        json_object *object = json_append_object(list);
        json_put_text(object, "name", entry->file.name);
        json_put_text(object, "version", entry->profile.library);
        json_put_flag(object, "available", entry->runnable);
        json_put_text(object, "reason", entry->runnable ? "" : entry->reason.text);
        json_put_flag(object, "real", entry->real);
        json_put_text(object, "device",
                      !entry->profile.dtypes                   ? ""
                      : entry->profile.device == SORTFUZZ_CUDA ? "cuda"
                                                               : "cpu");
        json_put_text(object, "path", entry->file.path.text);
        put_names(object, "dtypes", entry->profile.dtypes, dtype_name);
        put_names(object, "ops", entry->profile.ops, op_name);
    }
    json_print(stdout, list);
    json_object_put(list);
}

static void print_table(const Catalog *catalog) {
    const Entry *end = catalog->entries + catalog->count;
    int name_width = 0, version_width = 0;
    for (const Entry *entry = catalog->entries; entry < end; entry++) {
        name_width = (int)max_of(name_width, (int64_t)strlen(entry->file.name));
        version_width = (int)max_of(version_width, (int64_t)strlen(entry->profile.library));
    }
    printf("%-*s  %-*s  %s\n", name_width, "target", version_width, "version", "can run here");
    /* The real ones come last, where the many planted ones do not push them off the screen. */
    for (int real = 0; real < 2; real++)
        for (const Entry *entry = catalog->entries; entry < end; entry++)
            if (entry->real == real)
                printf("%-*s  %-*s  %s%s\n", name_width, entry->file.name, version_width,
                       entry->profile.library,
                       entry->runnable ? "yes" : "no: ", entry->runnable ? "" : entry->reason.text);
}

int command_targets(const Options *options) {
    Catalog catalog;
    Error error;
    if (!catalog_open(&catalog, options_for_catalog(options), &error))
        return complain(EXIT_BROKEN, &error);
    catalog_choose_real(&catalog);
    catalog_warm(&catalog);
    for (size_t i = 0; i < catalog.count; i++)
        catalog_probe(&catalog, &catalog.entries[i], true);
    (options->json ? print_json : print_table)(&catalog);
    int status = output_arrived(&error) ? EXIT_CLEAN : complain(EXIT_BROKEN, &error);
    catalog_close(&catalog);
    return status;
}

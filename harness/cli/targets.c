#include "harness/base/json.h"
#include "harness/case/fields.h"
#include "harness/catalog/compiler.h"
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

static bool has_compiler(const char *source, Error *error) {
    Argv program = {0};
    Bytes version = {0};
    bool found = compiler_find(source, &program, &version, error);
    argv_free(&program);
    bytes_free(&version);
    return found;
}

static bool has_asan(Error *error) {
    Path program = path_in_tree("lib/sortfuzz/executor-asan");
    Bytes output = {0};
    bool starts = process_capture((const char *[]){program.text, NULL}, &output, error) &&
                  (!strstr((char *)output.data, "cannot open shared object") ||
                   fail(error, "gcc's ASan and UBSan libraries are missing; install gcc"));
    bytes_free(&output);
    return starts;
}

static void print_need(const char *name, bool met, const Error *error) {
    printf("%-20s  %s%s\n", name, met ? "yes" : "no: ", met ? "" : error->text);
}

static void print_needs(const Catalog *catalog) {
    Error error;
    Path program;
    printf("\n%-20s  %s\n", "feature", "can run here");
    print_need("your own .c", has_compiler(".c", &error), &error);
    print_need("your own .cpp", has_compiler(".cpp", &error), &error);
    print_need("your own .cu", has_compiler(".cu", &error), &error);
    print_need("-fsanitize=address", has_asan(&error), &error);
    print_need("--engine libfuzzer", engine_is_here(ENGINE_LIBFUZZER, &error), &error);
    print_need("--engine afl", engine_is_here(ENGINE_AFL, &error), &error);
    error = catalog->gpu_reason;
    bool has_gpu = catalog->gpu_works || !catalog->gpu_probed;
    print_need("--sanitize", has_gpu && sanitizer_find(&program, &error), &error);
    print_need(
        "--dry-run",
        path_exists(path_in_tree("lib/sortfuzz/cuda.so").text) ||
            fail(&error,
                 "sortfuzz was built without a CUDA toolkit; put nvcc on PATH, and build again"),
        &error);
}

int command_targets(const Options *options) {
    Catalog catalog;
    Error error;
    if (!catalog_open(&catalog, options_for_catalog(options), &error))
        return complain(EXIT_BROKEN, &error);
    catalog_choose_real(&catalog);
    catalog_warm(&catalog, true);
    for (size_t i = 0; i < catalog.count; i++)
        catalog_probe(&catalog, &catalog.entries[i], true);
    (options->json ? print_json : print_table)(&catalog);
    if (!options->json)
        print_needs(&catalog);
    int status = output_arrived(&error) ? EXIT_CLEAN : complain(EXIT_BROKEN, &error);
    catalog_close(&catalog);
    return status;
}

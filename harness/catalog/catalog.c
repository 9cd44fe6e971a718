#include "harness/catalog/catalog.h"

#include "harness/catalog/cccl.h"
#include "harness/catalog/ending.h"
#include "harness/marks/table.h"

#include <fnmatch.h>
#include <unistd.h>

static Entry *add_entry(Catalog *catalog) {
    catalog->entries = reallocate(catalog->entries, catalog->count + 1, sizeof *catalog->entries);
    return memset(&catalog->entries[catalog->count++], 0, sizeof(Entry));
}

static bool name_file(const Catalog *catalog, const char *path, TargetFile *file, Error *error) {
    if (!target_file_named(path, file, error))
        return false;
    if (ending_of(path) == ENDING_PYTHON || ending_of(path) == ENDING_FRAMEWORK) {
        file->fork_server = fork_server_create(catalog->options.python, catalog->options.gpu);
        file->fork_server->move = catalog->options.move;
    }
    return true;
}

void entry_drop_marks(Entry *entry) {
    if (entry->file.reached_fd > 0)
        close(entry->file.reached_fd);
    entry->file.reached_fd = 0;
    entry->profile.delayed_dtypes = 0;
}

static void end_probe(Entry *entry) {
    if (entry->probe)
        executor_destroy(entry->probe);
    free(entry->probe);
    entry->probe = NULL;
}

static void release(Entry *entry) {
    end_probe(entry);
    if (entry->file.host_reached_fd > 0)
        close(entry->file.host_reached_fd);
    entry_drop_marks(entry);
    if (entry->file.fork_server)
        fork_server_stop(entry->file.fork_server);
    free(entry->file.fork_server);
    loaded_free(entry->file.loaded);
    build_free(&entry->build);
}

static bool add_installed(Catalog *catalog, const char *path, bool real, Error *error) {
    Ending ending = ending_of(path);
    bool absent = ending == ENDING_ABSENT;
    if (ending < ENDING_LIBRARY || ending == ENDING_OTHER || path_ends_with(path, MARKED_ENDING))
        return true;
    if (ending == ENDING_LATER &&
        path_exists(path_of("%.*s.so", (int)(strrchr(path, '.') - path), path).text))
        return true;
    Entry *entry = add_entry(catalog);
    entry->real = real;
    entry->probed = absent;
    Bytes reason;
    if (!name_file(catalog, path, &entry->file, error) ||
        (absent && !file_read(path, 1 << 20, &reason, error)))
        return false;
    if (absent) {
        error_set(&entry->reason, "%s", reason.data);
        bytes_free(&reason);
    }
    entry->compiled_if_named = ending == ENDING_LATER && !catalog->options.cccl;
    if (entry->compiled_if_named)
        cccl_shipped_build(&entry->build, &entry->file, path_of("%s", entry->file.name).text,
                           false);
    return true;
}

static bool add_folder(Catalog *catalog, const char *folder, bool real, Error *error) {
    Listing listing;
    bool sound = folder_list(folder, &listing, error);
    for (size_t i = 0; sound && i < listing.count; i++)
        sound = add_installed(catalog, listing.paths[i], real, error);
    for (size_t i = 0; sound && i < listing.count; i++)
        if (path_is_folder(listing.paths[i]))
            sound = add_folder(catalog, listing.paths[i], false, error);
    listing_free(&listing);
    return sound;
}

/* With --cccl, these are compiled in the place of the installed ones. */
static void add_cccl_targets(Catalog *catalog) {
    Listing folders;
    cccl_list_targets(&folders);
    for (size_t i = 0; i < folders.count; i++) {
        const char *name = path_last_part(folders.paths[i]);
        Entry *entry = catalog_find(catalog, name);
        if (!cccl_offers(catalog->options.cccl, name)) {
            if (entry)
                *entry = catalog->entries[--catalog->count];
            continue;
        }
        entry = entry ? entry : add_entry(catalog);
        entry->probed = false;
        cccl_build_of(&entry->build, &entry->file, name, &catalog->options.cflags);
    }
    listing_free(&folders);
}

bool catalog_open(Catalog *catalog, CatalogOptions options, Error *error) {
    *catalog = (Catalog){.options = options};
    if (!add_folder(catalog, path_in_tree("lib/sortfuzz/targets").text, true, error))
        return false;
    if (options.cccl)
        add_cccl_targets(catalog);
    return true;
}

void catalog_close(Catalog *catalog) {
    for (size_t i = 0; i < catalog->count; i++)
        release(&catalog->entries[i]);
    free(catalog->entries);
    *catalog = (Catalog){0};
}

Entry *catalog_find(const Catalog *catalog, const char *name) {
    for (Entry *entry = catalog->entries; entry < catalog->entries + catalog->count; entry++)
        if (!strcmp(entry->file.name, name))
            return entry;
    return NULL;
}

/* The user's file stands in for an installed target of the same name, and takes its findings. */
static bool choose_file(Catalog *catalog, const char *path, Error *error) {
    TargetFile file = {0};
    if (!name_file(catalog, path, &file, error))
        return false;
    if (path_is_folder(path))
        return fail(error, "%s: is a folder; a target is one file", path);
    if (ending_of(path) > ENDING_FRAMEWORK)
        return fail(error, "%s: a target's file ends in .c, .cpp, .cu, .py or .so", path);
    Entry *entry = catalog_find(catalog, file.name);
    if (entry && entry->named && strcmp(entry->file.path.text, file.path.text) != 0)
        return fail(error, "%s: another target in this run is also named %s", path, file.name);
    entry = entry ? entry : add_entry(catalog);
    release(entry);
    *entry = (Entry){.file = file, .own = true, .chosen = true, .named = true};
    return !ending_is_compiled(ending_of(path)) ||
           build_of_source(&entry->build, &entry->file, path, &catalog->options.cflags, error);
}

bool catalog_choose(Catalog *catalog, const char *word, Error *error) {
    bool matched = false;
    for (Entry *entry = catalog->entries; entry < catalog->entries + catalog->count; entry++)
        if (fnmatch(word, entry->file.name, 0) == 0)
            matched = entry->chosen = entry->named = true;
    if (!matched && (strchr(word, '/') || ending_of(word) <= ENDING_LIBRARY))
        return choose_file(catalog, word, error);
    return matched || fail(error, "no target is named \"%s\"; `sortfuzz targets` lists them", word);
}

void catalog_choose_real(Catalog *catalog) {
    for (Entry *entry = catalog->entries; entry < catalog->entries + catalog->count; entry++)
        entry->chosen |= entry->real;
}

static bool launch_probe(Entry *entry, int gpu, Error *error) {
    Setup setup = {.gpu = gpu, .tool = entry->file.reached_fd ? TOOL_MARKS : TOOL_NONE};
    entry->probe = allocate(1, sizeof *entry->probe);
    return executor_create(entry->probe, &entry->file, &setup, error) &&
           executor_launch(entry->probe, error);
}

static bool ask_executor(Entry *entry, int gpu, Error *error) {
    /* One that was launched ahead may have had to make way for another. */
    if (entry->probe && !entry->probe->process.pid)
        end_probe(entry);
    bool ready =
        (entry->probe || launch_probe(entry, gpu, error)) && executor_await(entry->probe, error);
    const Executor *executor = entry->probe;
    entry->bad_file = executor->stage == STAGE_BAD_TARGET && entry->own;
    entry->profile = executor->profile;
    if (ready && executor->shared->overrider[0])
        entry->file.overrider =
            path_from_root(path_of("%.*s", (int)sizeof executor->shared->overrider - 1,
                                   executor->shared->overrider)
                               .text);
    end_probe(entry);
    if (!ready && entry->file.fork_server)
        fork_server_stop(entry->file.fork_server);
    if (!ready)
        build_blame_source(&entry->build, &entry->file, error);
    return ready;
}

static bool compile(Catalog *catalog, Entry *entry) {
    double began = now();
    if (catalog->options.cccl)
        cccl_add_tree(&entry->build, &entry->file, catalog->options.cccl);
    if (entry->own && catalog->options.no_marks)
        argv_free(&entry->build.marked_units);
    int status = build_target(&entry->build, &entry->file, &entry->reason);
    catalog->compile_seconds += now() - began;
    entry->bad_file = status == EXIT_USAGE && !entry->compiled_if_named;
    return status == EXIT_CLEAN;
}

bool catalog_take_cached(Entry *entry) {
    Build build = {0};
    Path library;
    entry->cached =
        entry->cached || (cccl_shipped_build(&build, &(TargetFile){0}, entry->file.name, false) &&
                          build_is_cached(&build, entry->file.name, &library) &&
                          target_file_at(library.text, &entry->file, &entry->reason));
    build_free(&build);
    return entry->cached;
}

static bool obtain(Catalog *catalog, Entry *entry) {
    if (!entry->compiled_if_named || entry->named || entry->needed)
        return compile(catalog, entry);
    return catalog_take_cached(entry) ||
           fail(&entry->reason, "not compiled yet; `sortfuzz run %s` does that, in some minutes",
                entry->file.name);
}

static bool inspect(Entry *entry) {
    bool readable = target_file_inspect(&entry->file, &entry->reason);
    entry->bad_file = !readable && entry->own;
    return readable;
}

static bool make_dry(Entry *entry) {
    if (entry->file.fork_server)
        return fail(&entry->reason, "only a compiled CUDA target has a dry run");
    entry->file.dry = true;
    entry_drop_marks(entry);
    bool ready = ask_executor(entry, -1, &entry->reason);
    entry->bad_file = false;
    return ready;
}

bool catalog_probe(Catalog *catalog, Entry *entry, bool check_gpu) {
    if (entry->probe)
        entry->runnable = ask_executor(entry, catalog->options.gpu, &entry->reason);
    if (entry->probed)
        return entry->runnable;
    entry->probed = true;
    entry->runnable = entry->build.units.count ? obtain(catalog, entry) : inspect(entry);
    if (catalog->options.no_marks || catalog->options.dry_run)
        entry_drop_marks(entry);
    entry->runnable = entry->runnable && ask_executor(entry, -1, &entry->reason);
    if (!entry->runnable)
        return false;
    if (entry->profile.device != SORTFUZZ_CUDA) {
        entry_drop_marks(entry); /* a .cu file may sort on the host */
        return true;
    }
    if (catalog->options.dry_run)
        return entry->runnable = make_dry(entry);
    /* A framework may have been built without CUDA, whatever the machine has. */
    if (entry->file.fork_server)
        return entry->runnable =
                   !check_gpu || ask_executor(entry, catalog->options.gpu, &entry->reason);
    if (check_gpu && !catalog->gpu_probed) {
        catalog->gpu_probed = true;
        catalog->gpu_works = ask_executor(entry, catalog->options.gpu, &catalog->gpu_reason);
    }
    entry->reason = catalog->gpu_reason;
    if (catalog->gpu_probed && !catalog->gpu_works && catalog->dry_without_gpu)
        return entry->runnable = make_dry(entry);
    return entry->runnable = catalog->gpu_works || !catalog->gpu_probed;
}

void catalog_warm(Catalog *catalog, bool check_gpu) {
    Error ignored; /* The probe meets it again. */
    Entry *end = catalog->entries + catalog->count;
    for (Entry *entry = catalog->entries; entry < end; entry++)
        if (entry->chosen && !entry->probed && entry->file.fork_server)
            fork_server_start(entry->file.fork_server, entry->file.path.text, &ignored);
    for (Entry *entry = catalog->entries; check_gpu && entry < end; entry++)
        if (entry->chosen && !entry->probed && entry->file.fork_server &&
            catalog_probe(catalog, entry, false) && entry->profile.device == SORTFUZZ_CUDA)
            launch_probe(entry, catalog->options.gpu, &ignored);
}

const char *entry_word(const Entry *entry) {
    if (entry->file.origin.source)
        return entry->file.origin.source;
    return entry->own ? entry->file.path.text : entry->file.name;
}

#include "harness/catalog/build.h"

#include "harness/catalog/cache.h"
#include "harness/catalog/compiler.h"
#include "harness/catalog/ending.h"
#include "harness/catalog/marking.h"

#include <errno.h>
#include <pthread.h>
#include <unistd.h>

/* What one nvcc may take for a unit of CUB. */
static const int64_t UNIT_MEMORY = INT64_C(3) << 29;

typedef struct Work {
    Build *build;
    bool quiet, only_looks;
    bool disturbed; /* an input changed during the build */
    Argv command;   /* the compiler and our own flags */
    Bytes version;
    Path draft; /* a folder for what is not yet whole */
    _Atomic size_t next_unit, units_done;
    _Atomic int status; /* of the first command that failed, and why */
    Error error;
} Work;

bool build_is_cuda(const Build *build) {
    return build->units.count && ending_of(build->units.words[0]) == ENDING_CUDA;
}

static Argv command_for(const Work *work, char **inputs, size_t count) {
    Argv command = {0};
    argv_add_all(&command, &work->command);
    argv_add_all(&command, &(Argv){inputs, count});
    argv_add_all(&command, &work->build->flags);
    return command;
}

/* Frees the command. Only the first failure is shown, since the other units would repeat it. */
static bool run(Work *work, Argv *command) {
    Bytes output;
    Error error;
    int status = argv_run(command, &output, &error), clean = EXIT_CLEAN;
    bool first = status && atomic_compare_exchange_strong(&work->status, &clean,
                                                          status < 0 ? EXIT_BROKEN : EXIT_USAGE);
    if (first)
        error_set(&work->error, "%s does not compile: %s", work->build->title, error.text);
    if (output.size && (first || !status) && !work->quiet)
        fwrite(output.data, 1, output.size, stderr);
    bytes_free(&output);
    argv_free(command);
    return !status;
}

static Inputs ask_inputs(const Work *work) {
    const Build *build = work->build;
    Inputs inputs = inputs_ask(
        &(Toolchain){&work->command, build->units.words[0], &build->flags, build_is_cuda(build)});
    for (size_t i = 1; i < build->units.count; i++)
        inputs_add_file(&inputs, build->units.words[i]);
    stamp_add(&inputs.exact, work->version.data, work->version.size);
    marking_add_to_stamp(build, &inputs.exact);
    return inputs;
}

/* A file that was saved while it was being compiled must not pass for the one of the key. */
static bool is_undisturbed(Work *work) {
    const Inputs *inputs = &work->build->inputs;
    work->disturbed = inputs->known && !inputs_held_still(inputs);
    return !work->disturbed ||
           fail(&work->error, "%s changed while it was being compiled", work->build->title);
}

static Path object_of(const Work *work, size_t unit) {
    return path_of("%s/%zu.o", work->draft.text, unit);
}

static void *compile_units(void *shared) {
    Work *work = shared;
    const Argv *units = &work->build->units;
    for (size_t unit; !work->status && (unit = work->next_unit++) < units->count;) {
        Path object = object_of(work, unit), part = path_of("%s.part", object.text);
        if (!path_exists(object.text)) {
            Argv command = command_for(work, &units->words[unit], 1);
            argv_add(&command, "-c");
            argv_add(&command, "-o");
            argv_add(&command, "%s", part.text);
            if (!run(work, &command) || rename(part.text, object.text) != 0)
                continue;
        }
        if (!work->quiet && isatty(STDERR_FILENO))
            fprintf(stderr, "  %zu of %zu\r", ++work->units_done, units->count);
    }
    return NULL;
}

static Argv compile_objects(Work *work) {
    int64_t wanted = min_of(core_count(), machine_memory() / UNIT_MEMORY) - 1, started = 0;
    pthread_t *threads = allocate((size_t)max_of(wanted, 0), sizeof *threads);
    while (started < wanted && pthread_create(&threads[started], NULL, compile_units, work) == 0)
        started++;
    compile_units(work);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    free(threads);
    Argv objects = {0};
    for (size_t unit = 0; unit < work->build->units.count; unit++)
        argv_add(&objects, "%s", object_of(work, unit).text);
    return objects;
}

static bool compile(Work *work, const char *library) {
    const Argv *units = &work->build->units;
    Argv objects = units->count > 1 ? compile_objects(work) : (Argv){0};
    const Argv *inputs = objects.count ? &objects : units;
    Argv command = command_for(work, inputs->words, inputs->count);
    argv_add(&command, "-lm");
    argv_add(&command, "-o");
    argv_add(&command, "%s", library);
    bool made = !work->status && run(work, &command);
    argv_free(&command);
    argv_free(&objects);
    return made;
}

static bool compile_into(Work *work, const CacheEntry *entry, const char *library) {
    if (!work->quiet)
        fprintf(stderr, "compiling %s\n", work->build->title);
    cache_sweep();
    work->draft = path_of("%s/draft-%d", entry->path.text, work->build->resumable ? 0 : getpid());
    if (!work->build->resumable)
        folder_remove(work->draft.text);
    work->next_unit = work->units_done = 0;
    Path draft = path_of("%s/%s", work->draft.text, path_last_part(library));
    if (!folder_make(work->draft.text, &work->error))
        return false;
    Marking *marking = marking_begin(work->build, &work->command, draft.text);
    bool compiled = compile(work, draft.text);
    marking_end(marking, compiled ? library : NULL);
    bool made = compiled && is_undisturbed(work) &&
                (rename(draft.text, library) == 0 ||
                 fail(&work->error, "%s: the compiler left no library: %s", work->build->title,
                      strerror(errno)));
    folder_remove(work->draft.text);
    return made;
}

static bool fetch(Work *work, const char *name, Path *library) {
    Inputs *inputs = &work->build->inputs;
    inputs_free(inputs);
    *inputs = ask_inputs(work);
    /* A build whose inputs are not all known gets a key that no other has. */
    Stamp key = inputs->exact;
    if (!inputs->known)
        stamp_add(&key, (double[]){now(), getpid()}, sizeof(double[2]));
    if (work->only_looks)
        return cache_find(key, name, library);
    CacheEntry entry;
    if (!cache_entry_open(&entry, key, &work->error))
        return false;
    *library = path_of("%s/%s.so", entry.path.text, name);
    bool ready = path_exists(library->text) || compile_into(work, &entry, library->text);
    cache_entry_close(&entry);
    return ready;
}

static bool make_library(Work *work, const char *name, Path *library) {
    const char *source = work->build->units.words[0];
    bool ready = compiler_find(source, &work->command, &work->version, &work->error);
    if (ready) {
        compiler_add_flags(&work->command, source, &work->build->flags);
        ready = fetch(work, name, library) || (work->disturbed && fetch(work, name, library));
    }
    argv_free(&work->command);
    bytes_free(&work->version);
    return ready;
}

int build_target(Build *build, TargetFile *file, Error *error) {
    Work work = {.build = build};
    Path library;
    bool ready = make_library(&work, file->name, &library) &&
                 target_file_at(library.text, file, &work.error);
    *error = work.error;
    return ready ? EXIT_CLEAN : work.status ? work.status : EXIT_BROKEN;
}

bool build_is_cached(Build *build, const char *name, Path *library) {
    /* It takes seconds to ask nvcc for the key. */
    return cache_has_any(name) &&
           make_library(&(Work){.build = build, .only_looks = true}, name, library);
}

bool build_without_places(const Build *build, Path *library) {
    Build plain = {.title = build->title};
    Error ignored;
    argv_add_all(&plain.units, &build->units);
    argv_add_all(&plain.flags, &build->flags);
    argv_add_split(&plain.flags, "-w -D__LINE__=0 -D__FILE__='\"\"' -D__FILE_NAME__='\"\"'",
                   &ignored);
    bool ready = make_library(&(Work){.build = &plain, .quiet = true}, "plain", library);
    build_free(&plain);
    return ready;
}

void build_set_origin(Build *build, TargetFile *file, const char *source, const Argv *cflags) {
    if (cflags->count) {
        char *text = argv_text(cflags);
        argv_add(&build->options, "--cflags=%s", text);
        free(text);
    }
    free(build->origin.flags);
    free(build->origin.options);
    Argv flags = {0};
    argv_add_all(&flags, &build->flags);
    compiler_add_run_paths(&flags, build->units.words[0], &build->flags);
    file->origin = build->origin = (Origin){source, argv_text(&flags), argv_text(&build->options)};
    argv_free(&flags);
}

bool build_of_source(Build *build, TargetFile *file, const char *source, const Argv *flags,
                     Error *error) {
    *build = (Build){.title = source};
    Path whole = path_from_root(source);
    if (ending_of(source) == ENDING_CUDA && strpbrk(whole.text, "$`\"\\\n"))
        return fail(error,
                    "%s: nvcc hands its paths to a shell, so they cannot hold $, `, \" or \\",
                    whole.text);
    argv_add(&build->units, "%s", whole.text);
    if (build_is_cuda(build))
        argv_add_all(&build->marked_units, &build->units);
    argv_add_all(&build->flags, flags);
    build_set_origin(build, file, build->units.words[0], flags);
    return true;
}

void build_blame_source(const Build *build, const TargetFile *file, Error *error) {
    Error cause = *error;
    size_t length = strlen(file->path.text);
    if (build->title && !strncmp(cause.text, file->path.text, length))
        error_set(error, "%s%s", build->title, cause.text + length);
}

void build_free(Build *build) {
    argv_free(&build->units);
    argv_free(&build->marked_units);
    argv_free(&build->flags);
    argv_free(&build->options);
    inputs_free(&build->inputs);
    free(build->own_title);
    free(build->origin.flags);
    free(build->origin.options);
    *build = (Build){0};
}

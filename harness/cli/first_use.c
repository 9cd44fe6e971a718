#include "harness/cli/first_use.h"

#include "harness/case/fields.h"
#include "harness/case/input.h"
#include "harness/catalog/cccl.h"

#include <math.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* A known bug that could not be replayed might be reported as new. */
static bool first_dtype_will_do(const Job *job, const Entry *entry) {
    const Finding *finding;
    for (size_t at = 0; (finding = finding_set_next(&job->findings, entry->file.name, &at));)
        for (size_t i = 0; i < finding->inputs.count; i++)
            if (input_case(finding->inputs.items[i]).dtype != FIRST_DTYPE)
                return false;
    return entry->build.marked_units.count;
}

void first_use_begin(Job *job, Process *builder) {
    Argv command = {0}, wholes = {0};
    argv_add(&command, "%s", path_in_tree("libexec/sortfuzz-builder").text);
    Path work = path_from_root(job->out.work.text);
    argv_add(&command, "%s", work.text);
    Catalog *catalog = &job->catalog;
    for (Entry *entry = catalog->entries; entry < catalog->entries + catalog->count; entry++) {
        if (!entry->chosen || !entry->compiled_if_named || catalog_take_cached(entry))
            continue;
        entry->awaited = first_dtype_will_do(job, entry) ? AWAITED_IN_PART : AWAITED_WHOLE;
        argv_add(&wholes, "%s", entry->file.name);
        if (entry->awaited == AWAITED_IN_PART)
            argv_add(&command, "%s:first", entry->file.name);
    }
    argv_add_all(&command, &wholes);
    /* nvcc leaves its temporary files when it is killed. */
    const char *const environment[] = {"TMPDIR", work.text, NULL};
    Launch launch = {
        .argv = (const char *const *)command.words, .environment = environment, .core = -1};
    Error error;
    if (wholes.count && process_start(builder, &launch, &error))
        printf("compiling %zu target%s meanwhile, %s first\n", wholes.count, plural(wholes.count),
               dtype_name(FIRST_DTYPE));
    else if (wholes.count)
        job_lack(job, "%s", error.text);
    argv_free(&command);
    argv_free(&wholes);
}

static bool is_built(const Job *job, const Entry *entry, bool whole, Path *library) {
    Path link = path_of("%s/%s%s", job->out.work.text, entry->file.name, whole ? "" : ":first");
    return realpath(link.text, library->text);
}

static bool has_compiled_any(const Job *job) {
    Listing links;
    Error ignored;
    struct stat library;
    bool any = false;
    folder_list(job->out.work.text, &links, &ignored);
    for (size_t i = 0; i < links.count; i++)
        any |= stat(links.paths[i], &library) == 0 && path_ends_with(links.paths[i], ":first") &&
               library.st_mtime >= time(NULL) - (time_t)(now() - job->started);
    listing_free(&links);
    return any;
}

void first_use_wait(const Job *job, Process *builder, const Entry *entry, double deadline) {
    /* On a few cores one target may take longer than a run, which would then never get further. */
    if (!job->options->seconds && entry->awaited == AWAITED_IN_PART && !has_compiled_any(job))
        deadline = INFINITY;
    Path library;
    if (process_running(builder) && now() < deadline && !is_built(job, entry, false, &library)) {
        progress_clear();
        printf("waiting for %s to be compiled\n", entry->file.name);
        fflush(stdout);
    }
    while (process_running(builder) && now() < deadline && !stop_requested() &&
           !is_built(job, entry, true, &library) && !is_built(job, entry, false, &library))
        usleep(50000);
}

bool first_use_take(Job *job, const Process *builder, Entry *entry) {
    const char *name = entry->file.name;
    Path library;
    bool whole = is_built(job, entry, true, &library);
    bool taken = entry->cached = (whole || is_built(job, entry, false, &library)) &&
                                 target_file_at(library.text, &entry->file, &entry->reason);
    job->facts.unbuilt += !whole;
    entry->awaited = NOT_AWAITED;
    entry->chosen = taken;
    if (!taken) {
        if (!builder->pid && builder->status)
            error_set(&entry->reason, "it was not compiled; `sortfuzz run %s` shows why", name);
        else
            error_set(&entry->reason, "not compiled in time; name it, or give more --time");
        job_skip(job, entry);
        return false;
    }
    if (!job_takes(job, entry, true))
        return false;
    if (!whole)
        printf("%s has only %s: the other dtypes were not compiled in time\n", name,
               dtype_name(FIRST_DTYPE));
    return true;
}

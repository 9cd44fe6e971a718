#include "harness/cli/coverage.h"

#include "harness/executor/marked.h"
#include "harness/marks/kernel_lines.h"

#include <inttypes.h>

enum { MOST_LINES_SHOWN = 40 };

/* The table names only the files with kernels, so the compiler's list is better where we have it.
 */
static Argv sources_of(const Entry *entry) {
    Argv sources = {0};
    for (size_t i = 0; i < entry->build.inputs.files.count; i++)
        argv_add(&sources, "%s", path_from_root(entry->build.inputs.files.words[i]).text);
    Reached reached;
    Error ignored;
    bool sound = reached_open(&reached, &entry->file, &ignored);
    for (size_t i = 0; sound && i < reached.table.count; i++) {
        json_object_iter file;
        json_object_object_foreachC(reached.table.units[i].lines, file)
            argv_add(&sources, "%s", file.key);
    }
    reached_close(&reached);
    return sources;
}

static bool is_changed(const Entry *entry, const Diff *diff) {
    Argv sources = sources_of(entry);
    bool changed = false;
    for (size_t i = 0; i < sources.count && !changed; i++)
        for (size_t file = 0; file < diff->count; file++)
            changed |= diff_fit(&diff->files[file], sources.words[i]) > 0;
    argv_free(&sources);
    return changed;
}

/* One that cannot run is for the job to report. */
static bool ready_lines(Catalog *catalog, Entry *entry, Error *error) {
    if (entry->file.fork_server || !catalog_probe(catalog, entry, false) ||
        entry->profile.device != SORTFUZZ_CPU)
        return true;
    return (entry->file.host_reached_fd = shared_create(MAX_MARKS, error)) >= 0;
}

bool coverage_follow_diff(Job *job, Catalog *catalog) {
    size_t named = 0;
    bool demanded = job->options->diff;
    /* Only NEW's lines are reported. */
    bool changed = !demanded || !job->diff.count || catalog != &job->catalog;
    for (Entry *entry = catalog->entries;
         job->follows_diff && entry < catalog->entries + catalog->count; entry++) {
        if (!entry->named)
            continue;
        if (!ready_lines(catalog, entry, &job->error))
            return false;
        bool broken = !entry->runnable && !entry->file.fork_server;
        if (demanded && !broken && !entry->file.reached_fd && !entry->file.host_reached_fd)
            return fail(
                &job->error,
                "--diff needs coverage of lines, and %s has none; a C or C++ target has it, "
                "as does a .cu file, or a CUDA library built with MARKS",
                entry->file.name);
        named++;
        changed = changed || broken || is_changed(entry, &job->diff);
    }
    if (demanded && !named)
        return fail(&job->error, "--diff needs coverage of lines, so name a target that has it");
    return changed || fail(&job->error,
                           "--diff: no file that it changes, such as %s, is a source of the "
                           "target; give the diff of the files that are compiled",
                           job->diff.files[0].path);
}

bool coverage_open(Job *job) {
    const Options *options = job->options;
    if (options->diff && options->dry_run)
        return fail(&job->error, "--diff needs kernels to run, and --dry-run runs none");
    if (options->diff && options->no_marks)
        return fail(&job->error, "--diff needs kernel coverage, and --no-marks turns it off");
    if (options->diff && !diff_load(options->diff, &job->diff, &job->error))
        return false;
    job->follows_diff = options->diff;
    /* A comparison has yet to choose its targets. */
    return options->command == FOR_COMPARE || coverage_follow_diff(job, &job->catalog);
}

static void print_changes(const char *target, const char *kind, json_object *entry) {
    json_object *unreached = json_object_object_get(entry, "unreached");
    if (json_int(entry, "changed_lines") == 0) {
        printf("%s: no line that the diff adds or changes has code in %s\n", target,
               *kind ? "its kernels" : "it");
        return;
    }
    printf("%s: %" PRId64 " of %" PRId64 " changed %slines reached\n", target,
           json_int(entry, "changed_reached"), json_int(entry, "changed_lines"), kind);
    for (size_t i = 0; i < json_length(unreached) && i < MOST_LINES_SHOWN; i++) {
        json_object *place = json_object_array_get_idx(unreached, i);
        Path file = path_of("%s", json_text(place, "file"));
        text_tame(file.text, sizeof file.text);
        printf("  %s:%" PRId64 ": not reached\n", file.text, json_int(place, "line"));
    }
    if (json_length(unreached) > MOST_LINES_SHOWN)
        printf("  and %zu more, in summary.json\n", json_length(unreached) - MOST_LINES_SHOWN);
}

static bool save_lines(Job *job, const TargetFile *file, const KernelLines *lines, Error *error) {
    const char *target = file->name, *kind = file->reached_fd ? "kernel " : "";
    Path folder = path_of("%s/coverage", job->out.path.text);
    Path path = path_of("%s/%s.info", folder.text, target);
    if (!folder_make(folder.text, error))
        return false;
    FileDraft draft;
    kernel_lines_write_lcov(file_draft(&draft), lines);
    if (!file_save(path.text, &draft, error))
        return false;
    json_object *entry = summary_add_entry(job->summary, "kernel_coverage", target);
    json_put_text(entry, "path", path.text + strlen(job->out.path.text) + 1);
    json_put_int(entry, "lines", (int64_t)lines->count);
    json_put_int(entry, "reached", (int64_t)lines->reached);
    printf("%s: %zu of %zu %slines reached, in %s\n", target, lines->reached, lines->count, kind,
           path.text);
    if (job->follows_diff) {
        kernel_lines_compare(lines, &job->diff, entry);
        print_changes(target, kind, entry);
    }
    return true;
}

bool coverage_report(Job *job, const TargetFile *file, Error *error) {
    Reached reached;
    bool sound = reached_open(&reached, file, error);
    if (sound && reached.counts) {
        KernelLines lines = kernel_lines_of(&reached.table, reached.counts);
        sound = save_lines(job, file, &lines, error);
        free(lines.items);
    }
    reached_close(&reached);
    return sound;
}

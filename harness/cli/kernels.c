#include "harness/cli/kernels.h"

#include "harness/cli/seeds.h"
#include "harness/executor/marked.h"
#include "harness/report/kernel_lines.h"

#include <inttypes.h>
#include <sys/mman.h>

enum { MOST_LINES_SHOWN = 40 };

/* The table names only the files with kernels, so the compiler's list is better where we have it.
 */
static Argv sources_of(const Entry *entry) {
    Argv sources = {0};
    for (size_t i = 0; i < entry->build.inputs.files.count; i++)
        argv_add(&sources, "%s", path_from_root(entry->build.inputs.files.words[i]).text);
    Bytes library;
    MarkTable table;
    Error ignored;
    if (!file_read(marked_path(entry->file.path.text).text, MAX_LIBRARY_SIZE, &library, &ignored))
        return sources;
    bool sound = mark_table_read(library, true, &table, &ignored);
    for (size_t i = 0; sound && i < table.count; i++) {
        json_object_iter file;
        json_object_object_foreachC(table.units[i].lines, file) argv_add(&sources, "%s", file.key);
    }
    mark_table_free(&table);
    bytes_free(&library);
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

static bool has_marks(const Entry *entry) {
    if (entry->probed)
        return entry->file.reached_fd;
    return !entry->build.units.count && path_exists(marked_path(entry->file.path.text).text);
}

bool kernels_can_follow_diff(Job *job, const Catalog *catalog) {
    if (!job->options->diff)
        return true;
    size_t named = 0;
    /* Only NEW's lines are reported. */
    bool changed = !job->diff.count || catalog != &job->catalog;
    for (const Entry *entry = catalog->entries; entry < catalog->entries + catalog->count;
         entry++) {
        /* One that cannot run is for the job to report. */
        bool broken = entry->probed && !entry->runnable && !entry->file.fork_server;
        if (entry->named && !broken && !has_marks(entry))
            return fail(&job->error,
                        "--diff needs kernel coverage, and %s has none; only a .cu file, or a CUDA "
                        "library built with MARKS, has it",
                        entry->file.name);
        named += entry->named;
        changed |= entry->named && (broken || is_changed(entry, &job->diff));
    }
    if (!named)
        return fail(&job->error, "--diff needs kernel coverage, so name a target that has it");
    return changed || fail(&job->error,
                           "--diff: no file that it changes, such as %s, is a source of the "
                           "target's kernels; give the diff of the files that are compiled",
                           job->diff.files[0].path);
}

int kernels_open(Job *job) {
    const Options *options = job->options;
    if (options->dry_run && (options->sanitize || options->diff)) {
        error_set(&job->error, "--%s needs kernels to run, and --dry-run runs none",
                  options->sanitize ? "sanitize" : "diff");
        return EXIT_USAGE;
    }
    if (options->diff && options->no_marks) {
        error_set(&job->error, "--diff needs kernel coverage, and --no-marks turns it off");
        return EXIT_USAGE;
    }
    if (options->diff && !diff_load(options->diff, &job->diff, &job->error))
        return EXIT_USAGE;
    /* A comparison has yet to choose its targets. */
    if (options->command != FOR_COMPARE && !kernels_can_follow_diff(job, &job->catalog))
        return EXIT_USAGE;
    Path program;
    return !options->sanitize || sanitizer_find(&program, &job->error) ? EXIT_CLEAN : EXIT_BROKEN;
}

static json_object *add_entry(const Job *job, const char *list, const char *target) {
    json_object *entries = json_object_object_get(job->summary, list);
    json_object *entry = json_append_object(entries ? entries : json_put_array(job->summary, list));
    json_put_text(entry, "target", target);
    return entry;
}

static void print_changes(const char *target, json_object *entry) {
    json_object *unreached = json_object_object_get(entry, "unreached");
    if (json_int(entry, "changed_lines") == 0) {
        printf("%s: no line that the diff adds or changes has code in its kernels\n", target);
        return;
    }
    printf("%s: %" PRId64 " of %" PRId64 " changed kernel lines reached\n", target,
           json_int(entry, "changed_reached"), json_int(entry, "changed_lines"));
    for (size_t i = 0; i < json_length(unreached) && i < MOST_LINES_SHOWN; i++) {
        json_object *place = json_object_array_get_idx(unreached, i);
        Path file = path_of("%s", json_text(place, "file"));
        text_tame(file.text, sizeof file.text);
        printf("  %s:%" PRId64 ": not reached\n", file.text, json_int(place, "line"));
    }
    if (json_length(unreached) > MOST_LINES_SHOWN)
        printf("  and %zu more, in summary.json\n", json_length(unreached) - MOST_LINES_SHOWN);
}

static bool save_lines(Job *job, const char *target, const KernelLines *lines, Error *error) {
    Path folder = path_of("%s/coverage", job->out.path.text);
    Path path = path_of("%s/%s.info", folder.text, target);
    if (!folder_make(folder.text, error))
        return false;
    FileDraft draft;
    kernel_lines_write_lcov(file_draft(&draft), lines);
    if (!file_save(path.text, &draft, error))
        return false;
    json_object *entry = add_entry(job, "kernel_coverage", target);
    json_put_text(entry, "path", path.text + strlen(job->out.path.text) + 1);
    json_put_int(entry, "lines", (int64_t)lines->count);
    json_put_int(entry, "reached", (int64_t)lines->reached);
    printf("%s: %zu of %zu kernel lines reached, in %s\n", target, lines->reached, lines->count,
           path.text);
    if (job->options->diff) {
        kernel_lines_compare(lines, &job->diff, entry);
        print_changes(target, entry);
    }
    return true;
}

bool kernels_report_lines(Job *job, const TargetFile *file, Error *error) {
    if (!file->reached_fd)
        return true;
    Path path = marked_path(file->path.text);
    Bytes library;
    if (!file_read(path.text, MAX_LIBRARY_SIZE, &library, error))
        return false;
    MarkTable table;
    bool sound = mark_table_read(library, true, &table, error) || fail_in(error, path.text);
    uint8_t *counts = sound ? shared_map(file->reached_fd, 0, MAX_MARKS, error) : NULL;
    if ((sound = counts)) {
        KernelLines lines = kernel_lines_of(&table, counts);
        sound = save_lines(job, file->name, &lines, error);
        free(lines.items);
        munmap(counts, MAX_MARKS);
    }
    mark_table_free(&table);
    bytes_free(&library);
    return sound;
}

bool kernels_may_sanitize(const Job *job, const Triage *triage) {
    const Runner *runner = triage->runner;
    bool fits = runner->profile.device == SORTFUZZ_CUDA && !runner->profile.python;
    if (job->options->sanitize && !fits)
        printf("%s is not a compiled CUDA target, so --sanitize skips it\n", runner->file->name);
    return job->options->sanitize && fits && !triage->broken && !stop_requested();
}

void kernels_end_sanitizing(Job *job, Sanitizers *sanitizers) {
    const char *target = sanitizers->plain->runner->file->name;
    sanitizers_close(sanitizers);
    for (Tool tool = TOOL_MEMCHECK; tool < TOOL_COUNT; tool++) {
        uint64_t checked = sanitizers->checked[tool], passed_over = sanitizers->passed_over[tool];
        if (!checked && !passed_over)
            continue;
        json_object *entry = add_entry(job, "sanitized", target);
        json_put_text(entry, "tool", tool_name(tool));
        json_put_int(entry, "checked", (int64_t)checked);
        json_put_int(entry, "passed_over", (int64_t)passed_over);
        printf("%s: %" PRIu64 " checked under %s", target, checked, tool_name(tool));
        printf(passed_over ? ", %" PRIu64 " skipped\n" : "\n", passed_over);
    }
}

double kernels_sanitize_corpus(Job *job, Triage *triage, double fuzzed_seconds) {
    if (!kernels_may_sanitize(job, triage))
        return 0;
    double start = now();
    const char *target = triage->runner->file->name;
    BytesList inputs = {0};
    Sanitizers sanitizers = sanitizers_open(triage);
    triage->broken = !seeds_add(&inputs, path_of("%s/corpus/%s", job->out.path.text, target).text,
                                &triage->error);
    sanitize_corpus(&sanitizers, &inputs, fuzzed_seconds);
    kernels_end_sanitizing(job, &sanitizers);
    bytes_list_free(&inputs);
    return now() - start;
}

#include "harness/cli/kernels.h"

#include "harness/cli/seeds.h"
#include "harness/executor/marked.h"
#include "harness/report/kernel_lines.h"

#include <inttypes.h>
#include <sys/mman.h>

enum { MOST_LINES_SHOWN = 40 };

int kernels_open(Job *job) {
    const Options *options = job->options;
    if (options->dry_run && (options->sanitize || options->diff)) {
        error_set(&job->error, "--%s needs kernels to run, and --dry-run runs none",
                  options->sanitize ? "sanitize" : "diff");
        return EXIT_USAGE;
    }
    if (options->diff && options->no_marks) {
        error_set(&job->error, "--diff needs marks, and --no-marks turns them off");
        return EXIT_USAGE;
    }
    if (options->diff && !diff_load(options->diff, &job->diff, &job->error))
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
    if (!file->reached_fd) {
        if (job->options->diff)
            printf("%s has no marked kernels, so --diff says nothing of it\n", file->name);
        return true;
    }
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
    const Prober *prober = triage->prober;
    bool fits = prober->profile.device == SORTFUZZ_CUDA && !prober->profile.python;
    if (job->options->sanitize && !fits)
        printf("%s is no compiled CUDA target, so --sanitize passes over it\n", prober->file->name);
    return job->options->sanitize && fits && !triage->broken && !stop_requested();
}

void kernels_end_sanitizing(Job *job, Sanitizers *sanitizers) {
    const char *target = sanitizers->plain->prober->file->name;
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
        printf(passed_over ? ", %" PRIu64 " passed over\n" : "\n", passed_over);
    }
}

double kernels_sanitize_corpus(Job *job, Triage *triage, double fuzzed_seconds) {
    if (!kernels_may_sanitize(job, triage))
        return 0;
    double start = now();
    const char *target = triage->prober->file->name;
    BytesList inputs = {0};
    Sanitizers sanitizers = sanitizers_open(triage);
    triage->broken = !seeds_add(&inputs, path_of("%s/corpus/%s", job->out.path.text, target).text,
                                &triage->error);
    sanitize_corpus(&sanitizers, &inputs, fuzzed_seconds);
    kernels_end_sanitizing(job, &sanitizers);
    bytes_list_free(&inputs);
    return now() - start;
}

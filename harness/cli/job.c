#include "harness/cli/job.h"

#include "harness/cli/coverage.h"
#include "harness/cli/sanitizing.h"
#include "harness/executor/dry.h"
#include "harness/report/runs.h"

#include <inttypes.h>

int job_open(Job *job, const Options *options, const Words *targets) {
    *job = (Job){.options = options, .started = now()};
    if (!catalog_open(&job->catalog, options_for_catalog(options), &job->error))
        return EXIT_BROKEN;
    for (size_t i = 0; i < targets->count; i++)
        if (!catalog_choose(&job->catalog, targets->items[i], &job->error))
            return EXIT_USAGE;
    for (Entry *entry = job->catalog.entries; entry < job->catalog.entries + job->catalog.count;
         entry++)
        if (entry->own && !catalog_probe(&job->catalog, entry, targets->count > 1) &&
            entry->bad_file) {
            job->error = entry->reason;
            return EXIT_USAGE;
        }
    int status = coverage_open(job) ? sanitizing_open(job) : EXIT_USAGE;
    if (status != EXIT_CLEAN)
        return status;
    const char *known = options_known(options);
    return !known || finding_set_load(&job->findings, known, true, &job->error) ? EXIT_CLEAN
                                                                                : EXIT_USAGE;
}

int job_start(Job *job) {
    stop_on_signals();
    if (!out_open(&job->out, job->options->out, &job->error))
        return EXIT_BROKEN;
    if (!finding_set_load(&job->findings, path_of("%s/crashes", job->out.path.text).text, false,
                          &job->error))
        return EXIT_USAGE;
    job->summary = summary_create(job->options->seed);
    return EXIT_CLEAN;
}

void job_tell(Job *job) {
    progress_clear();
    for (; job->told < job->facts.missing.count; job->told++)
        fprintf(stderr, "sortfuzz: %s\n", (char *)job->facts.missing.items[job->told].data);
}

static int conclude(Job *job) {
    Error error;
    run_verdict_put(job->summary, &job->facts);
    summary_set_outcome(job->summary, job->options->strict);
    if (!summary_save(job->summary, now() - job->started, &job->out, &error))
        job_lack(job, "%s", error.text);
    json_object *gone;
    for (size_t at = 0; (gone = list_next(job->summary, "gone", &at));)
        if (json_text(gone, "command")[0])
            printf("%s%s\n", dry_mark(job->dry), gone_words(gone).text);
    RunVerdict verdict = run_verdict(&job->facts);
    printf("%s%s\n", dry_mark(job->dry), verdict.text);
    return verdict.status;
}

int job_close(Job *job, int status) {
    if (status != EXIT_CLEAN)
        complain(status, &job->error);
    else if (job->summary)
        status = conclude(job);
    json_object_put(job->summary);
    facts_free(&job->facts);
    out_close(&job->out);
    finding_set_free(&job->findings);
    diff_free(&job->diff);
    catalog_close(&job->catalog);
    return status;
}

/* False for a target that is sound, and only has nothing to do under these options. */
static bool has_work(const Options *options, Entry *entry) {
    const Profile *profile = &entry->profile;
    if (options->huge && !profile->dry)
        return profile->max_count >= HUGE_SIZE * 2 - 1 || profile->accepts & SORTFUZZ_STRIDED ||
               fail(&entry->reason, "it does not support huge cases");
    return entry->named || !options->stresses || options->stresses & profile_stresses(profile) ||
           fail(&entry->reason, "it supports none of the stresses that --stress names");
}

void job_skip(Job *job, const Entry *entry) {
    printf("%s is skipped: %s\n", entry->file.name, entry->reason.text);
    summary_add_skipped(job->summary, entry->file.name, entry->reason.text);
}

bool job_takes(Job *job, Entry *entry, bool check_gpu) {
    bool runnable = catalog_probe(&job->catalog, entry, check_gpu);
    entry->chosen = runnable && has_work(job->options, entry);
    if (entry->chosen && entry->file.dry && !job->options->dry_run)
        printf("%s%s runs only its host code: %s\n", dry_mark(true), entry->file.name,
               job->catalog.gpu_reason.text);
    if (entry->named && !runnable) {
        job_lack(job, "%s cannot run: %s", entry->file.name, entry->reason.text);
        summary_add_skipped(job->summary, entry->file.name, entry->reason.text);
    } else if (!entry->chosen) {
        job_skip(job, entry);
    }
    return entry->chosen;
}

size_t job_drop_unrunnable(Job *job) {
    Catalog *catalog = &job->catalog;
    size_t chosen = 0, left = 0, dry = 0;
    for (size_t i = 0; i < catalog->count; i++)
        chosen += catalog->entries[i].chosen;
    catalog_warm(catalog, chosen > 1);
    /* One named target needs no GPU context made just to see that there is a GPU. */
    for (Entry *entry = catalog->entries; entry < catalog->entries + catalog->count; entry++)
        if (entry->chosen &&
            (entry->awaited || job_takes(job, entry, chosen > 1 || !entry->named))) {
            left++;
            dry += entry->file.dry;
        }
    job->dry = dry > 0 && dry == left;
    /* --time is for fuzzing, however long the compiler took. */
    job->started += catalog->compile_seconds;
    catalog->compile_seconds = 0;
    return left;
}

void job_print_opening(const Job *job) {
    const Options *options = job->options;
    printf("%sseed %" PRIu64 ", %s, %d lane%s, output in %s\n", dry_mark(job->dry), options->seed,
           engine_name(options->engine), options->jobs, plural(options->jobs), job->out.path.text);
}

#include "harness/cli/job.h"

#include "harness/cli/kernels.h"
#include "harness/executor/dry.h"
#include "harness/report/ways.h"

#include <inttypes.h>

int job_open(Job *job, const Options *options, const Words *targets) {
    *job = (Job){.options = options, .started = now(), .progress = progress_create()};
    job->progress.marks_fixed = options->mark_fixed;
    if (!catalog_open(&job->catalog, options, &job->error))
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
    int status = kernels_open(job);
    if (status != EXIT_CLEAN)
        return status;
    const char *known = options_known(options);
    return !known || ledger_load(&job->ledger, known, true, &job->error) ? EXIT_CLEAN : EXIT_USAGE;
}

int job_start(Job *job) {
    stop_on_signals();
    if (!out_open(&job->out, job->options->out, &job->error))
        return EXIT_BROKEN;
    if (!ledger_load(&job->ledger, path_of("%s/crashes", job->out.path.text).text, false,
                     &job->error))
        return EXIT_USAGE;
    job->summary = summary_create(job->options->seed);
    return EXIT_CLEAN;
}

static int status_of(const Job *job) {
    return job->failing ? EXIT_FINDING : job->broken ? EXIT_BROKEN : EXIT_CLEAN;
}

static int conclude(Job *job) {
    Error error;
    if (!job->checked && !job->broken && !job->failing) {
        error_set(&error, "nothing was checked");
        job->broken = complain(true, &error);
    }
    summary_set_outcome(job->summary, status_of(job), job->options->strict);
    if (!summary_save(job->summary, now() - job->started, &job->out, &error))
        job->broken = complain(true, &error);
    return status_of(job);
}

int job_close(Job *job, int status) {
    if (status != EXIT_CLEAN)
        complain(status, &job->error);
    else if (job->summary)
        status = conclude(job);
    json_object_put(job->summary);
    out_close(&job->out);
    ledger_free(&job->ledger);
    diff_free(&job->diff);
    catalog_close(&job->catalog);
    return status;
}

/* False for a target that is sound, and only has nothing to do under these options. */
static bool has_work(const Options *options, Entry *entry) {
    const Profile *profile = &entry->profile;
    if (options->huge && !profile->dry)
        return profile->max_count >= HUGE_SIZE * 2 - 1 || profile->accepts & SORTFUZZ_STRIDED ||
               fail(&entry->reason, "it takes no huge case");
    return entry->named || !options->stresses || options->stresses & profile_stresses(profile) ||
           fail(&entry->reason, "it allows none of the stresses that --stress names");
}

size_t job_drop_unrunnable(Job *job) {
    Catalog *catalog = &job->catalog;
    size_t chosen = 0, left = 0, dry = 0;
    catalog_warm(catalog);
    for (size_t i = 0; i < catalog->count; i++)
        chosen += catalog->entries[i].chosen;
    for (Entry *entry = catalog->entries; entry < catalog->entries + catalog->count; entry++) {
        if (!entry->chosen)
            continue;
        /* One named target needs no GPU context made just to see that there is a GPU. */
        bool runnable = catalog_probe(catalog, entry, chosen > 1 || !entry->named);
        entry->chosen = runnable && has_work(job->options, entry);
        left += entry->chosen;
        dry += entry->chosen && entry->file.dry;
        if (entry->chosen && entry->file.dry && !job->options->dry_run)
            printf("%s%s runs only its host code: %s\n", dry_mark(true), entry->file.name,
                   catalog->gpu_reason.text);
        if (entry->chosen)
            continue;
        bool broken = entry->named && !runnable;
        job->broken |= broken;
        fprintf(broken ? stderr : stdout, "%s%s %s: %s\n", broken ? "sortfuzz: " : "",
                entry->file.name, broken ? "cannot run" : "is left out", entry->reason.text);
        summary_add_skipped(job->summary, entry->file.name, entry->reason.text);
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

/* What a run learns of a finding is written only in the run's own folder. */
static bool save(void *owner, Finding *finding, const Dossier *dossier, Error *error) {
    Job *job = owner;
    if (dossier)
        return out_save_finding(&job->out, finding, dossier, entry_word(job->entry), error);
    Path own = path_of("%s/crashes/%s/%s", job->out.path.text, finding->target, finding->id);
    return strcmp(own.text, finding->folder.text) != 0 || ways_update(finding, error);
}

static void announce(void *owner, const Finding *finding, const Profile *profile) {
    progress_finding(&((Job *)owner)->progress, finding, profile);
}

Triage job_begin_turn(Job *job, const Entry *entry, double deadline) {
    job->entry = entry;
    job->ledger.hidden = ALL_SANITIZERS;
    Prober *prober =
        prober_create(&entry->file, &entry->profile, job->options->gpu, job->options->timeout);
    prober->memory =
        job->options->memory || !job->options->huge ? job->options->memory : usual_memory();
    return (Triage){prober,       &job->ledger,         {job, save, announce},
                    job->started, .deadline = deadline, .strict = job->options->strict};
}

void job_add_target(Job *job, Triage *triage, const Tally *tally) {
    const Entry *entry = job->entry;
    if (!triage->broken)
        triage->broken = !kernels_report_lines(job, &entry->file, &triage->error);
    job->ledger.hidden = 0;
    summary_add_target(job->summary, triage, tally, &job->out);
    job->checked += tally->checked;
    const Finding *finding;
    for (size_t at = 0; (finding = ledger_next(triage->ledger, entry->file.name, &at));)
        job->failing += finding_fails(finding, entry->profile.library, triage->strict);
    job->ledger.hidden = ALL_SANITIZERS;
    if (triage->broken) {
        error_prefix(&triage->error, path_of("%s cannot run", entry->file.name).text);
        job->broken = complain(true, &triage->error);
    }
}

void job_end_turn(Job *job, Triage *triage, const Tally *tally) {
    job_add_target(job, triage, tally);
    prober_destroy(triage->prober);
}

#include "harness/cli/job.h"
#include "harness/cli/saved.h"
#include "harness/engine/board.h"

#include <inttypes.h>
#include <math.h>

static const double USUAL_SECONDS = 60;

static bool add_seeds(BytesList *seeds, const char *path, Error *error) {
    SavedList saved = {0};
    Ledger ignored = {0};
    bool sound = saved_gather(&saved, path, &ignored, error);
    for (const Saved *item = saved.items; sound && item < saved.items + saved.count; item++) {
        if (item->input.size <= MAX_ENGINE_INPUT)
            bytes_list_add(seeds, bytes_copy(item->input.data, item->input.size));
        else
            printf("%s is left out: an engine takes inputs of up to %d KiB; `sortfuzz replay` runs "
                   "it\n",
                   item->path, MAX_ENGINE_INPUT >> 10);
    }
    saved_free(&saved);
    ledger_free(&ignored);
    return sound;
}

static void show_progress(void *owner, const Tally *tally) {
    progress_show(&((Job *)owner)->progress, tally);
}

/* `seeds` gains what earlier runs left for this target, for as long as its turn lasts. */
static int fuzz_target(Job *job, const Entry *entry, BytesList *seeds, double turn_end,
                       double run_end) {
    const Options *options = job->options;
    Path corpus = path_of("%s/corpus/%s", job->out.path.text, entry->file.name);
    size_t given = seeds->count;
    if (!folder_make(corpus.text, &job->error))
        return EXIT_BROKEN;
    if (!add_seeds(seeds, corpus.text, &job->error))
        return EXIT_USAGE;
    Orders orders = {options->engine, options->jobs,     options->seed,      options->runs,
                     turn_end,        options->feedback, options->first,     options->mix,
                     seeds,           corpus.text,       job->out.work.text, show_progress};
    /* Triage may borrow from the targets to come, and run a little past the end. */
    double overtime = fmin(fmax((run_end - job->started) / 10, 3), 30);
    Triage triage =
        job_begin_turn(job, entry, fmin(turn_end + (run_end - turn_end) / 2, run_end) + overtime);
    if (!isfinite(run_end))
        triage.deadline = INFINITY;
    triage.prober->deadline = triage.deadline + options->timeout;
    Tally tally = {0};
    progress_begin(&job->progress, entry->file.name, run_end);
    campaign_run(&orders, &triage, &tally);
    if (!triage.broken || tally.checked)
        progress_end(&job->progress, &tally);
    if (!tally.checked && !triage.broken && !job->progress.findings && !stop_requested())
        triage.broken = !fail(&triage.error, "%s",
                              tally.unsupported ? "it supports none of the cases that it declares"
                                                : "it checked nothing in its share of --time");
    job_end_turn(job, &triage, &tally);
    while (seeds->count > given)
        bytes_free(&seeds->items[--seeds->count]);
    return EXIT_CLEAN;
}

static int fuzz_all(Job *job, BytesList *seeds) {
    const Options *options = job->options;
    size_t left = job_drop_unrunnable(job);
    if (job->broken)
        return EXIT_CLEAN;
    double end = job->started + (options->seconds ? options->seconds
                                 : options->runs  ? INFINITY
                                                  : USUAL_SECONDS);
    printf("seed %" PRIu64 ", %s, %d lane%s, output in %s\n", options->seed,
           engine_name(options->engine), options->jobs, options->jobs == 1 ? "" : "s",
           job->out.path.text);
    int status = EXIT_CLEAN;
    for (size_t i = 0; i < job->catalog.count && status == EXIT_CLEAN && !stop_requested(); i++)
        if (job->catalog.entries[i].chosen)
            status = fuzz_target(job, &job->catalog.entries[i], seeds,
                                 now() + (end - now()) / (double)left--, end);
    if (stop_requested())
        puts("stopped by a signal; the next run with this --out goes on from here");
    return status;
}

int command_run(const Options *options) {
    Job job;
    BytesList seeds = {0};
    int status = job_open(&job, options, &options->operands);
    if (options->operands.count == 0)
        catalog_choose_real(&job.catalog);
    Path shipped = path_in_tree("share/sortfuzz/corpus");
    if (status == EXIT_CLEAN &&
        !add_seeds(&seeds, options->corpus ? options->corpus : shipped.text, &job.error))
        status = EXIT_USAGE;
    status = status ? status : job_start(&job);
    status = status ? status : fuzz_all(&job, &seeds);
    bytes_list_free(&seeds);
    return job_close(&job, status);
}

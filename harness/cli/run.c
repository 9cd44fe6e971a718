#include "harness/cli/first_use.h"
#include "harness/cli/kernels.h"
#include "harness/cli/seeds.h"
#include "harness/fuzz/huge.h"
#include "harness/fuzz/schedule.h"

#include <math.h>

/* One target, over all its turns. */
typedef struct TargetRun {
    Entry *entry;
    Triage triage;
    Stats stats;
    int findings;
    bool open; /* it has begun, and is not yet in the summary */
} TargetRun;

typedef struct Run {
    Job job; /* first, since a campaign calls back with its address */
    BytesList seeds;
    Process builder;
    double end;
    TargetRun *target_runs;
    size_t count;
    /* The turn in hand. */
    TargetRun *target_run;
    CampaignConfig config;
    double share; /* its length, if it may be given up early, or 0 */
} Run;

static void watch_turn(void *owner, const Stats *turn) {
    Run *run = owner;
    progress_show(&run->job.progress, turn);
    if (run->share && schedule_is_settled(turn, run->share))
        run->config.deadline = 0;
}

static void observe_huge(void *owner, int power, const Case *c, const Verdict *verdict,
                         double seconds) {
    Run *run = owner;
    progress_huge(&run->job.progress, power, c, verdict, seconds);
}

static bool gather_seeds(Run *run, Corpus *corpus) {
    Job *job = &run->job;
    size_t common = run->seeds.count;
    if (!seeds_add_own(&run->seeds, job->options, run->target_run->entry->file.name, corpus->folder,
                       &job->error))
        return false;
    corpus_arrange(corpus, &run->seeds, common);
    return true;
}

/* Triage may borrow from the turns to come, and run a little past the end. */
static double triage_deadline(const Run *run, double turn_end) {
    double overtime = fmin(fmax((run->end - run->job.started) / 10, 3), 30);
    return isfinite(run->end) ? fmin(turn_end + (run->end - turn_end) / 2, run->end) + overtime
                              : INFINITY;
}

static void fuzz(Run *run, Corpus *corpus, double turn_end) {
    Job *job = &run->job;
    const Options *options = job->options;
    TargetRun *target_run = run->target_run;
    Triage *triage = &target_run->triage;
    if (!target_run->open)
        *triage = job_begin_turn(job, target_run->entry, turn_end);
    target_run->open = true;
    job->entry = target_run->entry;
    triage->deadline = triage_deadline(run, turn_end);
    run->config = (CampaignConfig){
        .engine = options->engine,
        .lanes = options->jobs,
        .seed = target_run->stats.turns ? mix(options->seed) : options->seed,
        .runs = options->runs,
        .deadline = turn_end,
        .feedback = options->feedback,
        .later_turn = target_run->stats.turns > 0,
        .first = options->first,
        .mix = options->mix,
        .stresses = options->stresses,
        .diff = job->follows_diff ? &job->diff : NULL,
        .seeds = &run->seeds,
        .corpus_folder = corpus->folder,
        .work = job->out.work.text,
        .progress = watch_turn,
        .corpus = corpus,
    };
    Stats turn = {0};
    progress_begin(&job->progress, &target_run->entry->file, run->end);
    job->progress.findings = target_run->findings;
    if (options->huge && !target_run->entry->file.dry)
        huge_run(&run->config, triage, &turn, observe_huge);
    else
        campaign_run(&run->config, triage, &turn);
    runner_rest(triage->runner);
    if (!triage->broken || turn.checked)
        progress_end(&job->progress, &turn);
    target_run->findings = job->progress.findings;
    stats_add(&target_run->stats, &turn);
    target_run->stats.imported += corpus->imported;
    target_run->stats.distilled += corpus->removed;
}

static void close_target_run(Run *run, TargetRun *target_run) {
    if (!target_run->open)
        return;
    run->job.entry = target_run->entry;
    run->end += kernels_sanitize_corpus(&run->job, &target_run->triage, target_run->stats.seconds);
    job_end_turn(&run->job, &target_run->triage, &target_run->stats);
    target_run->open = false;
}

/* The seeds gain the target's own for as long as its turn lasts. */
static int take_turn(Run *run, TargetRun *target_run, double seconds) {
    Job *job = &run->job;
    /* What a dry run finds is apart, since much of it is too large for any other. */
    char name[sizeof target_run->entry->file.name + 4];
    SET_TEXT(name, "%s%s", target_run->entry->file.name, target_run->entry->file.dry ? ".dry" : "");
    Path folder = path_of("%s/corpus/%s", job->out.path.text, name);
    Corpus corpus = {.folder = folder.text,
                     .share = job->options->share,
                     .target = name,
                     .keeps_all = job->options->no_marks};
    double turn_end = now() + seconds;
    size_t common = run->seeds.count;
    run->target_run = target_run;
    int status = !folder_make(corpus.folder, &job->error) ? EXIT_BROKEN
                 : !gather_seeds(run, &corpus)            ? EXIT_USAGE
                                                          : EXIT_CLEAN;
    if (status == EXIT_CLEAN)
        fuzz(run, &corpus, turn_end);
    corpus_close(&corpus);
    bytes_list_cut(&run->seeds, common);
    return status;
}

/* With --runs or --first, a target has one turn, and what it leaves goes to those after it. */
static int first_turns(Run *run) {
    const Options *options = run->job.options;
    bool single =
        run->count == 1 || options->runs || options->first || options->huge || !options->feedback;
    double equal = (run->end - now()) / (double)run->count;
    for (size_t i = 0; i < run->count && !stop_requested(); i++) {
        TargetRun *target_run = &run->target_runs[i];
        if (target_run->entry->awaited &&
            !first_use_await(&run->job, &run->builder, target_run->entry,
                             run->end - equal * (double)(run->count - i) / 2))
            continue;
        double share = (run->end - now()) / (double)(run->count - i);
        /* The time that is given up is put by only when a second turn could use it. */
        if (!single && (share - equal) * (double)(run->count - i) >= LEAST_TURN_SECONDS)
            share = equal;
        run->share = single ? 0 : share;
        int status = take_turn(run, target_run, share);
        if (status != EXIT_CLEAN)
            return status;
        if (single || target_run->triage.broken)
            close_target_run(run, target_run);
    }
    return EXIT_CLEAN;
}

static int second_turns(Run *run) {
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers */
    const Stats **stats = allocate(run->count, sizeof *stats);
    double *seconds = allocate(run->count, sizeof *seconds), planned = run->end - now();
    for (size_t i = 0; i < run->count; i++)
        stats[i] = run->target_runs[i].open ? &run->target_runs[i].stats : NULL;
    schedule_divide(stats, run->count, planned, seconds);
    int status = EXIT_CLEAN;
    run->share = 0;
    for (size_t i = 0; i < run->count && status == EXIT_CLEAN && !stop_requested(); i++) {
        if (seconds[i] > 0 && now() < run->end)
            status =
                take_turn(run, &run->target_runs[i], (run->end - now()) * seconds[i] / planned);
        planned -= seconds[i];
    }
    free(seconds);
    free(stats);
    return status;
}

static int fuzz_all(Run *run) {
    Job *job = &run->job;
    const Options *options = job->options;
    if (!options->operands.count && !options->runs && !options->huge)
        first_use_begin(job, &run->builder);
    run->target_runs = allocate(job_drop_unrunnable(job), sizeof *run->target_runs);
    if (job->facts.missing.count)
        return EXIT_CLEAN;
    for (Awaited awaited = NOT_AWAITED; awaited <= AWAITED_WHOLE; awaited++)
        for (size_t i = 0; i < job->catalog.count; i++)
            if (job->catalog.entries[i].chosen && job->catalog.entries[i].awaited == awaited)
                run->target_runs[run->count++].entry = &job->catalog.entries[i];
    run->end = job->started + options_seconds(options);
    job_print_opening(job);
    int status = first_turns(run);
    status = status ? status : second_turns(run);
    for (size_t i = 0; i < run->count; i++) {
        close_target_run(run, &run->target_runs[i]);
        if (!run->target_runs[i].stats.turns && run->target_runs[i].entry->chosen &&
            status == EXIT_CLEAN)
            job_lack(job, "%s never ran, since a signal stopped the run",
                     run->target_runs[i].entry->file.name);
    }
    if (stop_requested())
        puts("stopped by a signal; the next run with this --out resumes from here");
    return status;
}

static void suggest_dry_run(const Job *job) {
    bool could = false;
    for (const Entry *entry = job->catalog.entries;
         entry < job->catalog.entries + job->catalog.count; entry++)
        could |= entry->named && entry->profile.device == SORTFUZZ_CUDA && !entry->profile.python;
    bool lacks_gpu = false;
    for (size_t i = 0; i < job->facts.missing.count; i++)
        lacks_gpu |= strstr((char *)job->facts.missing.items[i].data, "GPU") != NULL;
    if (could && lacks_gpu && !job->facts.checked && !job->options->dry_run)
        fputs("sortfuzz: without a GPU, --dry-run checks the host code of a CUDA target\n", stderr);
}

int command_run(const Options *options) {
    Run run = {0};
    Job *job = &run.job;
    int status = job_open(job, options, &options->operands);
    job->cases = options->huge ? CASES_HUGE : CASES_FUZZED;
    if (options->operands.count == 0)
        catalog_choose_real(&job->catalog);
    job->catalog.dry_without_gpu =
        options->operands.count == 0 && !options->sanitize && !options->diff;
    if (status == EXIT_CLEAN && !seeds_add_common(&run.seeds, options, &job->error))
        status = EXIT_USAGE;
    status = status ? status : job_start(job);
    status = status ? status : fuzz_all(&run);
    process_kill(&run.builder);
    suggest_dry_run(job);
    bytes_list_free(&run.seeds);
    free(run.target_runs);
    return job_close(job, status);
}

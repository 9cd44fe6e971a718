#include "harness/cli/kernels.h"
#include "harness/cli/seeds.h"
#include "harness/finding/schedule.h"
#include "harness/finding/sweep.h"

#include <math.h>

/* One target, over all its turns. */
typedef struct Stint {
    const Entry *entry;
    Triage triage;
    Tally tally;
    int findings;
    bool open; /* it has begun, and is not yet in the summary */
} Stint;

typedef struct Run {
    Job job; /* first, since a campaign calls back with its address */
    BytesList seeds;
    double end;
    Stint *stints;
    size_t count;
    /* The turn in hand. */
    Stint *stint;
    Orders orders;
    double share; /* its length, if it may be given up early, or 0 */
} Run;

static void watch_turn(void *owner, const Tally *turn) {
    Run *run = owner;
    progress_show(&run->job.progress, turn);
    if (run->share && schedule_is_settled(turn, run->share))
        run->orders.deadline = 0;
}

static void watch_sweep(void *owner, int power, const Case *c, const Verdict *verdict,
                        double seconds) {
    Run *run = owner;
    progress_huge(&run->job.progress, power, c, verdict, seconds);
}

static bool gather_seeds(Run *run, Curator *curator, const char *corpus) {
    Job *job = &run->job;
    size_t common = run->seeds.count;
    if (!seeds_add_own(&run->seeds, job->options, run->stint->entry->file.name, corpus,
                       &job->error))
        return false;
    curator_arrange(curator, &run->seeds, common);
    return true;
}

/* Triage may borrow from the turns to come, and run a little past the end. */
static double triage_deadline(const Run *run, double turn_end) {
    double overtime = fmin(fmax((run->end - run->job.started) / 10, 3), 30);
    return isfinite(run->end) ? fmin(turn_end + (run->end - turn_end) / 2, run->end) + overtime
                              : INFINITY;
}

static void fuzz(Run *run, Curator *curator, double turn_end) {
    Job *job = &run->job;
    const Options *options = job->options;
    Stint *stint = run->stint;
    Triage *triage = &stint->triage;
    if (!stint->open)
        *triage = job_begin_turn(job, stint->entry, turn_end);
    stint->open = true;
    job->entry = stint->entry;
    triage->deadline = triage_deadline(run, turn_end);
    run->orders = (Orders){
        .engine = options->engine,
        .lanes = options->jobs,
        .seed = stint->tally.turns ? mix(options->seed) : options->seed,
        .runs = options->runs,
        .deadline = turn_end,
        .feedback = options->feedback,
        .later_turn = stint->tally.turns > 0,
        .first = options->first,
        .mix = options->mix,
        .stresses = options->stresses,
        .seeds = &run->seeds,
        .corpus = curator->folder,
        .work = job->out.work.text,
        .progress = watch_turn,
        .curator = curator,
    };
    Tally turn = {0};
    progress_begin(&job->progress, &stint->entry->file, run->end);
    job->progress.findings = stint->findings;
    if (options->huge && !stint->entry->file.dry)
        sweep_run(&run->orders, triage, &turn, watch_sweep);
    else
        campaign_run(&run->orders, triage, &turn);
    prober_rest(triage->prober);
    if (!triage->broken || turn.checked)
        progress_end(&job->progress, &turn);
    stint->findings = job->progress.findings;
    tally_add(&stint->tally, &turn);
    stint->tally.imported += curator->imported;
    stint->tally.distilled += curator->removed;
}

static void close_stint(Run *run, Stint *stint) {
    if (!stint->open)
        return;
    run->job.entry = stint->entry;
    run->end += kernels_sanitize_corpus(&run->job, &stint->triage, stint->tally.seconds);
    job_end_turn(&run->job, &stint->triage, &stint->tally);
    stint->open = false;
}

/* The seeds gain the target's own for as long as its turn lasts. */
static int take_turn(Run *run, Stint *stint, double seconds) {
    Job *job = &run->job;
    /* What a dry run finds is apart, since much of it is too large for any other. */
    char name[sizeof stint->entry->file.name + 4];
    SET_TEXT(name, "%s%s", stint->entry->file.name, stint->entry->file.dry ? ".dry" : "");
    Path corpus = path_of("%s/corpus/%s", job->out.path.text, name);
    Curator curator = {.folder = corpus.text,
                       .share = job->options->share,
                       .target = name,
                       .keeps_all = job->options->no_marks};
    double turn_end = now() + seconds;
    size_t common = run->seeds.count;
    run->stint = stint;
    int status = !folder_make(curator.folder, &job->error)   ? EXIT_BROKEN
                 : !gather_seeds(run, &curator, corpus.text) ? EXIT_USAGE
                                                             : EXIT_CLEAN;
    if (status == EXIT_CLEAN)
        fuzz(run, &curator, turn_end);
    curator_close(&curator);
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
        Stint *stint = &run->stints[i];
        double share = (run->end - now()) / (double)(run->count - i);
        /* The time that is given up is put by only when a second turn could use it. */
        if (!single && (share - equal) * (double)(run->count - i) >= LEAST_TURN_SECONDS)
            share = equal;
        run->share = single ? 0 : share;
        int status = take_turn(run, stint, share);
        if (status != EXIT_CLEAN)
            return status;
        if (single || stint->triage.broken)
            close_stint(run, stint);
    }
    return EXIT_CLEAN;
}

static int second_turns(Run *run) {
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers */
    const Tally **tallies = allocate(run->count, sizeof *tallies);
    double *seconds = allocate(run->count, sizeof *seconds), planned = run->end - now();
    for (size_t i = 0; i < run->count; i++)
        tallies[i] = run->stints[i].open ? &run->stints[i].tally : NULL;
    schedule_divide(tallies, run->count, planned, seconds);
    int status = EXIT_CLEAN;
    run->share = 0;
    for (size_t i = 0; i < run->count && status == EXIT_CLEAN && !stop_requested(); i++) {
        if (seconds[i] > 0 && now() < run->end)
            status = take_turn(run, &run->stints[i], (run->end - now()) * seconds[i] / planned);
        planned -= seconds[i];
    }
    free(seconds);
    free(tallies);
    return status;
}

static int fuzz_all(Run *run) {
    Job *job = &run->job;
    const Options *options = job->options;
    run->stints = allocate(job_drop_unrunnable(job), sizeof *run->stints);
    if (job->facts.missing.count)
        return EXIT_CLEAN;
    for (size_t i = 0; i < job->catalog.count; i++)
        if (job->catalog.entries[i].chosen)
            run->stints[run->count++].entry = &job->catalog.entries[i];
    run->end = job->started + options_seconds(options);
    job_print_opening(job);
    int status = first_turns(run);
    status = status ? status : second_turns(run);
    for (size_t i = 0; i < run->count; i++) {
        close_stint(run, &run->stints[i]);
        if (!run->stints[i].tally.turns && status == EXIT_CLEAN)
            job_lack(job, "%s never ran, since a signal came first",
                     run->stints[i].entry->file.name);
    }
    if (stop_requested())
        puts("stopped by a signal; the next run with this --out goes on from here");
    return status;
}

static void suggest_dry_run(const Job *job) {
    bool could = false;
    for (const Entry *entry = job->catalog.entries;
         entry < job->catalog.entries + job->catalog.count; entry++)
        could |= entry->named && entry->profile.device == SORTFUZZ_CUDA && !entry->profile.python;
    if (could && job->facts.missing.count && !job->facts.checked && !job->options->dry_run)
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
    suggest_dry_run(job);
    bytes_list_free(&run.seeds);
    free(run.stints);
    return job_close(job, status);
}

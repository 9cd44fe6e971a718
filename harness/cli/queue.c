#include "harness/cli/queue.h"

#include "harness/cli/first_use.h"
#include "harness/cli/sanitizing.h"
#include "harness/cli/seeds.h"
#include "harness/fuzz/huge.h"
#include "harness/fuzz/schedule.h"

#include <math.h>

/* One target, over all its turns. */
typedef struct QueuedTarget {
    JobTarget target; /* first, since a campaign calls back with its address */
    Entry *entry;
    FindingSet findings;
    Executor started_ahead;
    Stats stats;
    /* The turn in hand. */
    CampaignConfig config;
    double share; /* its length, if it may be given up early, or 0 */
} QueuedTarget;

void queue_add(Queue *queue, Entry *entry) {
    queue->targets = reallocate(queue->targets, queue->count + 1, sizeof *queue->targets);
    QueuedTarget *queued = memset(&queue->targets[queue->count++], 0, sizeof *queued);
    queued->entry = entry;
    queued->findings = finding_set_take(&queue->job->findings, entry->file.name);
}

static void watch_turn(void *owner, const Stats *turn) {
    QueuedTarget *queued = owner;
    progress_show(&queued->target.progress, turn);
    if (queued->share && schedule_is_settled(turn, queued->share))
        queued->config.deadline = 0;
}

static void observe_huge(void *owner, int power, const Case *c, const Verdict *verdict,
                         double seconds) {
    progress_huge(&((JobTarget *)owner)->progress, power, c, verdict, seconds);
}

static bool is_open(const QueuedTarget *queued) {
    return queued->target.triage.runner;
}

/* All of the next turn's config but its times and its inputs. */
static void prepare_turn(const Queue *queue, QueuedTarget *queued) {
    const Job *job = queue->job;
    const Options *options = job->options;
    if (!is_open(queued))
        job_open_target(job, &queued->target, queued->entry, &queued->findings);
    queued->config = (CampaignConfig){
        .engine = options->engine,
        .lanes = queue->lanes,
        .first_core = queue->first_core,
        .seed = queued->stats.turns ? mix(options->seed) : options->seed,
        .runs = options->runs,
        .feedback = options->feedback,
        .later_turn = queued->stats.turns > 0,
        .first = options->first,
        .mix = options->mix,
        .stresses = options->stresses,
        .diff = job->follows_diff ? &job->diff : NULL,
        .progress = watch_turn,
        .started_ahead = &queued->started_ahead,
    };
}

static void start_ahead(const Queue *queue, QueuedTarget *queued) {
    if (queued->entry->awaited || queue->job->options->huge)
        return;
    prepare_turn(queue, queued);
    campaign_start_ahead(&queued->config, &queued->target.triage);
}

/* Triage may borrow from the turns to come, and run a little past the end. */
static double triage_deadline(const Queue *queue, double turn_end) {
    double end = queue->end, overtime = fmin(fmax((end - queue->job->started) / 10, 3), 30);
    return isfinite(end) ? fmin(turn_end + (end - turn_end) / 2, end) + overtime : INFINITY;
}

static void fuzz(const Queue *queue, QueuedTarget *queued) {
    Triage *triage = &queued->target.triage;
    Progress *progress = &queued->target.progress;
    int findings = progress->findings;
    *progress = progress_begin(&queued->entry->file, queue->end);
    progress->findings = findings;
    progress->place = queue->place;
    progress->places = queue->places;
    triage->deadline = triage_deadline(queue, queued->config.deadline);
    Stats turn = {0};
    if (queue->job->options->huge && !queued->entry->file.dry)
        huge_run(&queued->config, triage, &turn, observe_huge);
    else
        campaign_run(&queued->config, triage, &turn);
    runner_rest(triage->runner);
    flockfile(stdout);
    if (!triage->broken || turn.checked)
        progress_end(progress, &turn);
    funlockfile(stdout);
    stats_add(&queued->stats, &turn);
    queued->stats.imported += queued->config.corpus->imported;
    queued->stats.distilled += queued->config.corpus->removed;
}

static void take_turn(Queue *queue, QueuedTarget *queued, double seconds, double latest) {
    const Job *job = queue->job;
    const TargetFile *file = &queued->entry->file;
    /* What a dry run finds is apart, since much of it is too large for any other. */
    Path name = path_of("%s%s", file->name, file->dry ? ".dry" : "");
    Path folder = path_of("%s/corpus/%s", job->out.path.text, name.text);
    Path work = path_of("%s/%d", job->out.work.text, queue->place);
    Corpus corpus = {.folder = folder.text,
                     .share = job->options->share,
                     .target = name.text,
                     .keeps_all = job->options->no_marks};
    BytesList seeds = {0};
    for (size_t i = 0; i < queue->common_seeds->count; i++)
        bytes_list_add(&seeds, bytes_copy(queue->common_seeds->items[i].data,
                                          queue->common_seeds->items[i].size));
    prepare_turn(queue, queued);
    CampaignConfig *config = &queued->config;
    config->deadline = now() + seconds;
    config->latest = latest;
    config->seeds = &seeds;
    config->corpus = &corpus;
    config->corpus_folder = folder.text;
    config->work = work.text;
    if (!folder_make(folder.text, &queue->error) || !folder_make(work.text, &queue->error)) {
        queue->status = EXIT_BROKEN;
    } else if (!seeds_add_own(&seeds, job->options, file->name, folder.text, &queue->error)) {
        queue->status = EXIT_USAGE;
    } else {
        corpus_arrange(&corpus, &seeds, queue->common_seeds->count);
        fuzz(queue, queued);
    }
    if (queue->status != EXIT_CLEAN)
        *queue->abandoned = true;
    corpus_close(&corpus);
    bytes_list_free(&seeds);
}

static void close_target(Queue *queue, QueuedTarget *queued) {
    pthread_mutex_lock(queue->lock);
    queue->end += sanitizing_run_corpus(queue->job, &queued->target.triage, queued->stats.seconds);
    job_close_target(queue->job, &queued->target, &queued->stats);
    pthread_mutex_unlock(queue->lock);
}

static bool await_target(Queue *queue, Entry *entry, double deadline) {
    double due = fmax(deadline, now());
    first_use_wait(queue->job, queue->builder, entry, deadline);
    queue->end += fmax(now() - due, 0);
    pthread_mutex_lock(queue->lock);
    bool taken = first_use_take(queue->job, queue->builder, entry);
    pthread_mutex_unlock(queue->lock);
    return taken;
}

static bool goes_on(const Queue *queue) {
    return !*queue->abandoned && !stop_requested();
}

/* Such a target leaves time for the framework to borrow. */
static bool precedes_framework(const Queue *queue, size_t i) {
    bool follows = false;
    for (size_t later = i + 1; later < queue->count; later++)
        follows |= queue->targets[later].entry->file.fork_server != NULL;
    return follows && !queue->targets[i].entry->file.fork_server;
}

/* With --runs or --first, a target has one turn, and what it leaves goes to those after it. */
static void first_turns(Queue *queue) {
    bool single = queue->count == 1 || options_give_one_turn(queue->job->options);
    double equal = (queue->end - now()) / (double)queue->count;
    for (size_t i = 0; i < queue->count && goes_on(queue); i++) {
        QueuedTarget *queued = &queue->targets[i];
        size_t left = queue->count - i;
        if (queued->entry->awaited &&
            !await_target(queue, queued->entry, queue->end - equal * (double)left / 2))
            continue;
        if (left > 1)
            start_ahead(queue, queued + 1);
        double share = (queue->end - now()) / (double)left;
        /* The time that is given up is put by only when a second turn could use it. */
        if (!single && (share - equal) * (double)left >= LEAST_TURN_SECONDS)
            share = equal;
        if (!single && precedes_framework(queue, i))
            share /= 2;
        queued->share = single ? 0 : share;
        take_turn(queue, queued, share,
                  single ? 0 : schedule_latest(now(), share, left - 1, queue->end));
        if (queue->status == EXIT_CLEAN &&
            ((single && queue->places == 1) || queued->target.triage.broken))
            close_target(queue, queued);
    }
}

static void second_turns(Queue *queue) {
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers */
    const Stats **stats = allocate(queue->count, sizeof *stats);
    double *seconds = allocate(queue->count, sizeof *seconds), planned = queue->end - now();
    for (size_t i = 0; i < queue->count; i++)
        stats[i] = is_open(&queue->targets[i]) ? &queue->targets[i].stats : NULL;
    schedule_divide(stats, queue->count, planned, seconds);
    for (size_t i = 0, next = 0; i < queue->count && goes_on(queue) && now() < queue->end;
         i = next) {
        for (next = i + 1; next < queue->count && seconds[next] == 0;)
            next++;
        if (seconds[i] == 0)
            continue;
        if (next < queue->count)
            start_ahead(queue, &queue->targets[next]);
        queue->targets[i].share = 0;
        take_turn(queue, &queue->targets[i], (queue->end - now()) * seconds[i] / planned, 0);
        planned -= seconds[i];
    }
    free(seconds);
    free(stats);
}

void *queue_run(void *argument) {
    Queue *queue = argument;
    first_turns(queue);
    if (goes_on(queue))
        second_turns(queue);
    /* An executor is stopped by the thread that started it. */
    for (QueuedTarget *queued = queue->targets; queued < queue->targets + queue->count; queued++) {
        executor_destroy(&queued->started_ahead);
        if (is_open(queued))
            runner_rest(queued->target.triage.runner);
    }
    return NULL;
}

void queue_close(Queue *queue, bool whole) {
    for (QueuedTarget *queued = queue->targets; queued < queue->targets + queue->count; queued++) {
        if (is_open(queued) && queued->stats.turns)
            close_target(queue, queued);
        else if (is_open(queued))
            runner_destroy(queued->target.triage.runner);
        if (!queued->stats.turns && queued->entry->chosen && whole)
            job_lack(queue->job, "%s never ran, since a signal stopped the run",
                     queued->entry->file.name);
        finding_set_free(&queued->findings);
    }
    free(queue->targets);
}

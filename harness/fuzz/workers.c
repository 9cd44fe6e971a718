#include "harness/fuzz/workers.h"

#include <sys/mman.h>
#include <unistd.h>

static bool start_engine(Workers *workers, int lane, Error *error) {
    const CampaignConfig *config = workers->config;
    EngineStart start = {config->engine,
                         lane,
                         workers->fuzz->setup.cores[lane],
                         config->seed + (uint64_t)workers->engine_deaths,
                         workers->fuzz_shared_fd,
                         workers->executor.fd,
                         config->work,
                         config->side ? config->side->queues_fd : 0};
    return engine_start(&start, &workers->engines[lane], error);
}

static Setup setup_of(const CampaignConfig *config, const Runner *runner) {
    Setup setup = {.lanes = config->lanes,
                   .arena_size = FUZZ_ARENA_SIZE,
                   .gpu = runner->gpu,
                   .tool = runner->file->reached_fd ? TOOL_MARKS : TOOL_NONE,
                   .all_marked = config->stresses & BIT(STRESS_DELAYS),
                   .pinned = true,
                   .launches = config->engine != ENGINE_FOLLOW};
    /* An engine and its lane's thread take turns, so on one core neither waits for a wake-up. */
    for (int lane = 0; lane < config->lanes; lane++)
        setup.cores[lane] = core_after(config->first_core, lane);
    return setup;
}

bool workers_launch(Executor *executor, const CampaignConfig *config, const Runner *runner,
                    Error *error) {
    Setup setup = setup_of(config, runner);
    return executor_create(executor, runner->file, &setup, error) &&
           executor_launch(executor, error);
}

static void fill_fuzz(FuzzShared *fuzz, const CampaignConfig *config, const Runner *runner) {
    fuzz->profile = runner->profile;
    fuzz->setup = setup_of(config, runner);
    fuzz->unmet_dtypes = runner->profile.dtypes;
    fuzz->unmet_ops = runner->profile.ops;
    fuzz->mix = config->mix;
    fuzz->stresses = config->stresses;
    fuzz->seed = config->seed;
    fuzz->runs = config->runs;
    fuzz->deadline = config->deadline;
    fuzz->feedback = config->feedback;
    fuzz->role = config->side ? config->side->role : ROLE_NONE;
    fuzz->closed = 1;
    for (size_t i = 0; i < config->seeds->count; i++)
        if (config->seeds->items[i].size <= MAX_ENGINE_INPUT)
            journal_add(&fuzz->journal, config->seeds->items[i], -1);
    fuzz->journal.seeds_end = fuzz->journal.end;
}

bool workers_start(Workers *workers, const CampaignConfig *config, const Runner *runner,
                   Error *error) {
    *workers = (Workers){.config = config, .fuzz_shared_fd = -1};
    if (config->stresses && !(config->stresses & profile_stresses(&runner->profile)))
        return fail(error, "it supports none of the stresses that --stress names");
    workers->fuzz = fuzz_shared_create(&workers->fuzz_shared_fd, error);
    if (!workers->fuzz)
        return false;
    fill_fuzz(workers->fuzz, config, runner);
    if (!config->started_ahead || !config->started_ahead->shared)
        return workers_launch(&workers->executor, config, runner, error);
    executor_move(&workers->executor, config->started_ahead);
    return true;
}

void workers_stop(Workers *workers) {
    process_send_kill(&workers->executor.process);
    for (int lane = 0; lane < MAX_LANES; lane++)
        process_send_kill(&workers->engines[lane]);
    for (int lane = 0; lane < MAX_LANES; lane++)
        process_kill(&workers->engines[lane]);
    executor_destroy(&workers->executor);
    if (workers->fuzz)
        munmap(workers->fuzz, sizeof(FuzzShared));
    close(workers->fuzz_shared_fd);
}

static int process_count(const Workers *workers) {
    return (int)min_of(max_of(workers->executor.shared->processes, 1), workers->config->lanes);
}

static int64_t private_memory(const Workers *workers) {
    int64_t bytes = process_private_memory(&workers->executor.process);
    for (int i = 0; i < process_count(workers) && process_count(workers) > 1; i++)
        bytes += process_private_memory(&(Process){.pid = workers->executor.shared->pids[i]});
    return bytes;
}

/* Room for every lane's target to hold a few copies of the largest image. */
static bool has_leaked(const Workers *workers) {
    int64_t allowed =
        ((int64_t)process_count(workers) << 30) + (int64_t)workers->config->lanes * FUZZ_ARENA_SIZE;
    return private_memory(workers) - workers->first_memory > min_of(allowed, machine_memory() / 2);
}

/* Calls to a serial target wait for one another, so there it takes all those of one process to be
 * overdue, and for longer than the next takes once a slow one has ended. */
static bool has_overdue_calls(Workers *workers, int first, int step, double time) {
    const FuzzShared *fuzz = workers->fuzz;
    int waiting = 0, overdue = 0;
    for (int lane = first; lane < workers->config->lanes; lane += step) {
        double deadline = workers->engines[lane].pid ? fuzz->lanes[lane].deadline : 0;
        waiting += deadline > 0;
        overdue += deadline > 0 && time > deadline;
    }
    if (fuzz->profile.serial && overdue > 0 && overdue < waiting)
        workers->queued_until[first] = time + fuzz->timeout / 4;
    return overdue > 0 && time > workers->queued_until[first];
}

/* If we were held up ourselves, so was the target, and it gets its time again. */
static bool is_hung(Workers *workers) {
    double time = now(), timeout = workers->fuzz->timeout;
    if (time - workers->watched_at > timeout / 2)
        workers->patient_until = time + timeout;
    workers->watched_at = time;
    bool overdue = false;
    for (int first = 0, step = process_count(workers); first < step; first++)
        overdue |= has_overdue_calls(workers, first, step, time);
    return overdue && time > workers->patient_until;
}

bool workers_watch(Workers *workers) {
    FuzzShared *fuzz = workers->fuzz;
    bool closed = fuzz->closed, busy = false;
    for (int lane = 0; lane < workers->config->lanes; lane++) {
        bool running = process_running(&workers->engines[lane]);
        workers->stale |= !running;
        busy |= running && fuzz->lanes[lane].state == LANE_BUSY;
    }
    if (is_hung(workers) && process_running(&workers->executor.process)) {
        workers->hung = true;
        process_kill(&workers->executor.process);
    }
    fuzz->aborted = !process_running(&workers->executor.process);
    workers->stale |= !fuzz->aborted && has_leaked(workers);
    if (fuzz->aborted || workers->stale)
        fuzz_shared_close(fuzz);
    return closed && fuzz->closed_at && !busy;
}

void workers_cut_short(Workers *workers, double quiet, bool all) {
    const FuzzShared *fuzz = workers->fuzz;
    uint64_t answers = 0;
    bool waiting = false, early = false;
    for (const Lane *lane = fuzz->lanes; lane < fuzz->lanes + workers->config->lanes; lane++) {
        double deadline = lane->deadline, sent_at = lane->sent_at;
        answers += lane->checked + lane->unsupported + lane->undelivered + lane->inconclusive;
        waiting |= deadline > 0;
        early |= deadline > 0 && !all && now() < sent_at + brief_time(deadline - sent_at);
    }
    if (answers != workers->answers || !workers->answered_at)
        workers->answered_at = now();
    workers->answers = answers;
    if (waiting && !early && now() >= workers->answered_at + quiet &&
        workers->executor.process.pid) {
        workers->hung = workers->cut_short = true;
        process_kill(&workers->executor.process);
    }
}

static bool replace_engine(Workers *workers, int lane, Error *error) {
    Process *engine = &workers->engines[lane];
    char disposition[64];
    process_describe_exit(engine, disposition, sizeof disposition);
    text_uncolour(engine->last_words);
    text_tame(engine->last_words, sizeof engine->last_words);
    bool first_start = workers->executor.stage == STAGE_STARTING && !workers->stale;
    if (!first_start && ++workers->engine_deaths > workers->config->lanes * 2)
        return fail(error, "the %s engine %s: %s", engine_name(workers->config->engine),
                    disposition, engine->last_words);
    workers->fuzz->lanes[lane].deadline = 0;
    workers->fuzz->lanes[lane].state = LANE_FREE;
    return start_engine(workers, lane, error);
}

bool workers_resume(Workers *workers, Stats *stats, Error *error) {
    FuzzShared *fuzz = workers->fuzz;
    for (int lane = 0; lane < workers->config->lanes; lane++)
        if (!workers->engines[lane].pid && !replace_engine(workers, lane, error))
            return false;
    if (workers->stale || !workers->executor.process.pid) {
        stats->restarts++;
        if (!executor_launch(&workers->executor, error))
            return false;
    }
    bool fresh = workers->executor.stage == STAGE_STARTING;
    if (!executor_await(&workers->executor, error))
        return false;
    if (fresh)
        workers->first_memory = private_memory(workers);
    workers->hung = workers->cut_short = workers->stale = false;
    fuzz->aborted = 0;
    for (int lane = 0; lane < workers->config->lanes; lane++) {
        uint32_t state = fuzz->lanes[lane].state;
        if (state == LANE_FAILED || state == LANE_LOST) {
            fuzz->lanes[lane].state = LANE_FREE;
            word_wake(&fuzz->lanes[lane].state);
        }
    }
    fuzz->closed = 0;
    word_wake(&fuzz->closed);
    return true;
}

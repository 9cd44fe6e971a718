#include "harness/finding/crew.h"

#include <sched.h>
#include <sys/mman.h>
#include <unistd.h>

static bool start_engine(Crew *crew, int lane, Error *error) {
    const Orders *orders = crew->orders;
    EngineStart start = {orders->engine,
                         lane,
                         crew->board->setup.cores[lane],
                         orders->seed + (uint64_t)crew->engine_deaths,
                         crew->board_fd,
                         crew->executor.fd,
                         orders->work,
                         orders->referee ? orders->referee->tape_fd : 0};
    return engine_start(&start, &crew->engines[lane], error);
}

static void fill_board(Board *board, const Orders *orders, const Prober *prober) {
    board->profile = prober->profile;
    board->setup = (Setup){.lanes = orders->lanes,
                           .arena_size = FUZZ_ARENA_SIZE,
                           .gpu = prober->gpu,
                           .tool = prober->file->reached_fd ? TOOL_MARKS : TOOL_NONE,
                           .pinned = true,
                           .launches = orders->engine != ENGINE_FOLLOW};
    /* An engine and its lane's thread take turns, so on one core neither waits for a wake-up. */
    for (int lane = 0, first = (int)max_of(sched_getcpu(), 0); lane < orders->lanes; lane++)
        board->setup.cores[lane] = core_after(first, lane);
    board->unmet_dtypes = prober->profile.dtypes;
    board->unmet_ops = prober->profile.ops;
    board->mix = orders->mix;
    board->stresses = orders->stresses;
    board->seed = orders->seed;
    board->runs = orders->runs;
    board->timeout = prober->timeout;
    board->feedback = orders->feedback;
    board->role = orders->referee ? orders->referee->role : ROLE_NONE;
    board->closed = 1;
    for (size_t i = 0; i < orders->seeds->count; i++)
        if (orders->seeds->items[i].size <= MAX_ENGINE_INPUT)
            journal_add(&board->journal, orders->seeds->items[i], -1);
    board->journal.seeds_end = board->journal.end;
}

bool crew_start(Crew *crew, const Orders *orders, const Prober *prober, Error *error) {
    *crew = (Crew){.orders = orders, .board_fd = -1};
    if (orders->stresses && !(orders->stresses & profile_stresses(&prober->profile)))
        return fail(error, "it allows none of the stresses that --stress names");
    crew->board = board_create(&crew->board_fd, error);
    if (!crew->board)
        return false;
    fill_board(crew->board, orders, prober);
    return executor_create(&crew->executor, prober->file, &crew->board->setup, error) &&
           executor_launch(&crew->executor, error);
}

void crew_stop(Crew *crew) {
    process_doom(&crew->executor.process);
    for (int lane = 0; lane < MAX_LANES; lane++)
        process_doom(&crew->engines[lane]);
    for (int lane = 0; lane < MAX_LANES; lane++)
        process_kill(&crew->engines[lane]);
    executor_destroy(&crew->executor);
    if (crew->board)
        munmap(crew->board, sizeof(Board));
    close(crew->board_fd);
}

/* Room for every lane's target to hold a few copies of the largest image. */
static bool has_leaked(const Crew *crew) {
    int64_t allowed = (INT64_C(1) << 30) + (int64_t)crew->orders->lanes * FUZZ_ARENA_SIZE;
    int64_t gained = process_private_memory(&crew->executor.process) - crew->first_memory;
    return gained > min_of(allowed, machine_memory() / 2);
}

/* Calls to a serial target wait for one another, so there it takes all of them to be overdue. If we
 * were held up ourselves, so was the target, and it gets its time again. */
static bool is_hung(Crew *crew) {
    const Board *board = crew->board;
    double time = now();
    if (time - crew->watched_at > board->timeout / 2)
        crew->patient_until = time + board->timeout;
    crew->watched_at = time;
    int waiting = 0, overdue = 0;
    for (int lane = 0; lane < crew->orders->lanes; lane++) {
        double deadline = crew->engines[lane].pid ? board->lanes[lane].deadline : 0;
        waiting += deadline > 0;
        overdue += deadline > 0 && time > deadline;
    }
    return overdue > 0 && time > crew->patient_until &&
           (overdue == waiting || !board->profile.serial);
}

bool crew_watch(Crew *crew) {
    Board *board = crew->board;
    bool closed = board->closed, busy = false;
    for (int lane = 0; lane < crew->orders->lanes; lane++) {
        bool running = process_running(&crew->engines[lane]);
        crew->stale |= !running;
        busy |= running && board->lanes[lane].state == LANE_BUSY;
    }
    if (is_hung(crew) && process_running(&crew->executor.process)) {
        crew->hung = true;
        process_kill(&crew->executor.process);
    }
    board->aborted = !process_running(&crew->executor.process);
    crew->stale |= !board->aborted && has_leaked(crew);
    if (board->aborted || crew->stale)
        board_close(board);
    return closed && board->closed_at && !busy;
}

void crew_cut_short(Crew *crew, double quiet, bool all) {
    const Board *board = crew->board;
    uint64_t answers = 0;
    bool waiting = false, early = false;
    for (const Lane *lane = board->lanes; lane < board->lanes + crew->orders->lanes; lane++) {
        double deadline = lane->deadline, sent_at = lane->sent_at;
        answers += lane->checked + lane->unsupported + lane->undelivered + lane->inconclusive;
        waiting |= deadline > 0;
        early |= deadline > 0 && !all && now() < sent_at + brief_time(deadline - sent_at);
    }
    if (answers != crew->answers || !crew->answered_at)
        crew->answered_at = now();
    crew->answers = answers;
    if (waiting && !early && now() >= crew->answered_at + quiet && crew->executor.process.pid) {
        crew->hung = crew->impatient = true;
        process_kill(&crew->executor.process);
    }
}

static bool replace_engine(Crew *crew, int lane, Error *error) {
    Process *engine = &crew->engines[lane];
    char fate[64];
    process_fate(engine, fate, sizeof fate);
    text_uncolour(engine->last_words);
    text_tame(engine->last_words, sizeof engine->last_words);
    bool first_start = crew->executor.stage == STAGE_STARTING && !crew->stale;
    if (!first_start && ++crew->engine_deaths > crew->orders->lanes * 2)
        return fail(error, "the %s engine %s: %s", engine_name(crew->orders->engine), fate,
                    engine->last_words);
    crew->board->lanes[lane].deadline = 0;
    crew->board->lanes[lane].state = LANE_FREE;
    return start_engine(crew, lane, error);
}

bool crew_resume(Crew *crew, Tally *tally, Error *error) {
    Board *board = crew->board;
    for (int lane = 0; lane < crew->orders->lanes; lane++)
        if (!crew->engines[lane].pid && !replace_engine(crew, lane, error))
            return false;
    if (crew->stale || !crew->executor.process.pid) {
        tally->restarts++;
        if (!executor_launch(&crew->executor, error))
            return false;
    }
    bool fresh = crew->executor.stage == STAGE_STARTING;
    if (!executor_await(&crew->executor, error))
        return false;
    if (fresh)
        crew->first_memory = process_private_memory(&crew->executor.process);
    crew->hung = crew->impatient = crew->stale = false;
    board->aborted = 0;
    for (int lane = 0; lane < crew->orders->lanes; lane++) {
        uint32_t state = board->lanes[lane].state;
        if (state == LANE_FAILED || state == LANE_LOST) {
            board->lanes[lane].state = LANE_FREE;
            word_wake(&board->lanes[lane].state);
        }
    }
    board->closed = 0;
    word_wake(&board->closed);
    return true;
}

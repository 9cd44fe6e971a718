#include "harness/runner/runner.h"

#include "harness/case/input.h"
#include "harness/case/keys.h"
#include "harness/executor/dry.h"
#include "harness/reduce/signature.h"
#include "harness/runner/tools.h"

#include <math.h>

double patience_with(const Profile *profile) {
    return profile->compiles ? 15 : profile->python ? 5 : 1;
}

double brief_time(double allowed) {
    return fmin(allowed, fmax(allowed / 8, 5));
}

Runner *runner_create(const TargetFile *file, const Profile *profile, int gpu, double timeout) {
    Runner *runner = allocate(1, sizeof *runner);
    runner->file = file;
    runner->profile = *profile;
    runner->gpu = gpu;
    runner->timeout = timeout * patience_with(profile);
    runner->deadline = INFINITY;
    runner->connection_count = 1;
    return runner;
}

static void connection_close(Connection *connection) {
    for (int lane = 0; lane < connection->executor.setup.lanes; lane++)
        slot_client_close(&connection->clients[lane]);
    executor_destroy(&connection->executor);
    connection->used = false;
}

void runner_rest(Runner *runner) {
    if (runner->marked)
        runner_destroy(runner->marked);
    runner->marked = NULL;
    runner->delayed = false;
    for (int i = 0; i < MAX_CONNECTIONS; i++)
        process_send_kill(&runner->connections[i].executor.process);
    for (int i = 0; i < MAX_CONNECTIONS; i++)
        connection_close(&runner->connections[i]);
    runner->connection_count = 1;
    runner->current = 0;
}

void runner_destroy(Runner *runner) {
    runner_rest(runner);
    free(runner);
}

int64_t usual_memory(void) {
    return machine_memory() / 2;
}

/* The image is held twice, and the checker may take a bit for each index or value. */
int64_t runner_room(const Runner *runner) {
    return runner->memory ? runner->memory / 129 * 64 : usual_memory() / 2;
}

int64_t memory_for_room(int64_t room) {
    return (room / 64 + 1) * 129;
}

static Setup setup_of(const Runner *runner, int lanes) {
    return (Setup){.lanes = lanes,
                   .arena_size = runner_room(runner),
                   .memory = runner->memory,
                   .gpu = runner->gpu,
                   .tool = runner->tool,
                   .launches = !tool_is_sanitizer(runner->tool),
                   .survive = lanes == 1};
}

static bool connection_launch(const Runner *runner, Connection *connection, Setup setup,
                              Error *error) {
    Executor *executor = &connection->executor;
    if (!executor->shared) {
        if (!executor_create(executor, runner->file, &setup, error))
            return false;
        for (int lane = 0; lane < setup.lanes; lane++)
            if (!slot_view_map(&connection->clients[lane].view, executor->fd, &setup, lane, error))
                return false;
    }
    connection->used = false;
    return executor->process.pid || executor_launch(executor, error);
}

static bool connection_open(Runner *runner, Connection *connection, Setup setup, Trial *trial) {
    Error error;
    trial->verdict = (Verdict){.kind = KIND_BROKEN};
    trial->cut_short = false;
    trial->evidence.count = 0;
    trial->fault.frame_count = 0;
    if (!connection_launch(runner, connection, setup, &error) ||
        !executor_await(&connection->executor, &error)) {
        SET_TEXT(trial->verdict.detail, "%s", error.text);
        return false;
    }
    memcpy(runner->device, connection->executor.device, sizeof runner->device);
    connection->used = true;
    return true;
}

void runner_start_ahead(Runner *runner) {
    Error ignored; /* Its first case meets it again. */
    connection_launch(runner, &runner->connections[runner->current], setup_of(runner, 1), &ignored);
}

void runner_refresh(Runner *runner) {
    runner = runner->delayed ? runner->marked : runner;
    Connection *connection = &runner->connections[runner->current];
    if (!connection->used)
        return;
    connection->used = false;
    process_kill(&connection->executor.process);
    slot_client_rest(&connection->clients[0]);
    if (runner->profile.device != SORTFUZZ_CUDA || tool_is_sanitizer(runner->tool) ||
        runner->profile.dry || executors_take_turns())
        return;
    runner->connection_count =
        (int)min_of(runner->connection_count + 2, min_of(core_count() / 3 + 1, MAX_CONNECTIONS));
    runner->current = (runner->current + 1) % runner->connection_count;
    Error ignored; /* A spare that cannot start says so when its turn comes. */
    for (int i = 0; i < runner->connection_count; i++)
        connection_launch(runner,
                          &runner->connections[(runner->current + i) % runner->connection_count],
                          setup_of(runner, 1), &ignored);
}

/* By glibc's last words. */
static bool is_heap_check(const Verdict *verdict) {
    static const char *const words[] = {": free(): ",
                                        ": malloc(): ",
                                        ": realloc(): ",
                                        ": munmap_chunk(): ",
                                        ": double free or ",
                                        ": corrupted size ",
                                        ": corrupted double-linked ",
                                        ": malloc_consolidate(): ",
                                        "sysmalloc"};
    for (size_t i = 0; i < COUNT_OF(words) && verdict->kind == KIND_CRASH; i++)
        if (strstr(verdict->detail, words[i]))
            return true;
    return false;
}

void runner_diagnose(Runner *runner, Executor *executor, Trial *trial) {
    executor_exit_verdict(executor, &trial->verdict);
    memcpy(&trial->fault, &executor->shared->fault, sizeof trial->fault);
    if (is_heap_check(&trial->verdict))
        SET_TEXT(trial->verdict.where, IN_ALLOCATOR);
    else
        stack_culprit(&runner->symbols, &trial->fault, runner->file, trial->verdict.where,
                      sizeof trial->verdict.where);
    executor->shared->fault.signal = 0;
}

/* False if the executor is of no more use. */
static bool collect(Runner *runner, Connection *connection, int lane, const Case *c, double allowed,
                    Trial *trial) {
    SlotClient *client = &connection->clients[lane];
    Verdict *verdict = &trial->verdict;
    double limit = now() + allowed;
    while (!slot_client_wait(client, 0.01)) {
        *verdict = (Verdict){.kind = KIND_UNSUPPORTED};
        if (!process_running(&connection->executor.process)) {
            runner_diagnose(runner, &connection->executor, trial);
        } else if (now() > limit) {
            *verdict = (Verdict){.kind = KIND_HANG, .fatal = true};
            SET_TEXT(verdict->detail, "no result within %.1f seconds", allowed);
        } else if (!stop_requested() && now() < runner->deadline) {
            continue;
        } else {
            SET_TEXT(verdict->detail, "the run ended first");
        }
        return false;
    }
    if (client->view.slot->reply.status == STATUS_FAULT) {
        runner_diagnose(runner, &connection->executor, trial);
        return !client->view.slot->reply.context_lost;
    }
    slot_client_judge(client, c, &runner->profile, verdict, &trial->evidence);
    if (verdict->kind == KIND_CUDA_ERROR)
        kernel_name(verdict->where, sizeof verdict->where);
    return !verdict->fatal;
}

static bool run_on(Runner *runner, Connection *connection, Setup setup, const Case *c,
                   Trial *trial) {
    if (!connection_open(runner, connection, setup, trial))
        return true;
    trial->verdict.kind = KIND_UNSUPPORTED;
    if (!slot_client_prepare(&connection->clients[0], c, &runner->profile))
        return true;
    connection->clients[0].shows = runner->shows;
    connection->clients[0].request.sites = runner->sites;
    if (tool_is_sanitizer(runner->tool))
        return runner_sanitize(runner, connection, c, &trial->verdict);
    slot_client_submit(&connection->clients[0]);
    double full = time_allowed(c, runner->timeout);
    double allowed = runner->profile.dry ? dry_time_allowed(full, runner->timeout)
                     : runner->brief     ? brief_time(full)
                                         : full;
    allowed += runner->warm_up;
    full += runner->warm_up;
    double start = now();
    bool usable = collect(runner, connection, 0, c, allowed, trial);
    runner->call_seconds = now() - start;
    trial->cut_short = trial->verdict.kind == KIND_HANG && allowed < full;
    if (!runner->profile.dry)
        return usable;
    return dry_review(&connection->executor.shared->fault, allowed < full, &trial->verdict) &&
           usable;
}

static void run_alone(Runner *runner, const Case *c, Trial *trial) {
    /* A kill from outside counts against the case only if it comes twice. */
    for (int attempt = 0, killed = true; attempt < 2 && killed; attempt++) {
        Connection *connection = &runner->connections[runner->current];
        if (run_on(runner, connection, setup_of(runner, 1), c, trial))
            break;
        killed = process_was_killed(&connection->executor.process);
        runner_refresh(runner);
    }
}

/* Python code may compile a kernel at its first call. That ends in time, and the next is quick. */
static void rule_out_warm_up(Runner *runner, const Case *c, Trial *trial) {
    enum { WARM_UP_TIMEOUTS = 9 };
    double warm_up = runner->warm_up, allowed = runner->call_seconds;
    Trial slow, next;
    runner->warm_up = runner->timeout * WARM_UP_TIMEOUTS;
    run_alone(runner, c, &slow);
    double seconds = runner->call_seconds;
    runner->hangs = slow.verdict.kind == KIND_HANG;
    runner->warm_up = 0;
    /* One that is now quick hangs only at times. */
    bool compiles = !runner->hangs && seconds > allowed / 2;
    if (compiles && !slow.verdict.fatal) {
        run_alone(runner, c, &next);
        compiles = !(runner->hangs = next.verdict.kind == KIND_HANG);
    }
    runner->warm_up = compiles ? fmax(warm_up, seconds * 2) : warm_up;
    if (compiles)
        *trial = slow;
}

void runner_run(Runner *runner, const Case *c, Trial *trial) {
    runner->delayed = case_is_delayed(c) && !runner->tool && runner->profile.delayed_dtypes;
    if (runner->delayed) {
        runner_run_delayed(runner, c, trial);
        return;
    }
    run_alone(runner, c, trial);
    if (trial->verdict.kind == KIND_HANG && !trial->cut_short && runner->profile.python &&
        !runner->hangs && !isfinite(runner->deadline))
        rule_out_warm_up(runner, c, trial);
    runner_check_divisors(runner, c, trial);
}

void runner_locate(Runner *runner, const Case *c, Verdict *verdict) {
    slot_client_rest(runner_client(runner));
    Connection *connection = allocate(1, sizeof *connection);
    Setup setup = setup_of(runner, 1);
    setup.blocking = true;
    setup.tool = case_is_delayed(c) ? TOOL_MARKS : setup.tool;
    Trial trial;
    run_on(runner, connection, setup, c, &trial);
    if (trial.verdict.kind == KIND_CUDA_ERROR)
        memcpy(verdict->where, trial.verdict.where, sizeof verdict->where);
    connection_close(connection);
    free(connection);
}

/* All are filled before any is sent, so that the calls overlap as much as they can. */
static bool group_passes(Runner *runner, Connection *connection, const Case *cases, int count,
                         Trial *trial) {
    bool ready[MAX_LANES];
    double allowed = 0; /* for each, since they may have to take turns */
    for (int lane = 0; lane < count; lane++) {
        ready[lane] =
            slot_client_prepare(&connection->clients[lane], &cases[lane], &runner->profile);
        allowed = fmax(allowed, time_allowed(&cases[lane], runner->timeout));
    }
    for (int lane = 0; lane < count; lane++)
        if (ready[lane])
            slot_client_submit(&connection->clients[lane]);
    trial->verdict.kind = KIND_UNSUPPORTED;
    for (int lane = 0; lane < count; lane++)
        if (ready[lane] && (!collect(runner, connection, lane, &cases[lane], allowed * 2, trial) ||
                            trial->verdict.kind >= KIND_BROKEN))
            return false;
    return true;
}

void runner_run_group(Runner *runner, const BytesList *inputs, double seconds, Trial *trial) {
    Case cases[MAX_LANES];
    int count = (int)min_of((int64_t)inputs->count, MAX_LANES);
    for (int lane = 0; lane < count; lane++)
        cases[lane] = input_case(inputs->items[lane]);
    Connection *connection = allocate(1, sizeof *connection);
    if (connection_open(runner, connection, setup_of(runner, count), trial)) {
        double limit = now() + seconds;
        while (group_passes(runner, connection, cases, count, trial) && now() < limit &&
               !stop_requested()) {
        }
        if (process_was_killed(&connection->executor.process))
            trial->verdict.kind = KIND_UNSUPPORTED;
    }
    connection_close(connection);
    free(connection);
}

bool runner_spell(Runner *runner, const Case *c, sortfuzz_spelling *spelling) {
    /* A spelling has its own scratch and stream, so a stress can change only its timing. */
    if (!runner->profile.can_spell || (c->stress && !STRESSES[c->stress].exposes_races))
        return false;
    Executor executor;
    Error ignored;
    Setup setup = {.gpu = -1,
                   .spell = true,
                   .spell_bits = keys_need_bits(c),
                   .request.plan = plan_of(c, &runner->profile)};
    request_describe(&setup.request, c, case_features(c));
    bool spelled = executor_create(&executor, runner->file, &setup, &ignored) &&
                   executor_launch(&executor, &ignored) && executor_await(&executor, &ignored);
    *spelling = spelled ? executor.shared->spelling : (sortfuzz_spelling){0};
    executor_destroy(&executor);
    spelling->prelude[sizeof spelling->prelude - 1] = spelling->body[sizeof spelling->body - 1] =
        '\0';
    return spelling->body[0];
}

#include "harness/finding/prober.h"

#include "harness/case/input.h"
#include "harness/case/keys.h"
#include "harness/executor/dry.h"
#include "harness/finding/finding.h"
#include "harness/finding/tooled.h"

#include <math.h>

double patience_with(const Profile *profile) {
    return profile->compiles ? 15 : profile->python ? 5 : 1;
}

double brief_time(double allowed) {
    return fmin(allowed, fmax(allowed / 8, 5));
}

Prober *prober_create(const TargetFile *file, const Profile *profile, int gpu, double timeout) {
    Prober *prober = allocate(1, sizeof *prober);
    prober->file = file;
    prober->profile = *profile;
    prober->gpu = gpu;
    prober->timeout = timeout * patience_with(profile);
    prober->deadline = INFINITY;
    prober->bench_count = 1;
    return prober;
}

static void bench_close(Bench *bench) {
    for (int lane = 0; lane < bench->executor.setup.lanes; lane++)
        caller_close(&bench->callers[lane]);
    executor_destroy(&bench->executor);
    bench->used = false;
}

void prober_rest(Prober *prober) {
    if (prober->marked)
        prober_destroy(prober->marked);
    prober->marked = NULL;
    for (int i = 0; i < MAX_BENCHES; i++)
        process_doom(&prober->benches[i].executor.process);
    for (int i = 0; i < MAX_BENCHES; i++)
        bench_close(&prober->benches[i]);
    prober->bench_count = 1;
    prober->current = 0;
}

void prober_destroy(Prober *prober) {
    prober_rest(prober);
    free(prober);
}

int64_t usual_memory(void) {
    return machine_memory() / 2;
}

/* The image is held twice, and the checker may take a bit for each index or value. */
int64_t prober_room(const Prober *prober) {
    return prober->memory ? prober->memory / 129 * 64 : usual_memory() / 2;
}

int64_t memory_for_room(int64_t room) {
    return (room / 64 + 1) * 129;
}

static Setup setup_of(const Prober *prober, int lanes) {
    return (Setup){.lanes = lanes,
                   .arena_size = prober_room(prober),
                   .memory = prober->memory,
                   .gpu = prober->gpu,
                   .tool = prober->tool,
                   .launches = !prober->tool,
                   .survive = lanes == 1};
}

static bool bench_launch(const Prober *prober, Bench *bench, Setup setup, Error *error) {
    Executor *executor = &bench->executor;
    if (!executor->hall) {
        if (!executor_create(executor, prober->file, &setup, error))
            return false;
        for (int lane = 0; lane < setup.lanes; lane++)
            if (!berth_map(&bench->callers[lane].berth, executor->fd, &setup, lane, error))
                return false;
    }
    bench->used = false;
    return executor->process.pid || executor_launch(executor, error);
}

static bool bench_open(Prober *prober, Bench *bench, Setup setup, Probe *probe) {
    Error error;
    probe->verdict = (Verdict){.kind = KIND_BROKEN};
    probe->impatient = false;
    probe->evidence.count = 0;
    probe->fault.frame_count = 0;
    if (!bench_launch(prober, bench, setup, &error) || !executor_await(&bench->executor, &error)) {
        SET_TEXT(probe->verdict.detail, "%s", error.text);
        return false;
    }
    memcpy(prober->device, bench->executor.device, sizeof prober->device);
    bench->used = true;
    return true;
}

void prober_refresh(Prober *prober) {
    Bench *bench = &prober->benches[prober->current];
    if (!bench->used)
        return;
    bench->used = false;
    process_kill(&bench->executor.process);
    caller_rest(&bench->callers[0]);
    if (prober->profile.device != SORTFUZZ_CUDA || prober->tool || prober->profile.dry)
        return;
    prober->bench_count =
        (int)min_of(prober->bench_count + 2, min_of(core_count() / 3 + 1, MAX_BENCHES));
    prober->current = (prober->current + 1) % prober->bench_count;
    Error ignored; /* A spare that cannot start says so when its turn comes. */
    for (int i = 0; i < prober->bench_count; i++)
        bench_launch(prober, &prober->benches[(prober->current + i) % prober->bench_count],
                     setup_of(prober, 1), &ignored);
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

void prober_inquest(Prober *prober, Executor *executor, Probe *probe) {
    executor_fate(executor, &probe->verdict);
    memcpy(&probe->fault, &executor->hall->fault, sizeof probe->fault);
    if (is_heap_check(&probe->verdict))
        SET_TEXT(probe->verdict.where, IN_ALLOCATOR);
    else
        stack_culprit(&prober->symbols, &probe->fault, prober->file, probe->verdict.where,
                      sizeof probe->verdict.where);
    executor->hall->fault.signal = 0;
}

/* False if the executor is of no more use. */
static bool collect(Prober *prober, Bench *bench, int lane, const Case *c, double allowed,
                    Probe *probe) {
    Caller *caller = &bench->callers[lane];
    Verdict *verdict = &probe->verdict;
    double limit = now() + allowed;
    while (!caller_wait(caller, 0.01)) {
        *verdict = (Verdict){.kind = KIND_UNSUPPORTED};
        if (!process_running(&bench->executor.process)) {
            prober_inquest(prober, &bench->executor, probe);
        } else if (now() > limit) {
            *verdict = (Verdict){.kind = KIND_HANG, .fatal = true};
            SET_TEXT(verdict->detail, "no answer within %.1f seconds", allowed);
        } else if (!stop_requested() && now() < prober->deadline) {
            continue;
        } else {
            SET_TEXT(verdict->detail, "the run ended first");
        }
        return false;
    }
    if (caller->berth.slot->reply.status == STATUS_FAULT) {
        prober_inquest(prober, &bench->executor, probe);
        return !caller->berth.slot->reply.spoiled;
    }
    caller_judge(caller, c, &prober->profile, verdict, &probe->evidence);
    if (verdict->kind == KIND_CUDA_ERROR)
        kernel_name(verdict->where, sizeof verdict->where);
    return !verdict->fatal;
}

static bool run_on(Prober *prober, Bench *bench, Setup setup, const Case *c, Probe *probe) {
    if (!bench_open(prober, bench, setup, probe))
        return true;
    probe->verdict.kind = KIND_UNSUPPORTED;
    if (!caller_prepare(&bench->callers[0], c, &prober->profile))
        return true;
    bench->callers[0].shows = prober->shows;
    if (tool_is_sanitizer(prober->tool))
        return prober_sanitize(prober, bench, c, &probe->verdict);
    caller_submit(&bench->callers[0]);
    double full = time_allowed(c, prober->timeout);
    double allowed = prober->profile.dry ? dry_time_allowed(full, prober->timeout)
                     : prober->brief     ? brief_time(full)
                                         : full;
    bool usable = collect(prober, bench, 0, c, allowed, probe);
    probe->impatient = probe->verdict.kind == KIND_HANG && allowed < full;
    if (!prober->profile.dry)
        return usable;
    return dry_review(&bench->executor.hall->fault, allowed < full, &probe->verdict) && usable;
}

void prober_run(Prober *prober, const Case *c, Probe *probe) {
    /* A kill from outside counts against the case only if it comes twice. */
    for (int attempt = 0, killed = true; attempt < 2 && killed; attempt++) {
        Bench *bench = &prober->benches[prober->current];
        if (run_on(prober, bench, setup_of(prober, 1), c, probe))
            break;
        killed = process_was_killed(&bench->executor.process);
        prober_refresh(prober);
    }
    prober_check_divisors(prober, c, probe);
    if (prober->sieve.sift)
        prober->sieve.sift(prober->sieve.owner, c, probe);
}

void prober_run_briefly(Prober *prober, const Case *c, Probe *probe) {
    prober->brief = true;
    prober_run(prober, c, probe);
    prober->brief = false;
}

void prober_locate(Prober *prober, const Case *c, Verdict *verdict) {
    caller_rest(prober_caller(prober));
    Bench *bench = allocate(1, sizeof *bench);
    Setup setup = setup_of(prober, 1);
    setup.blocking = true;
    Probe probe;
    run_on(prober, bench, setup, c, &probe);
    if (probe.verdict.kind == KIND_CUDA_ERROR)
        memcpy(verdict->where, probe.verdict.where, sizeof verdict->where);
    bench_close(bench);
    free(bench);
}

/* All are filled before any is sent, so that the calls overlap as much as they can. */
static bool group_passes(Prober *prober, Bench *bench, const Case *cases, int count, Probe *probe) {
    bool ready[MAX_LANES];
    double allowed = 0; /* for each, since they may have to take turns */
    for (int lane = 0; lane < count; lane++) {
        ready[lane] = caller_prepare(&bench->callers[lane], &cases[lane], &prober->profile);
        allowed = fmax(allowed, time_allowed(&cases[lane], prober->timeout));
    }
    for (int lane = 0; lane < count; lane++)
        if (ready[lane])
            caller_submit(&bench->callers[lane]);
    probe->verdict.kind = KIND_UNSUPPORTED;
    for (int lane = 0; lane < count; lane++)
        if (ready[lane] && (!collect(prober, bench, lane, &cases[lane], allowed * 2, probe) ||
                            probe->verdict.kind >= KIND_BROKEN))
            return false;
    return true;
}

void prober_run_group(Prober *prober, const BytesList *inputs, double seconds, Probe *probe) {
    Case cases[MAX_LANES];
    int count = (int)min_of((int64_t)inputs->count, MAX_LANES);
    for (int lane = 0; lane < count; lane++)
        cases[lane] = input_case(inputs->items[lane]);
    Bench *bench = allocate(1, sizeof *bench);
    if (bench_open(prober, bench, setup_of(prober, count), probe)) {
        double limit = now() + seconds;
        while (group_passes(prober, bench, cases, count, probe) && now() < limit &&
               !stop_requested()) {
        }
        if (process_was_killed(&bench->executor.process))
            probe->verdict.kind = KIND_UNSUPPORTED;
    }
    bench_close(bench);
    free(bench);
}

bool prober_spell(Prober *prober, const Case *c, sortfuzz_spelling *spelling) {
    /* A spelling has its own scratch and stream, which no stress can reach. */
    if (!prober->profile.can_spell || c->stress)
        return false;
    Executor executor;
    Error ignored;
    Setup setup = {
        .gpu = -1, .spell = true, .spell_bits = keys_need_bits(c), .request.plan = plan_of(c)};
    request_describe(&setup.request, c, case_features(c));
    bool spelled = executor_create(&executor, prober->file, &setup, &ignored) &&
                   executor_launch(&executor, &ignored) && executor_await(&executor, &ignored);
    *spelling = spelled ? executor.hall->spelling : (sortfuzz_spelling){0};
    executor_destroy(&executor);
    spelling->prelude[sizeof spelling->prelude - 1] = spelling->body[sizeof spelling->body - 1] =
        '\0';
    return spelling->body[0];
}

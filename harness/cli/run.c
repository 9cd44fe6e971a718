#include "harness/cli/first_use.h"
#include "harness/cli/queue.h"
#include "harness/cli/seeds.h"
#include "harness/fuzz/schedule.h"

enum { MAIN_QUEUE, CPU_QUEUE, QUEUE_COUNT };

typedef struct Run {
    Job job;
    BytesList seeds;
    Process builder;
} Run;

/* One that is still being compiled has declared nothing yet, and is of CUB or Thrust. */
static bool is_for_cpu(const Entry *entry) {
    return !entry->awaited && entry->profile.device == SORTFUZZ_CPU;
}

static int lanes_for_cpu(const Job *job) {
    size_t chosen = 0, for_cpu = 0;
    for (size_t i = 0; i < job->catalog.count; i++) {
        chosen += job->catalog.entries[i].chosen;
        for_cpu += job->catalog.entries[i].chosen && is_for_cpu(&job->catalog.entries[i]);
    }
    return options_give_one_turn(job->options)
               ? 0
               : schedule_lanes(job->options->jobs, for_cpu, chosen);
}

/* A framework may overrun its turn by far, as it compiles, so the quick ones have theirs first. */
enum { COMPILED, FRAMEWORKS, COMPILING_FRAMEWORKS, AWAITED_SOON, AWAITED_LATE, GROUP_COUNT };

static int group_in_queue(const Entry *entry) {
    if (entry->file.fork_server)
        return entry->profile.compiles || entry->profile.compiles_layouts ? COMPILING_FRAMEWORKS
                                                                          : FRAMEWORKS;
    return entry->awaited == AWAITED_WHOLE ? AWAITED_LATE
           : entry->awaited                ? AWAITED_SOON
                                           : COMPILED;
}

static int run_queues(Job *job, Queue queues[QUEUE_COUNT]) {
    pthread_t thread;
    int beside = queues[CPU_QUEUE].lanes;
    if (beside)
        printf("the CPU's targets have %d of the lanes, and run beside the CUDA targets\n", beside);
    if (beside && pthread_create(&thread, NULL, queue_run, &queues[CPU_QUEUE]) != 0) {
        error_set(&queues[CPU_QUEUE].error, "cannot start a thread");
        queues[CPU_QUEUE].status = EXIT_BROKEN;
    } else {
        queue_run(&queues[MAIN_QUEUE]);
        if (beside)
            pthread_join(thread, NULL);
    }
    const Queue *worst = &queues[queues[MAIN_QUEUE].status ? MAIN_QUEUE : CPU_QUEUE];
    for (int i = 0; i < QUEUE_COUNT; i++)
        queue_close(&queues[i], worst->status == EXIT_CLEAN);
    job->error = worst->error;
    return worst->status;
}

static int fuzz_all(Run *run) {
    Job *job = &run->job;
    const Options *options = job->options;
    if (!options->operands.count && !options->runs && !options->huge)
        first_use_begin(job, &run->builder);
    job_drop_unrunnable(job);
    if (job->facts.missing.count)
        return EXIT_CLEAN;
    _Atomic bool abandoned = false;
    pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    int beside = lanes_for_cpu(job), rest = options->jobs - beside, core = current_core();
    Queue queues[QUEUE_COUNT];
    for (int i = 0; i < QUEUE_COUNT; i++)
        queues[i] = (Queue){job,
                            &lock,
                            &run->builder,
                            &run->seeds,
                            &abandoned,
                            .lanes = i == CPU_QUEUE ? beside : rest,
                            .first_core = i == CPU_QUEUE ? core_after(core, rest) : core,
                            .place = i,
                            .places = beside ? QUEUE_COUNT : 1,
                            .end = job->started + options_seconds(options)};
    for (int group = 0; group < GROUP_COUNT; group++)
        for (Entry *entry = job->catalog.entries; entry < job->catalog.entries + job->catalog.count;
             entry++)
            if (entry->chosen && group_in_queue(entry) == group)
                queue_add(&queues[beside && is_for_cpu(entry) ? CPU_QUEUE : MAIN_QUEUE], entry);
    job_print_opening(job);
    int status = run_queues(job, queues);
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
    return job_close(job, status);
}

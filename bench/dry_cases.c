/* Runs the same drawn cases on a GPU and dry, and counts where the two differ.
 * Usage: dry-cases TARGET.so CASES */
#include "harness/case/input.h"
#include "harness/engine/mutator.h"
#include "harness/engine/standalone.h"
#include "harness/runner/runner.h"

typedef struct Counts {
    long compared, failed, inconclusive, other_verdict, other_path;
} Counts;

static _Noreturn void give_up(const char *cause) {
    fprintf(stderr, "dry-cases: %s\n", cause);
    exit(EXIT_BROKEN);
}

static Runner *open_runner(const TargetFile *file) {
    Executor executor;
    Error error;
    if (!executor_create(&executor, file, &(Setup){.gpu = -1}, &error) ||
        !executor_launch(&executor, &error) || !executor_await(&executor, &error))
        give_up(error.text);
    Runner *runner = runner_create(file, &executor.profile, 0, 20);
    executor_destroy(&executor);
    return runner;
}

/* The host edges and launches of the latest call, in the order in which each first came. */
static const Edges *path_taken(const Runner *runner) {
    return &runner->connections[runner->current].clients[0].view.slot->reply.edges;
}

static void compare(Runner *real, Runner *dry, const Case *c, Counts *counts) {
    static Trial on_gpu, off_gpu;
    runner_run(real, c, &on_gpu);
    runner_run(dry, c, &off_gpu);
    Kind kind = on_gpu.verdict.kind;
    if (kind == KIND_BROKEN)
        give_up(on_gpu.verdict.detail);
    counts->inconclusive += off_gpu.verdict.inconclusive;
    if (kind == KIND_UNSUPPORTED || off_gpu.verdict.inconclusive)
        return;
    counts->compared++;
    counts->failed += kind != KIND_PASS;
    counts->other_verdict += kind != off_gpu.verdict.kind;
    const Edges *first = path_taken(real), *second = path_taken(dry);
    counts->other_path += kind == KIND_PASS && (first->count != second->count ||
                                                memcmp(first->list, second->list,
                                                       first->count * sizeof *first->list) != 0);
}

int main(int argc, char **argv) {
    static TargetFile file, dry_file;
    Error error;
    if (argc != 3) {
        fputs("usage: dry-cases TARGET.so CASES\n", stderr);
        return EXIT_USAGE;
    }
    if (!target_file_at(argv[1], &file, &error))
        give_up(error.text);
    dry_file = file;
    dry_file.dry = true;
    Runner *real = open_runner(&file), *dry = open_runner(&dry_file);
    Profile unstressed = real->profile;
    unstressed.stresses = 0;
    FuzzShared *fuzz = fuzz_shared_standalone(&unstressed, &error);
    if (!fuzz)
        give_up(error.text);
    Mutator *mutator = mutator_create(fuzz, 0, 1);
    Counts counts = {0};
    for (long left = strtol(argv[2], NULL, 10); left > 0; left--) {
        Case c = input_case(mutator_next(mutator, (Bytes){0}, (Bytes){0}, MAX_ENGINE_INPUT));
        compare(real, dry, &c, &counts);
    }
    printf("| `%s` | %ld | %ld | %ld | %ld | %ld |\n", file.name, counts.compared, counts.failed,
           counts.inconclusive, counts.other_verdict, counts.other_path);
    runner_destroy(real);
    runner_destroy(dry);
    return counts.other_verdict ? EXIT_FINDING : EXIT_CLEAN;
}

#include "harness/cli/sanitizing.h"

#include "harness/cli/seeds.h"

#include <inttypes.h>

int sanitizing_open(Job *job) {
    const Options *options = job->options;
    if (options->sanitize && options->dry_run) {
        error_set(&job->error, "--sanitize needs kernels to run, and --dry-run runs none");
        return EXIT_USAGE;
    }
    Path program;
    return !options->sanitize || sanitizer_find(&program, &job->error) ? EXIT_CLEAN : EXIT_BROKEN;
}

bool sanitizing_applies(const Job *job, const Triage *triage) {
    const Runner *runner = triage->runner;
    bool fits = runner->profile.device == SORTFUZZ_CUDA && !runner->profile.python;
    if (job->options->sanitize && !fits)
        printf("%s is not a compiled CUDA target, so --sanitize skips it\n", runner->file->name);
    return job->options->sanitize && fits && !triage->broken && !stop_requested();
}

void sanitizing_end(Job *job, Sanitizers *sanitizers) {
    const char *target = sanitizers->plain->runner->file->name;
    sanitizers_close(sanitizers);
    for (Tool tool = TOOL_MEMCHECK; tool < TOOL_COUNT; tool++) {
        uint64_t checked = sanitizers->checked[tool], passed_over = sanitizers->passed_over[tool];
        if (!checked && !passed_over)
            continue;
        json_object *entry = summary_add_entry(job->summary, "sanitized", target);
        json_put_text(entry, "tool", tool_name(tool));
        json_put_int(entry, "checked", (int64_t)checked);
        json_put_int(entry, "passed_over", (int64_t)passed_over);
        printf("%s: %" PRIu64 " checked under %s", target, checked, tool_name(tool));
        printf(passed_over ? ", %" PRIu64 " skipped\n" : "\n", passed_over);
    }
}

double sanitizing_run_corpus(Job *job, Triage *triage, double fuzzed_seconds) {
    if (!sanitizing_applies(job, triage))
        return 0;
    double start = now();
    const char *target = triage->runner->file->name;
    BytesList inputs = {0};
    Sanitizers sanitizers = sanitizers_open(triage);
    triage->broken = !seeds_add(&inputs, path_of("%s/corpus/%s", job->out.path.text, target).text,
                                &triage->error);
    sanitize_corpus(&sanitizers, &inputs, fuzzed_seconds);
    sanitizing_end(job, &sanitizers);
    bytes_list_free(&inputs);
    return now() - start;
}

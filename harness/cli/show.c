/* `show` and `shrink`: both print one case, in the form that was asked for. */
#include "harness/case/casefile.h"
#include "harness/case/input.h"
#include "harness/cli/job.h"
#include "harness/cli/saved.h"
#include "harness/executor/dry.h"
#include "harness/reduce/reducer.h"
#include "harness/reduce/words.h"
#include "harness/report/describe.h"
#include "harness/report/reproducer.h"
#include "harness/runner/tools.h"

#include <unistd.h>

static int print_repro(Job *job, Runner *runner, Bytes input) {
    Case c = input_case(input);
    Trial trial;
    runner_run(runner, &c, &trial);
    if (trial.verdict.kind == KIND_UNSUPPORTED ||
        !profile_accepts(&runner->profile, &c, case_features(&c))) {
        error_set(&job->error, "%s does not support this case", runner->file->name);
        return EXIT_BROKEN;
    }
    /* With no GPU it still writes one, which checks the result. */
    sortfuzz_spelling spelling;
    bool spelled = runner_spell(runner, &c, &spelling);
    reproducer_write(stdout, &c,
                     &(FindingContext){runner->file, &runner->profile, runner->device, &trial,
                                       spelled ? &spelling : NULL, case_is_delayed(&c)},
                     NULL);
    return EXIT_CLEAN;
}

static int print_case(Job *job, Runner *runner, Bytes input) {
    const char *form = job->options->form;
    if (runner && !strcmp(form, "repro"))
        return print_repro(job, runner, input);
    if (!strcmp(form, "input") && isatty(STDOUT_FILENO)) {
        error_set(&job->error, "an input is binary; send it to a file");
        return EXIT_USAGE;
    }
    if (!strcmp(form, "input")) {
        fwrite(input.data, 1, input.size, stdout);
        return EXIT_CLEAN;
    }
    Case c = input_case(input);
    json_object *object = casefile_of(&c);
    json_print(stdout, object);
    json_object_put(object);
    return EXIT_CLEAN;
}

/* The one that --target names, or else that of the finding. */
static int choose_target(Job *job, const Saved *saved, Runner **runner) {
    Catalog *catalog = &job->catalog;
    Entry *chosen = saved->finding ? catalog_find(catalog, saved->finding->target) : NULL;
    int named = 0;
    for (Entry *entry = catalog->entries; entry < catalog->entries + catalog->count; entry++) {
        chosen = entry->named ? entry : chosen;
        named += entry->named;
    }
    if (!chosen || named > 1) {
        error_set(&job->error, "name one target with --target");
        return EXIT_USAGE;
    }
    chosen->needed = true;
    if (!catalog_probe(catalog, chosen, false)) {
        error_set(&job->error, "%s cannot run: %s", chosen->file.name, chosen->reason.text);
        return EXIT_BROKEN;
    }
    *runner =
        runner_create(&chosen->file, &chosen->profile, job->options->gpu, job->options->timeout);
    (*runner)->memory = job->options->memory;
    if (saved->finding && tool_is_sanitizer(finding_tool(saved->finding)))
        runner_use_tool(*runner, finding_tool(saved->finding));
    return EXIT_CLEAN;
}

/* A reducer keeps no values, so a wrong result is asked for once more. */
static void print_shrunk(Runner *runner, const Reducer *reducer, Finding *finding) {
    Trial trial = {0};
    if (reducer->verdict.rule)
        runner_run(runner, &reducer->c, &trial);
    if (!trial.verdict.rule || trial.verdict.rule != reducer->verdict.rule)
        trial = (Trial){.verdict = reducer->verdict};
    signatures_add(&finding->signatures, signature_of(&trial.verdict));
    bytes_list_add(&finding->inputs, bytes_copy(reducer->input.data, reducer->input.size));
    finding_quote(finding, &trial.verdict, &trial.evidence);
    const char *mark = dry_mark(runner->profile.dry);
    fprintf(stderr, "%s%s: ", mark, runner->file->name);
    describe_signature(stderr, finding_signature(finding));
    fputc('\n', stderr);
    describe_finding(stderr, finding, mark, 2);
    fprintf(stderr, "%s  trigger   %s\n", mark, finding->words);
}

static int shrink_case(Job *job, Runner *runner, Saved *saved) {
    Case c = input_case(saved->input);
    Trial trial;
    stop_on_signals();
    runner_run(runner, &c, &trial);
    if (!verdict_failed(&trial.verdict)) {
        Kind kind = trial.verdict.kind;
        error_set(&job->error, "%s on %s: %s", saved->path, runner->file->name,
                  kind == KIND_BROKEN   ? trial.verdict.detail
                  : runner->profile.dry ? "a dry run, which compares no values, sees no failure"
                  : kind == KIND_PASS   ? "the case passes, so there is nothing to shrink"
                                        : "the case is unsupported");
        return EXIT_BROKEN;
    }
    Finding *finding = allocate(1, sizeof *finding);
    Signatures met = {0};
    TargetOracle oracle = {.runner = runner};
    Reducer *reducer = target_reducer(&oracle, NULL, saved->input, &trial.verdict);
    reducer->strict = true;
    target_reduce(reducer, job->options->seconds ? job->options->seconds : 60,
                  &finding->triggers[0], &met);
    trigger_words(&finding->triggers[0], &runner->profile, finding->words, sizeof finding->words);
    print_shrunk(runner, reducer, finding);
    finding_free(finding);
    bytes_free(&saved->input);
    saved->input = bytes_copy(reducer->input.data, reducer->input.size);
    reducer_close(reducer);
    return EXIT_CLEAN;
}

static int show(const Options *given, bool shrinking) {
    Job job;
    SavedList saved = {.call = given->call};
    Runner *runner = NULL;
    int status = job_open(&job, given, &given->targets);
    if (status == EXIT_CLEAN &&
        !saved_gather_one(&saved, given->operands.items[0], &job.findings, &job.error))
        status = EXIT_USAGE;
    if (status == EXIT_CLEAN && (shrinking || !strcmp(given->form, "repro")))
        status = choose_target(&job, saved.items, &runner);
    if (status == EXIT_CLEAN && shrinking)
        status = shrink_case(&job, runner, saved.items);
    status = status ? status : print_case(&job, runner, saved.items[0].input);
    if (status == EXIT_CLEAN && !output_arrived(&job.error))
        status = EXIT_BROKEN;
    if (runner)
        runner_destroy(runner);
    saved_free(&saved);
    return job_close(&job, status);
}

int command_show(const Options *options) {
    return show(options, false);
}

int command_shrink(const Options *options) {
    return show(options, true);
}

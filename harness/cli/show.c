/* `show` and `shrink`: both print one case, in the form that was asked for. */
#include "harness/case/casefile.h"
#include "harness/case/input.h"
#include "harness/cli/job.h"
#include "harness/cli/saved.h"
#include "harness/executor/dry.h"
#include "harness/finding/inquiry.h"
#include "harness/finding/tooled.h"
#include "harness/finding/words.h"
#include "harness/report/describe.h"
#include "harness/report/reproducer.h"

#include <unistd.h>

static int print_repro(Job *job, Prober *prober, Bytes input) {
    Case c = input_case(input);
    Probe probe;
    prober_run(prober, &c, &probe);
    if (probe.verdict.kind == KIND_UNSUPPORTED ||
        !profile_accepts(&prober->profile, &c, case_features(&c))) {
        error_set(&job->error, "%s does not support this case", prober->file->name);
        return EXIT_BROKEN;
    }
    /* With no GPU it still writes one, which checks the result. */
    sortfuzz_spelling spelling;
    bool spelled = prober_spell(prober, &c, &spelling);
    reproducer_write(stdout, &c,
                     &(Dossier){prober->file, &prober->profile, prober->device, &probe,
                                spelled ? &spelling : NULL},
                     NULL);
    return EXIT_CLEAN;
}

static int print_case(Job *job, Prober *prober, Bytes input) {
    const char *form = job->options->form;
    if (prober && !strcmp(form, "repro"))
        return print_repro(job, prober, input);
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
static int choose_target(Job *job, const Saved *saved, Prober **prober) {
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
    if (!catalog_probe(catalog, chosen, false)) {
        error_set(&job->error, "%s cannot run: %s", chosen->file.name, chosen->reason.text);
        return EXIT_BROKEN;
    }
    *prober =
        prober_create(&chosen->file, &chosen->profile, job->options->gpu, job->options->timeout);
    (*prober)->memory = job->options->memory;
    if (saved->finding && tool_is_sanitizer(finding_tool(saved->finding)))
        prober_use_tool(*prober, finding_tool(saved->finding));
    return EXIT_CLEAN;
}

static int shrink_case(Job *job, Prober *prober, Saved *saved) {
    Case c = input_case(saved->input);
    Probe probe;
    stop_on_signals();
    prober_run(prober, &c, &probe);
    if (!verdict_failed(&probe.verdict)) {
        Kind kind = probe.verdict.kind;
        error_set(&job->error, "%s on %s: %s", saved->path, prober->file->name,
                  kind == KIND_BROKEN   ? probe.verdict.detail
                  : prober->profile.dry ? "a dry run, which compares no values, sees no failure"
                  : kind == KIND_PASS   ? "the case passes, so there is nothing to shrink"
                                        : "the case is unsupported");
        return EXIT_BROKEN;
    }
    Finding finding = {0};
    Inquiry *inquiry = inquiry_open(prober, NULL, saved->input, &probe.verdict);
    inquiry->strict = true;
    inquiry_conduct(inquiry, job->options->seconds ? job->options->seconds : 60,
                    &finding.triggers[0], &finding.signatures);
    trigger_words(&finding.triggers[0], &prober->profile, finding.words, sizeof finding.words);
    Signature signature = signature_of(&inquiry->verdict);
    const char *mark = dry_mark(prober->profile.dry);
    fprintf(stderr, "%s%s: ", mark, prober->file->name);
    describe_signature(stderr, &signature);
    fprintf(stderr, "\n%s  case     ", mark);
    describe_case(stderr, &inquiry->c);
    fprintf(stderr, "\n%s  trigger  %s\n", mark, finding.words);
    bytes_free(&saved->input);
    saved->input = bytes_copy(inquiry->input.data, inquiry->input.size);
    inquiry_close(inquiry);
    return EXIT_CLEAN;
}

static int show(const Options *given, bool shrinking) {
    Job job;
    SavedList saved = {0};
    Prober *prober = NULL;
    int status = job_open(&job, given, &given->targets);
    if (status == EXIT_CLEAN &&
        !saved_gather_one(&saved, given->operands.items[0], &job.ledger, &job.error))
        status = EXIT_USAGE;
    if (status == EXIT_CLEAN && (shrinking || !strcmp(given->form, "repro")))
        status = choose_target(&job, saved.items, &prober);
    if (status == EXIT_CLEAN && shrinking)
        status = shrink_case(&job, prober, saved.items);
    status = status ? status : print_case(&job, prober, saved.items[0].input);
    if (status == EXIT_CLEAN && !output_arrived(&job.error))
        status = EXIT_BROKEN;
    if (prober)
        prober_destroy(prober);
    saved_free(&saved);
    return job_close(&job, status);
}

int command_show(const Options *options) {
    return show(options, false);
}

int command_shrink(const Options *options) {
    return show(options, true);
}

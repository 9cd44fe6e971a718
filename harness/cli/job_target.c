/* One target's part in a job: saving its findings, and judging what it covered. */
#include "harness/cli/job.h"

#include "harness/catalog/ending.h"
#include "harness/cli/coverage.h"
#include "harness/executor/dry.h"
#include "harness/finding/explore.h"
#include "harness/finding/known.h"
#include "harness/generate/size_probe.h"
#include "harness/report/describe.h"
#include "harness/report/duplicates.h"
#include "harness/report/runs.h"
#include "harness/report/scope_json.h"

#include <math.h>
#include <pthread.h>

static bool lies_under(const char *path, const char *folder) {
    Path inner, outer;
    return folder && realpath(path, inner.text) && realpath(folder, outer.text) &&
           path_lies_in(inner.text, outer.text);
}

bool hold_back_finding(const Options *options, const char *out, const Finding *finding,
                       Error *error) {
    Path crashes = path_of("%s/crashes", out), note = unaccepted_path(out, finding);
    if (!folder_make(crashes.text, error))
        return false;
    if (!lies_under(crashes.text, options->known) && !lies_under(crashes.text, "crashes"))
        return true;
    Path text =
        path_of("sortfuzz saved crashes/%s/%s in a folder of known findings. It fails each run "
                "until it is fixed.\nTo accept it as known, delete this file.\n",
                finding->target, finding->id);
    return file_write(note.text, text.text, strlen(text.text), error);
}

/* What a run learns of a finding is written only in the run's own folder. */
static bool write_finding(const JobTarget *target, Finding *finding, const FindingContext *context,
                          Error *error) {
    const Job *job = target->job;
    if (context)
        return hold_back_finding(job->options, job->out.path.text, finding, error) &&
               out_save_finding(&job->out, finding, context, entry_word(target->entry), error);
    Path own = path_of("%s/crashes/%s/%s", job->out.path.text, finding->target, finding->id);
    return strcmp(own.text, finding->folder.text) != 0 || duplicates_update(finding, error);
}

/* The output folder has one place for drafts. */
static bool save(void *owner, Finding *finding, const FindingContext *context, Error *error) {
    static pthread_mutex_t drafting = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&drafting);
    bool saved = write_finding(owner, finding, context, error);
    pthread_mutex_unlock(&drafting);
    return saved;
}

static void announce(void *owner, const Finding *finding, const Profile *profile) {
    flockfile(stdout);
    progress_finding(&((JobTarget *)owner)->progress, finding, profile);
    funlockfile(stdout);
}

void job_open_target(const Job *job, JobTarget *target, const Entry *entry, FindingSet *findings) {
    findings->hidden = ALL_SANITIZERS;
    Runner *runner =
        runner_create(&entry->file, &entry->profile, job->options->gpu, job->options->timeout);
    runner->memory =
        job->options->memory || !job->options->huge ? job->options->memory : usual_memory();
    *target = (JobTarget){job, entry, .progress = progress_begin(&entry->file, INFINITY)};
    target->triage =
        (Triage){.runner = runner,
                 .findings = findings,
                 .observer = {target, save, announce},
                 .started = job->started,
                 .deadline = INFINITY,
                 .strict = job->options->strict,
                 .is_source = entry->own && ending_of(entry_word(entry)) != ENDING_LIBRARY};
}

/* The command that marks a finding as fixed. */
static Path command_to_mark(const Job *job, const Entry *entry, const Finding *finding) {
    Path command = {""};
    FILE *out = fmemopen(command.text, sizeof command.text - 1, "w");
    fputs("sortfuzz replay ", out);
    shell_word_write(out, finding->folder.text);
    fputs(" --mark-fixed --target ", out);
    shell_word_write(out, entry_word(entry));
    if (entry->file.origin.options && entry->file.origin.options[0])
        fprintf(out, " %s", entry->file.origin.options);
    if (entry->file.fork_server) {
        fputs(" --python ", out);
        shell_word_write(out, job->options->python);
    }
    fputs(entry->file.dry ? " --dry-run" : "", out);
    fclose(out);
    return command;
}

static void add_findings(Job *job, const Entry *entry, const Triage *triage) {
    const char *library = entry->profile.library;
    const Finding *finding;
    for (size_t at = 0; (finding = finding_set_next(triage->findings, entry->file.name, &at));) {
        bool fails = finding_fails(finding, triage->strict);
        if (finding->seen)
            ++*(!fails                                        ? &job->facts.excused
                : finding_status(finding) == STATUS_REGRESSED ? &job->facts.regressed
                                                              : &job->facts.fresh);
        if (!finding->seen && !finding_is_gone(finding))
            continue;
        json_object *item = summary_add_finding(job->summary, finding, job->out.path.text);
        if (finding->kept && finding_may_be_fixed(finding, library))
            json_put_text(item, "command", command_to_mark(job, entry, finding).text);
    }
}

static bool runner_takes(void *runner, const Case *c) {
    Trial trial;
    runner_run(runner, c, &trial);
    return trial.verdict.kind != KIND_UNSUPPORTED;
}

/* For a target that declines much. It is asked in a call that it has taken, if there is one. */
static bool probe_sizes(Runner *runner, const Scope *scope, Sizes taken[SIZES_COUNT]) {
    enum { PROBE_SECONDS = 20 };
    const Profile *profile = &runner->profile;
    Shortfall shortfall = shortfall_of(scope, profile);
    if (!shortfall_wants_declaration(&shortfall) || stop_requested())
        return false;
    Parts checked = scope_parts(scope, DISPOSITION_CHECKED);
    uint32_t dtypes = checked.dtypes ? checked.dtypes : profile->dtypes;
    SizeProbe probe = {profile, __builtin_ctz(checked.ops ? checked.ops : profile->ops),
                       dtypes & BIT(SORTFUZZ_FLOAT32) ? SORTFUZZ_FLOAT32 : __builtin_ctz(dtypes),
                       runner_takes, runner};
    runner->deadline = now() + PROBE_SECONDS;
    bool found = size_probe_run(&probe, taken) && now() < runner->deadline && !stop_requested();
    runner->deadline = INFINITY;
    runner_rest(runner);
    return found;
}

static void judge_target(Job *job, const Entry *entry, const Triage *triage, const Stats *stats) {
    Error covered = scope_words(summary_add_target(job->summary, triage, stats));
    size_t failing = job->facts.fresh + job->facts.regressed;
    add_findings(job, entry, triage);
    bool failed = job->facts.fresh + job->facts.regressed > failing;
    if (triage->broken)
        job_lack(job, "%s cannot run: %s", entry->file.name, triage->error.text);
    /* What a target that has failed was not tested on matters once it is mended. */
    if (triage->broken || failed) {
        job->facts.checked += stats->checked;
        return;
    }
    if (covered.text[0] && job->cases != CASES_GIVEN)
        printf("%s%s: %s\n", dry_mark(entry->file.dry), entry->file.name, covered.text);
    Sizes taken[SIZES_COUNT];
    bool probed = job->cases == CASES_FUZZED && probe_sizes(triage->runner, &stats->scope, taken);
    TargetFacts target = {.name = entry->file.name,
                          .profile = &entry->profile,
                          .scope = &stats->scope,
                          .sizes_taken = probed ? taken : NULL,
                          .cases = job->cases == CASES_HUGE && entry->file.dry ? CASES_FUZZED
                                                                               : job->cases,
                          .fixed_sizes = job->options->mix.count,
                          .named = entry->named || stop_requested(),
                          .unjudged = triage->unjudged,
                          .seeds_left = stats->seeds_left,
                          .kills = stats->kills};
    Error reason;
    if (!facts_add_target(&job->facts, &target, &reason)) {
        printf("%s is skipped: %s; name it, or give more --time\n", target.name, reason.text);
        summary_add_skipped(job->summary, target.name, reason.text);
    }
    job_tell(job);
}

void job_add_target(Job *job, const Entry *entry, Triage *triage, const Stats *stats) {
    if (!triage->broken)
        triage->broken = !coverage_report(job, &entry->file, &triage->error);
    uint32_t hidden = triage->findings->hidden;
    triage->findings->hidden = 0;
    judge_target(job, entry, triage, stats);
    triage->findings->hidden = hidden;
}

void job_close_target(Job *job, JobTarget *target, const Stats *stats) {
    explore_findings(&target->triage);
    job_add_target(job, target->entry, &target->triage, stats);
    runner_destroy(target->triage.runner);
    target->triage.runner = NULL;
}

#include "harness/case/input.h"
#include "harness/cli/sanitizing.h"
#include "harness/cli/saved.h"
#include "harness/compare/undeclared.h"
#include "harness/executor/dry.h"
#include "harness/finding/known.h"
#include "harness/report/describe.h"

#include <math.h>

typedef struct TableCell {
    char text[64];
    char *returned; /* where there is only one case */
} TableCell;

typedef struct Replay {
    Job job;
    SavedList saved;
    TableCell *cells; /* a row of the catalog's length for each saved case */
} Replay;

static TableCell *cell_of(const Replay *replay, const Saved *saved, const Entry *entry) {
    const Catalog *catalog = &replay->job.catalog;
    return &replay->cells[(size_t)(saved - replay->saved.items) * catalog->count +
                          (size_t)(entry - catalog->entries)];
}

/* With no --target, a finding runs on its own target, and any other case on every real one. */
static bool is_wanted(const Replay *replay, const Saved *saved, const Entry *entry) {
    if (replay->job.options->targets.count)
        return entry->named;
    return saved->finding ? !strcmp(saved->finding->target, entry->file.name) : entry->real;
}

static void choose_targets(Replay *replay) {
    Job *job = &replay->job;
    for (const Saved *saved = replay->saved.items;
         saved < replay->saved.items + replay->saved.count; saved++) {
        bool placed = false;
        for (Entry *entry = job->catalog.entries; entry < job->catalog.entries + job->catalog.count;
             entry++)
            if (is_wanted(replay, saved, entry)) {
                placed = entry->chosen = true;
                entry->needed |= saved->finding != NULL;
            }
        if (!placed && saved->finding) {
            printf("%s is skipped: its target %s is not installed; name its file with --target\n",
                   saved->path, saved->finding->target);
            summary_add_skipped(job->summary, saved->finding->target, "not installed");
        }
    }
}

static void mark_fixed(Triage *triage, Finding *finding) {
    const char *library = triage->runner->profile.library;
    SET_TEXT(finding->fixed_in, "%s", library[0] ? library : "unnamed");
    triage->broken = !finding_save_record(finding, finding->folder.text, &triage->error);
    if (!triage->broken)
        printf("%s%s: finding %s is marked as fixed in %s\n", dry_mark(finding->without_values),
               finding->target, finding->id, finding->fixed_in);
}

/* The finding of this target whose very case it is, or NULL. */
static Finding *own_finding(const Saved *saved, const Runner *runner) {
    Finding *finding = saved->finding;
    return finding && !strcmp(finding->target, runner->file->name) &&
                   input_hash(saved->input) == input_hash(finding->inputs.items[0])
               ? finding
               : NULL;
}

/* Returns the finding that the case shows, if it fails. */
static Finding *replay_case(const Replay *replay, Triage *triage, const Saved *saved,
                            Trial *trial) {
    Finding *own = own_finding(saved, triage->runner);
    if (own) {
        Finding *finding = triage_recheck(triage, own, trial);
        if (replay->job.options->mark_fixed &&
            finding_may_be_fixed(own, triage->runner->profile.library))
            mark_fixed(triage, own);
        return finding;
    }
    triage->failed_at = now();
    return triage_try(triage, saved->input, trial) ? triage_failure(triage, saved->input, trial)
                                                   : NULL;
}

static char *words_for(const Saved *saved, const Profile *profile, const Trial *trial) {
    char *text;
    size_t size;
    Case c = input_case(saved->input);
    FILE *out = open_text(&text, &size);
    if (trial->verdict.kind == KIND_UNSUPPORTED && !trial->verdict.detail[0])
        undeclared_write(out, profile, &c);
    describe_result(out, &c, &trial->verdict, &trial->evidence);
    fclose(out);
    return text;
}

static void count_result(Stats *stats, const Saved *saved, const Verdict *verdict) {
    Case c = input_case(saved->input);
    if (verdict->kind != KIND_BROKEN)
        scope_count(&stats->scope, &c, case_features(&c), disposition_of(verdict));
    scope_note_excuse(&stats->scope, verdict);
    stats->checked += verdict->kind == KIND_PASS || verdict_failed(verdict);
    if (verdict->kind != KIND_UNSUPPORTED)
        return;
    stats->unsupported += !verdict->undelivered && !verdict->inconclusive;
    stats->inconclusive += verdict->inconclusive;
    stats->undelivered += verdict->undelivered;
}

static const char *result_name(const Verdict *verdict, bool dry) {
    if (verdict->kind == KIND_UNSUPPORTED && (verdict->undelivered || verdict->inconclusive))
        return verdict->undelivered ? "not-delivered" : "inconclusive";
    return verdict->kind == KIND_PASS && dry ? "dry" : kind_name(verdict->kind);
}

/* A case that the target does not declare is no gap in what was tested. These two are. */
static void explain_unchecked(Job *job, const Runner *runner, const Saved *saved,
                              const Verdict *verdict) {
    Case c = input_case(saved->input);
    int64_t size = plan_of(&c, &runner->profile).size;
    if (!runner->profile.dry && size > runner_room(runner) &&
        profile_accepts(&runner->profile, &c, case_features(&c)))
        job_lack(job, "%s is not checked on %s: its arrays need --memory %" PRId64 "M", saved->path,
                 runner->file->name, (memory_for_room(size) >> 20) + 1);
    else if (verdict->declined && own_finding(saved, runner))
        job_lack(job, "%s is not checked: %s declares its case, and now declines it", saved->path,
                 runner->file->name);
}

static void replay_on(Replay *replay, const Entry *entry) {
    Job *job = &replay->job;
    JobTarget target;
    job_open_target(job, &target, entry, &job->findings);
    Triage *triage = &target.triage;
    if (job->options->seconds)
        triage->deadline = job->started + job->options->seconds;
    Stats stats = {0};
    triage->runner->shows = replay->saved.count == 1 && !entry->file.dry;
    Sanitizers sanitizers = sanitizers_open(triage);
    bool sanitizing = sanitizing_applies(job, triage);
    double start = now();
    for (const Saved *saved = replay->saved.items;
         saved < replay->saved.items + replay->saved.count; saved++) {
        if (!is_wanted(replay, saved, entry) || triage->broken || stop_requested())
            continue;
        Trial trial = {0};
        const Finding *finding =
            replay_case(replay, sanitizers_triage(&sanitizers, saved->finding), saved, &trial);
        if (sanitizing && trial.verdict.kind == KIND_PASS)
            finding = sanitize_input(&sanitizers, saved->input, &trial);
        count_result(&stats, saved, &trial.verdict);
        if (trial.verdict.kind == KIND_UNSUPPORTED)
            explain_unchecked(job, triage->runner, saved, &trial.verdict);
        const char *result = result_name(&trial.verdict, entry->file.dry);
        TableCell *cell = cell_of(replay, saved, entry);
        if (finding)
            SET_TEXT(cell->text, "%s (%s)", result, status_name(finding_status(finding)));
        else
            SET_TEXT(cell->text, "%s%s", result,
                     entry->file.dry && !job->dry ? " (no values compared)" : "");
        if (triage->runner->shows)
            cell->returned = words_for(saved, &entry->profile, &trial);
        summary_add_result(job->summary, saved->path, entry->file.name, result, finding);
    }
    sanitizing_end(job, &sanitizers);
    if (stop_requested() && !triage->broken)
        triage->broken = !fail(&triage->error, "stopped by a signal before the last case");
    stats.seconds = now() - start;
    job_close_target(job, &target, &stats);
}

/* With `saved` NULL, the heading. */
static void print_row(const Replay *replay, const Saved *saved, const int *widths) {
    const Catalog *catalog = &replay->job.catalog;
    Path name = path_of("%s", saved ? saved->path : "case");
    text_tame(name.text, sizeof name.text);
    fputs(dry_mark(replay->job.dry), stdout);
    int owed = widths[catalog->count] - printf("%s", name.text);
    for (size_t i = 0; i < catalog->count; i++) {
        const Entry *entry = &catalog->entries[i];
        const char *text = saved ? cell_of(replay, saved, entry)->text : entry->file.name;
        if (!entry->chosen)
            continue;
        printf("%*s", owed + 2, "");
        owed = widths[i] - printf("%s", text[0] ? text : "-");
    }
    putchar('\n');
}

static void print_table(const Replay *replay) {
    const Catalog *catalog = &replay->job.catalog;
    const Saved *end = replay->saved.items + replay->saved.count;
    int *widths = allocate(catalog->count + 1, sizeof *widths);
    for (const Saved *saved = replay->saved.items; saved < end; saved++) {
        widths[catalog->count] =
            (int)max_of(widths[catalog->count], max_of((int64_t)strlen(saved->path), 4));
        for (size_t i = 0; i < catalog->count; i++)
            widths[i] = (int)max_of(
                widths[i],
                max_of((int64_t)strlen(catalog->entries[i].file.name),
                       (int64_t)strlen(cell_of(replay, saved, &catalog->entries[i])->text)));
    }
    print_row(replay, NULL, widths);
    for (const Saved *saved = replay->saved.items; saved < end; saved++)
        print_row(replay, saved, widths);
    free(widths);
}

/* One case on several targets: who returns what, and who fails. */
static void print_returns(const Replay *replay) {
    const Catalog *catalog = &replay->job.catalog;
    int widths[3] = {6, 7, 6};
    for (size_t i = 0; i < catalog->count; i++) {
        const Entry *entry = &catalog->entries[i];
        const char *texts[] = {entry->file.name, entry->profile.library, replay->cells[i].text};
        for (int column = 0; column < 3 && replay->cells[i].returned; column++)
            widths[column] = (int)max_of(widths[column], (int64_t)strlen(texts[column]));
    }
    printf("\n%-*s  %-*s  %-*s  returns\n", widths[0], "target", widths[1], "version", widths[2],
           "result");
    for (size_t i = 0; i < catalog->count; i++)
        if (replay->cells[i].returned)
            printf("%-*s  %-*s  %-*s  %s\n", widths[0], catalog->entries[i].file.name, widths[1],
                   catalog->entries[i].profile.library, widths[2], replay->cells[i].text,
                   replay->cells[i].returned[0] ? replay->cells[i].returned : "-");
}

static void give_calls(Replay *replay) {
    const Catalog *catalog = &replay->job.catalog;
    Profile *profiles = allocate(catalog->count, sizeof *profiles);
    size_t count = 0;
    for (size_t i = 0; i < catalog->count; i++)
        if (catalog->entries[i].chosen)
            profiles[count++] = catalog->entries[i].profile;
    saved_give_calls(&replay->saved, profiles, count);
    free(profiles);
}

int command_replay(const Options *options) {
    Replay replay = {.saved.call = options->call};
    Job *job = &replay.job;
    int status = job_open(job, options, &options->targets);
    for (size_t i = 0; i < options->operands.count && status == EXIT_CLEAN; i++)
        if (!saved_gather(&replay.saved, options->operands.items[i], &job->findings, &job->error))
            status = EXIT_USAGE;
    status = status ? status : job_start(job);
    if (status == EXIT_CLEAN) {
        choose_targets(&replay);
        size_t count = job_drop_unrunnable(job);
        give_calls(&replay);
        replay.cells = allocate(replay.saved.count * job->catalog.count, sizeof(TableCell));
        for (size_t i = 0; i < job->catalog.count; i++)
            if (job->catalog.entries[i].chosen)
                replay_on(&replay, &job->catalog.entries[i]);
        if (count && replay.saved.count)
            print_table(&replay);
        if (count > 1 && replay.saved.count == 1)
            print_returns(&replay);
        for (size_t i = 0; i < replay.saved.count * job->catalog.count; i++)
            free(replay.cells[i].returned);
    }
    free(replay.cells);
    saved_free(&replay.saved);
    return job_close(job, status);
}

/* `compare`: what a change to a sort broke, fixed or altered. */
#include "harness/case/input.h"
#include "harness/catalog/ending.h"
#include "harness/cli/coverage.h"
#include "harness/cli/sameness.h"
#include "harness/cli/seeds.h"
#include "harness/cli/versions.h"
#include "harness/report/comparison.h"
#include "harness/report/describe.h"
#include "harness/report/duplicates.h"

/* The most that another target's finding may cost, to be replayed as well. */
enum { CHEAP_CASE = 1 << 16 };

/* The job is that of the new version, and its set of findings holds what is to be replayed. */
typedef struct Compare {
    Job job;
    Version versions[SIDE_COUNT];
    Revision revision; /* with --base */
    Catalog old_catalog;
    BytesList seeds;
    Entry *entries[SIDE_COUNT]; /* the pair in hand */
    Progress progress;
    json_object *comparisons;
} Compare;

/* Only what broke lies under crashes/, where the tools that read findings look. */
static bool save(void *owner, Standing standing, Finding *finding, const FindingContext *context,
                 Error *error) {
    Compare *compare = owner;
    if (!context)
        return duplicates_update(finding, error);
    OutFolder out = compare->job.out;
    if (standing == BROKE &&
        !hold_back_finding(compare->job.options, out.path.text, finding, error))
        return false;
    if (standing != BROKE)
        out.path = path_of("%s/compared/%s", compare->job.out.path.text, standing_name(standing));
    const Entry *entry =
        compare->entries[context->file == &compare->entries[OLD]->file ? OLD : NEW];
    return out_save_finding(&out, finding, context, entry_word(entry), error);
}

static void announce(void *owner, Standing standing, const Finding *finding) {
    Compare *compare = owner;
    if (standing == BROKE) {
        progress_finding(&compare->progress, finding, &compare->entries[NEW]->profile);
        return;
    }
    progress_clear();
    printf("%s: %s: ", compare->entries[NEW]->file.name,
           standing == FIXED ? "fixed" : "fails in both");
    describe_signature(stdout, finding_signature(finding));
    putchar('\n');
}

static void show_progress(void *owner, const Stats *stats, double end) {
    Progress *progress = &((Compare *)owner)->progress;
    progress->deadline = end;
    progress_show(progress, stats);
}

static void replay_finding(Compare *compare, Comparison *comparison, const Finding *finding,
                           json_object *list) {
    bool own = !strcmp(finding->target, compare->entries[OLD]->file.name) ||
               !strcmp(finding->target, compare->entries[NEW]->file.name);
    for (size_t i = 0; i < (own ? finding->inputs.count : 1) && !comparison_must_stop(comparison);
         i++) {
        Case c = input_case(finding->inputs.items[i]);
        Digest digests[SIDE_COUNT];
        if (!own && case_cost(&c) > CHEAP_CASE)
            return;
        comparison_judge(comparison, finding->inputs.items[i], digests);
        if (!digests[OLD].ran || !digests[NEW].ran)
            return;
        comparison->compared +=
            digests[OLD].kind != KIND_UNSUPPORTED && digests[NEW].kind != KIND_UNSUPPORTED;
        if (!own || i > 0)
            continue;
        const char *old = kind_name(digests[OLD].kind), *new = kind_name(digests[NEW].kind);
        printf("%s: finding %s: OLD %s, NEW %s\n", finding->target, finding->id, old, new);
        json_object *entry = json_append_object(list);
        json_put_text(entry, "id", finding->id);
        json_put_text(entry, "old", old);
        json_put_text(entry, "new", new);
    }
}

static void fuzz(Compare *compare, Comparison *comparison, const char *folder) {
    const Options *options = compare->job.options;
    alterations_seek_dropped(comparison, &compare->seeds, options->seed);
    comparison_fuzz(comparison,
                    &(CampaignConfig){.engine = options->engine,
                                      .lanes = options->jobs,
                                      .first_core = current_core(),
                                      .seed = options->seed,
                                      .runs = options->runs,
                                      .feedback = true,
                                      .stresses = options->stresses,
                                      .diff = compare->job.follows_diff ? &compare->job.diff : NULL,
                                      .first = options->first,
                                      .seeds = &compare->seeds,
                                      .corpus_folder = folder,
                                      .work = compare->job.out.work.text});
    comparison_conclude(comparison);
}

/* The job counts what broke as it counts any finding. */
static void report(Compare *compare, Comparison *comparison, json_object *entry) {
    Job *job = &compare->job;
    const char *names[SIDE_COUNT] = {compare->versions[OLD].name, compare->versions[NEW].name};
    progress_clear();
    if (!comparison_trouble(comparison) || comparison->compared)
        comparison_print(stdout, comparison, names);
    progress_unstressed(&compare->progress, &comparison->stats[NEW]);
    comparison_put(entry, comparison, names, &job->out);
    for (int i = 0; i < comparison->alteration_count; i++)
        job->facts.fresh +=
            job->options->strict && comparison->alterations[i].difference == DROPPED;
    Triage triage = comparison->groups[BROKE].triage;
    if (comparison_trouble(comparison))
        triage.broken = !fail(&triage.error, "%s", comparison_trouble(comparison)->text);
    else if (!comparison->compared && !comparison->findings[BROKE].count && !stop_requested())
        triage.broken = !fail(&triage.error, "no case ran on both versions");
    Stats stats = comparison->stats[NEW];
    stats.checked = stats.scope.checked = comparison->compared;
    job_add_target(job, compare->entries[NEW], &triage, &stats);
}

/* Two versions that were seen to differ are not the same, whatever their files say. */
static bool showed_a_difference(const Comparison *comparison) {
    bool differs = false;
    for (Standing standing = BROKE; standing <= FIXED; standing++)
        for (size_t i = 0; i < comparison->findings[standing].count; i++)
            differs |= !finding_is_flaky(comparison->findings[standing].findings[i]);
    for (int i = 0; i < comparison->alteration_count; i++)
        differs |= !comparison->alterations[i].varies;
    return differs;
}

static void say_if_same(Compare *compare, const Comparison *comparison, json_object *entry) {
    const char *name = compare->entries[NEW]->file.name;
    Error why;
    Sameness sameness = showed_a_difference(comparison)
                            ? CODE_DIFFERS
                            : same_code(compare->entries[OLD], compare->entries[NEW], &why);
    json_put_flag(entry, "same_code", sameness != CODE_DIFFERS);
    if (sameness == CODE_IS_SAME)
        job_lack(&compare->job, "%s: %s", name, why.text);
    else if (sameness == CODE_COMPILES_ALIKE)
        printf("%s: the sources differ, but OLD and NEW compile to the same code, so the change "
               "does nothing to this target\n",
               name);
}

static void say_if_leaked(Compare *compare) {
    const Entry *old = compare->entries[OLD];
    const Argv *compiled = &compare->entries[NEW]->build.inputs.files;
    loaded_collect(old->file.loaded);
    const char *file = revision_leak(&compare->revision, &old->build.inputs.files, compiled);
    file = file ? file : revision_leak(&compare->revision, &old->file.loaded->files, compiled);
    if (file)
        job_lack(&compare->job,
                 "%s: OLD used the working tree's %s, so the change may be on both sides; have the "
                 "target compile those sources, or build both sides and compare them",
                 old->file.name, path_from_here(file));
}

static void compare_pair(Compare *compare, const char *folder, double end) {
    Job *job = &compare->job;
    const Options *options = job->options;
    Runner *runners[SIDE_COUNT];
    for (Side side = 0; side < SIDE_COUNT; side++)
        runners[side] =
            runner_create(&compare->entries[side]->file, &compare->entries[side]->profile,
                          options->gpu, options->timeout);
    Comparison *comparison = comparison_open(
        runners[OLD], runners[NEW], (ComparisonObserver){compare, save, announce, show_progress},
        job->started, end);
    compare->progress = progress_begin(&compare->entries[NEW]->file, end);
    json_object *entry = json_append_object(compare->comparisons);
    json_object *replayed = json_object_new_array();
    for (size_t i = 0; i < job->findings.count; i++)
        replay_finding(compare, comparison, job->findings.findings[i], replayed);
    fuzz(compare, comparison, folder);
    for (Side side = 0; side < SIDE_COUNT; side++)
        runner_rest(runners[side]);
    report(compare, comparison, entry);
    if (!comparison_trouble(comparison))
        say_if_same(compare, comparison, entry);
    if (options->base && !comparison_trouble(comparison))
        say_if_leaked(compare);
    json_object_object_add(entry, "replayed", replayed);
    comparison_close(comparison);
    for (Side side = 0; side < SIDE_COUNT; side++)
        runner_destroy(runners[side]);
}

/* With marks on one side alone, a division by zero in both would seem to be in one. */
static void match_marks(Compare *compare) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        if (compare->job.options->no_marks || !compare->entries[!side]->file.reached_fd)
            entry_drop_marks(compare->entries[side]);
}

/* The seeds gain the target's own for as long as it is compared. */
static int compare_target(Compare *compare, double end) {
    Job *job = &compare->job;
    const char *name = compare->entries[NEW]->file.name;
    Path corpus = path_of("%s/corpus/%s", job->out.path.text, name);
    BytesList *seeds = &compare->seeds;
    size_t common = seeds->count;
    if (!folder_make(corpus.text, &job->error))
        return EXIT_BROKEN;
    if (!seeds_add_own(seeds, job->options, name, corpus.text, &job->error))
        return EXIT_USAGE;
    match_marks(compare);
    compare_pair(compare, corpus.text, end);
    bytes_list_cut(seeds, common);
    return EXIT_CLEAN;
}

static Entry *next_chosen(const Catalog *catalog, size_t *at) {
    while (*at < catalog->count)
        if (catalog->entries[(*at)++].chosen)
            return &catalog->entries[*at - 1];
    return NULL;
}

static Catalog *catalog_of(Compare *compare, Side side) {
    return side == OLD ? &compare->old_catalog : &compare->job.catalog;
}

/* An operand is one target, and a target must differ between two trees or environments. */
static bool check_choice(Compare *compare, Side side) {
    const Options *options = &compare->versions[side].options,
                  *other = &compare->versions[!side].options;
    const Entry *entry;
    size_t count = 0;
    for (size_t at = 0; (entry = next_chosen(catalog_of(compare, side), &at)); count++) {
        if (options->base && !entry->build.units.count &&
            ending_of(entry->file.path.text) != ENDING_PYTHON)
            return fail(&compare->job.error,
                        "--base builds each side from its sources, so it needs a .c, .cpp, .cu or "
                        ".py file, or a CUB or Thrust target in a CCCL checkout; %s is none",
                        entry->file.name);
        if (!options->base && options->cccl != other->cccl && !build_is_cuda(&entry->build))
            return fail(&compare->job.error, "%s is not built against a CCCL tree",
                        entry->file.name);
        if (options->python != other->python && !entry->file.fork_server)
            return fail(&compare->job.error, "%s is not a Python target", entry->file.name);
    }
    return count == 1 || options->targets.count || options->base ||
           fail(&compare->job.error, "\"%s\" names %zu targets, and OLD and NEW are one each",
                compare->versions[side].name, count);
}

/* Compiles what needs it. Returns EXIT_CLEAN only if every target can run. */
static int ready_side(Compare *compare, Side side) {
    Catalog *catalog = catalog_of(compare, side);
    Entry *entry;
    for (size_t at = 0; (entry = next_chosen(catalog, &at));)
        if (!same_code_watch(entry, &entry->reason) || !catalog_probe(catalog, entry, false)) {
            error_set(&compare->job.error, "%s: %s cannot run: %s", side == OLD ? "OLD" : "NEW",
                      entry->file.name, entry->reason.text);
            return entry->bad_file ? EXIT_USAGE : EXIT_BROKEN;
        }
    return coverage_follow_diff(&compare->job, catalog) ? EXIT_CLEAN : EXIT_USAGE;
}

static int open_versions(Compare *compare) {
    Job *job = &compare->job;
    int status = job_open(job, &compare->versions[NEW].options, &(Words){0});
    if (status == EXIT_CLEAN && job->options->base && !job->follows_diff) {
        job->diff = diff_copy(&compare->revision.diff);
        job->follows_diff = true;
    }
    if (status == EXIT_CLEAN &&
        !catalog_open(&compare->old_catalog, options_for_catalog(&compare->versions[OLD].options),
                      &job->error))
        status = EXIT_BROKEN;
    for (Side side = 0; side < SIDE_COUNT && status == EXIT_CLEAN; side++) {
        const Words *words = &compare->versions[side].targets;
        for (size_t i = 0; i < words->count; i++)
            if (!catalog_choose(catalog_of(compare, side), words->items[i], &job->error))
                return EXIT_USAGE;
        status = check_choice(compare, side) ? EXIT_CLEAN : EXIT_USAGE;
    }
    if (status == EXIT_CLEAN && !seeds_add_common(&compare->seeds, job->options, &job->error))
        status = EXIT_USAGE;
    status = status ? status : ready_side(compare, OLD);
    return status ? status : ready_side(compare, NEW);
}

static int compare_all(Compare *compare) {
    Job *job = &compare->job;
    const Options *options = job->options;
    folder_remove(path_of("%s/compared/fixed/crashes", job->out.path.text).text);
    folder_remove(path_of("%s/compared/both/crashes", job->out.path.text).text);
    compare->comparisons = json_put_array(job->summary, "comparisons");
    size_t count = 0, at[SIDE_COUNT] = {0};
    for (size_t i = 0; next_chosen(&job->catalog, &i);)
        count++;
    double seconds = options_seconds(options);
    job_print_opening(job);
    int status = EXIT_CLEAN;
    job->cases = CASES_FUZZED;
    for (size_t i = 0; i < count && status == EXIT_CLEAN; i++) {
        for (Side side = 0; side < SIDE_COUNT; side++)
            compare->entries[side] = next_chosen(catalog_of(compare, side), &at[side]);
        if (stop_requested())
            job_lack(job, "%s never ran, since a signal stopped the run",
                     compare->entries[NEW]->file.name);
        else
            status = compare_target(compare, now() + seconds / (double)count);
    }
    if (stop_requested())
        puts("stopped by a signal");
    return status;
}

int command_compare(const Options *options) {
    Compare compare = {0};
    Job *job = &compare.job;
    if (!versions_read(options, compare.versions, &compare.revision, &job->error))
        return complain(EXIT_USAGE, &job->error);
    int status = open_versions(&compare);
    /* The time is for fuzzing, not for the compiler. */
    job->started = now();
    status = status ? status : job_start(job);
    status = status ? status : compare_all(&compare);
    bytes_list_free(&compare.seeds);
    catalog_close(&compare.old_catalog);
    status = job_close(job, status);
    versions_free(compare.versions);
    diff_free(&compare.revision.diff);
    return status;
}

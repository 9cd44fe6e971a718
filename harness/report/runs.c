#include "harness/report/runs.h"

#include "harness/case/input.h"
#include "harness/report/summary.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

enum { MAX_DEPTH = 3 };

json_object *list_next(json_object *summary, const char *list, size_t *at) {
    json_object *items = json_object_object_get(summary, list);
    while (*at < json_length(items)) {
        json_object *item = json_object_array_get_idx(items, (*at)++);
        if (json_object_is_type(item, json_type_object))
            return item;
    }
    return NULL;
}

bool list_has(json_object *summary, const char *list, const char *key, const char *text) {
    json_object *item;
    for (size_t at = 0; (item = list_next(summary, list, &at));)
        if (!strcmp(json_text(item, key), text))
            return true;
    return false;
}

int64_t json_count(json_object *object, const char *key) {
    return min_of(max_of(json_int(object, key), 0), INT64_C(1) << 44);
}

double json_seconds(json_object *number) {
    double seconds = json_object_get_double(number);
    return seconds > 0 && seconds < 1e9 ? seconds : 0;
}

static bool check_list(json_object *summary, const char *list, const char *key, Error *error) {
    json_object *items = json_object_object_get(summary, list);
    bool sound = json_object_is_type(items, json_type_array);
    for (size_t i = 0; i < json_length(items); i++)
        sound &= json_text(json_object_array_get_idx(items, i), key)[0] != '\0';
    return sound || fail(error, "not a summary: it needs \"%s\", each with its \"%s\"", list, key);
}

static bool check_form(json_object *summary, Error *error) {
    int64_t version = json_int(summary, "version");
    if (version > SUMMARY_VERSION)
        return fail(error,
                    "summary version %" PRId64 " needs a newer sortfuzz; this one reads version %d",
                    version, SUMMARY_VERSION);
    return (version > 0 || fail(error, "not a summary: it has no version")) &&
           check_list(summary, "targets", "name", error) &&
           check_list(summary, "findings", "target", error);
}

static bool check_outcome(json_object *summary, Error *error) {
    int64_t cases = 0, status = json_int(summary, "status");
    json_object *item;
    for (size_t at = 0; (item = list_next(summary, "targets", &at));) {
        if (json_text(item, "error")[0])
            return fail(error, "%s could not run: %s", json_text(item, "name"),
                        json_text(item, "error"));
        cases += json_count(item, "checked") + json_count(item, "dry");
    }
    bool found = list_next(summary, "findings", &(size_t){0});
    if (json_flag(summary, "stopped"))
        return fail(error, "it was stopped by a signal before its end");
    json_object *missing =
        json_object_object_get(json_object_object_get(summary, "verdict"), "missing");
    size_t gaps = json_length(missing);
    if (gaps) {
        const char *first = json_object_get_string(json_object_array_get_idx(missing, 0));
        return fail(error, "%s%s", first ? first : "it is untested",
                    gaps > 1 ? " (and more, in its summary.json)" : "");
    }
    if ((status == EXIT_BROKEN || !cases) && (item = list_next(summary, "skipped", &(size_t){0})))
        return fail(error, "%s; %s was skipped: %s",
                    cases ? "it could not test the sort" : "nothing was checked",
                    json_text(item, "name"), json_text(item, "reason"));
    if (!cases && !found)
        return fail(error, "nothing was checked");
    return status == EXIT_CLEAN || (status == EXIT_FINDING && found) ||
           fail(error, "it ended with status %" PRId64, status);
}

void run_read_summary(PastRun *run, json_object *summary) {
    run->bad_file = !summary || !check_form(summary, &run->problem);
    if (!run->bad_file) {
        check_outcome(run->summary = summary, &run->problem);
        return;
    }
    if (summary)
        error_prefix(&run->problem, path_of("%s/summary.json", run->path.text).text);
    json_object_put(summary);
}

/* A run that was killed keeps its findings. So does one that was then started again, but its
 * summary has only those that showed again, which a flaky one need not. */
static void salvage(PastRun *run) {
    bool whole = run->summary;
    /* The first summaries do not say. */
    bool resumed =
        !json_object_object_get(run->summary, "resumed") || json_flag(run->summary, "resumed");
    if (!whole) {
        run->summary = summary_create(0);
        json_object_object_del(run->summary, "seed");
    }
    FindingSet findings = {0};
    Error error;
    Path crashes = path_of("%s/crashes", run->path.text);
    if (path_is_folder(crashes.text) && !finding_set_load(&findings, crashes.text, false, &error)) {
        run->problem = error;
        run->bad_file = true;
    }
    for (size_t i = 0; i < findings.count; i++) {
        Finding *finding = findings.findings[i];
        finding->seen = !whole || (resumed && finding_is_flaky(finding) && !finding->fixed_in[0] &&
                                   list_has(run->summary, "targets", "name", finding->target) &&
                                   !list_has(run->summary, "findings", "id", finding->id));
        if (finding->seen)
            summary_add_finding(run->summary, finding, run->path.text);
    }
    finding_set_free(&findings);
}

static bool is_report(const char *path) {
    Error ignored;
    json_object *summary = summary_load(path, &ignored);
    bool merged = json_object_object_get(summary, "runs");
    json_object_put(summary);
    return merged;
}

static bool holds(const char *path, const char *name) {
    return path_exists(path_of("%s/%s", path, name).text);
}

bool folder_holds_run(const char *path) {
    return holds(path, "corpus") ||
           (holds(path, "summary.json") ? !is_report(path) : holds(path, "crashes"));
}

static bool is_gathered(const PastRuns *runs, const char *path) {
    struct stat new, old;
    for (size_t i = 0; i < runs->count && stat(path, &new) == 0; i++)
        if (stat(runs->items[i].path.text, &old) == 0 && old.st_dev == new.st_dev &&
            old.st_ino == new.st_ino)
            return true;
    return false;
}

static void add_run(PastRuns *runs, const char *path) {
    if (is_gathered(runs, path))
        return;
    runs->items = reallocate(runs->items, runs->count + 1, sizeof *runs->items);
    PastRun *run = &runs->items[runs->count++];
    *run = (PastRun){.path = path_of("%s", path)};
    if (!path_is_folder(path))
        run->bad_file = !fail(&run->problem, "%s", strerror(path_exists(path) ? ENOTDIR : errno));
    else if (is_report(path))
        run->bad_file = !fail(&run->problem, "it holds a report; name the runs it was made from");
    else if (!holds(path, "summary.json"))
        error_set(&run->problem, "it has no summary.json: its run was killed, is still going, or "
                                 "never started");
    else
        run_read_summary(run, summary_load(path, &run->problem));
    salvage(run);
}

/* Beside runs, a folder that has none is a run that never started. Returns whether it added any. */
static bool gather_under(PastRuns *runs, const char *path, int depth) {
    Listing listing;
    Error ignored;
    if (depth == MAX_DEPTH || !folder_list(path, &listing, &ignored))
        return false;
    bool any = false, report = is_report(path);
    for (size_t i = 0; i < listing.count; i++) {
        const char *child = listing.paths[i];
        if (!path_is_folder(child) || (report && path_ends_with(child, "/crashes")))
            continue;
        bool is_run = folder_holds_run(child),
             deeper = !is_run && gather_under(runs, child, depth + 1);
        if (is_run || (!deeper && !is_report(child)))
            add_run(runs, child);
        any |= is_run || deeper || !is_report(child);
    }
    listing_free(&listing);
    return any;
}

void runs_gather(PastRuns *runs, const char *path) {
    Path folder = path_trimmed(path);
    if (folder_holds_run(folder.text) || !gather_under(runs, folder.text, 0))
        add_run(runs, folder.text);
}

void runs_free(PastRuns *runs) {
    for (size_t i = 0; i < runs->count; i++)
        json_object_put(runs->items[i].summary);
    free(runs->items);
    *runs = (PastRuns){0};
}

#include "harness/report/merge.h"

#include "harness/report/scope_json.h"
#include "harness/report/summary.h"

static bool is_dry(json_object *target) {
    return !json_count(target, "checked") &&
           json_count(target, "dry") + json_count(target, "inconclusive") > 0;
}

bool totals_include(const TargetTotals *totals, json_object *target) {
    return !strcmp(totals->name, json_text(target, "name")) && totals->dry == is_dry(target);
}

static TargetTotals *totals_for(Merged *merged, json_object *target) {
    for (size_t i = 0; i < merged->target_count; i++)
        if (totals_include(&merged->target_totals[i], target))
            return &merged->target_totals[i];
    merged->target_totals =
        reallocate(merged->target_totals, merged->target_count + 1, sizeof(TargetTotals));
    TargetTotals *totals = &merged->target_totals[merged->target_count++];
    *totals =
        (TargetTotals){json_text(target, "name"),        "", "", "", "", .dry = is_dry(target),
                       .scope = json_object_new_object()};
    return totals;
}

static const char *agreed(const char *earlier, const char *later) {
    return !earlier[0] ? later : !later[0] || !strcmp(earlier, later) ? earlier : "several";
}

static void add_target(Merged *merged, json_object *target) {
    TargetTotals *totals = totals_for(merged, target);
    totals->library = agreed(totals->library, json_text(target, "library"));
    totals->device = agreed(totals->device, json_text(target, "device"));
    totals->error = totals->error[0] ? totals->error : json_text(target, "error");
    totals->source = totals->source[0] ? totals->source : json_text(target, "source");
    totals->runs++;
    totals->cases += json_count(target, totals->dry ? "dry" : "checked");
    totals->unsupported += json_count(target, "unsupported");
    totals->inconclusive += json_count(target, "inconclusive");
    totals->coverage = max_of(totals->coverage, json_count(target, "coverage"));
    totals->seconds += json_seconds(json_object_object_get(target, "seconds"));
    merged->facts.checked += (uint64_t)(json_count(target, "checked") + json_count(target, "dry"));
    scope_merge(totals->scope, target);
    tried_map_add(&totals->tried_map, target);
    totals->mapped = tried_map_open(&totals->tried_map, ANY, ANY);
}

static bool is_accounted_for(const Merged *merged, const char *list, json_object *item) {
    bool gone = !strcmp(list, "gone");
    const char *key = gone ? "id" : "name", *text = json_text(item, key);
    for (size_t i = 0; !gone && i < merged->target_count; i++)
        if (!strcmp(merged->target_totals[i].name, text))
            return true;
    for (size_t i = 0; gone && i < merged->runs->count; i++)
        if (list_has(merged->runs->items[i].summary, "findings", key, text))
            return true;
    return list_has(merged->notes, list, key, text);
}

static void add_notes(Merged *merged, const char *list) {
    json_object *notes = json_put_array(merged->notes, list), *item;
    for (size_t i = 0; i < merged->runs->count; i++)
        for (size_t at = 0; (item = list_next(merged->runs->items[i].summary, list, &at));)
            if (!is_accounted_for(merged, list, item))
                json_object_array_add(notes, json_object_get(item));
}

Merged merge_runs(const PastRuns *runs, const FindingSet *known, bool strict) {
    Merged merged = {.runs = runs,
                     .target_totals = allocate(0, sizeof(TargetTotals)),
                     .bugs = allocate(0, sizeof(Bug)),
                     .notes = json_object_new_object()};
    for (const PastRun *run = runs->items; run < runs->items + runs->count; run++) {
        json_object *target;
        for (size_t at = 0; (target = list_next(run->summary, "targets", &at));)
            add_target(&merged, target);
        if (run->problem.text[0])
            facts_lack(&merged.facts, "%s: %s", run->path.text, run->problem.text);
        merged.facts.bad_file |= run->bad_file;
    }
    merge_findings(&merged, known, strict);
    add_notes(&merged, "skipped");
    add_notes(&merged, "gone");
    merged.verdict = run_verdict(&merged.facts);
    return merged;
}

void merged_free(Merged *merged) {
    for (Bug *bug = merged->bugs; bug < merged->bugs + merged->bug_count; bug++) {
        for (size_t i = 0; i < bug->count; i++)
            finding_free(bug->sightings[i].finding);
        free(bug->sightings);
    }
    free(merged->bugs);
    for (size_t i = 0; i < merged->target_count; i++)
        json_object_put(merged->target_totals[i].scope);
    free(merged->target_totals);
    facts_free(&merged->facts);
    json_object_put(merged->notes);
}

static void put_totals(json_object *entry, const TargetTotals *totals) {
    json_put_text(entry, "name", totals->name);
    json_put_int(entry, "checked", totals->dry ? 0 : totals->cases);
    json_put_int(entry, "unsupported", totals->unsupported);
    json_put_int(entry, "dry", totals->dry ? totals->cases : 0);
    json_put_int(entry, "inconclusive", totals->inconclusive);
    json_put_flag(entry, "values_compared", !totals->dry);
    json_put_text(entry, "library", totals->library);
    json_put_text(entry, "device", totals->device);
    json_put_text(entry, "source", totals->source);
    json_put_int(entry, "coverage", totals->coverage);
    json_put_seconds(entry, "seconds", totals->seconds);
    if (totals->error[0])
        json_put_text(entry, "error", totals->error);
    scope_merge(entry, totals->scope);
    if (totals->mapped)
        tried_map_put(entry, &totals->tried_map);
}

static void put_bug(json_object *list, const Bug *bug) {
    json_object *entry = NULL;
    json_object_deep_copy(bug->sightings[0].entry, &entry, NULL);
    json_object_array_add(list, entry);
    json_put_text(entry, "status", status_name(bug->status));
    json_put_int(entry, "hits", bug->hits);
    const Finding *finding = bug->sightings[0].finding;
    Path whole;
    if (bug->folder.text[0])
        json_put_text(entry, "path", bug->folder.text);
    else if (finding && realpath(finding->folder.text, whole.text))
        json_put_text(entry, "path", whole.text);
    json_object *sightings = json_put_array(entry, "sightings");
    for (const Sighting *one = bug->sightings; one < bug->sightings + bug->count; one++) {
        json_object *sighting = json_append_object(sightings);
        json_put_text(sighting, "run", one->run->path.text);
        json_put_text(sighting, "id", json_text(one->entry, "id"));
    }
}

json_object *merged_summary(const Merged *merged) {
    const PastRun *first = merged->runs->items;
    json_object *summary =
        summary_create(json_object_get_uint64(json_object_object_get(first->summary, "seed")));
    run_verdict_put(summary, &merged->facts);
    json_object *runs = json_put_array(summary, "runs");
    double seconds = 0;
    for (const PastRun *run = first; run < first + merged->runs->count; run++) {
        json_object *entry = json_append_object(runs);
        json_put_text(entry, "path", run->path.text);
        json_object_object_add(entry, "seed",
                               json_object_get(json_object_object_get(run->summary, "seed")));
        if (run->problem.text[0])
            json_put_text(entry, "error", run->problem.text);
        seconds += json_seconds(json_object_object_get(run->summary, "seconds"));
    }
    json_put_seconds(summary, "seconds", seconds);
    for (size_t i = 0; i < merged->target_count; i++)
        put_totals(json_append_object(json_object_object_get(summary, "targets")),
                   &merged->target_totals[i]);
    for (size_t i = 0; i < merged->bug_count; i++)
        put_bug(json_object_object_get(summary, "findings"), &merged->bugs[i]);
    json_object_iter note;
    json_object_object_foreachC(merged->notes, note)
        json_object_object_add(summary, note.key, json_object_get(note.val));
    return summary;
}

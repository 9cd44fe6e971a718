#include "harness/report/summary.h"

#include "harness/case/casefile.h"
#include "harness/case/input.h"
#include "harness/report/portable.h"
#include "harness/report/scope_json.h"
#include "harness/report/tried_map.h"

json_object *summary_create(uint64_t seed) {
    json_object *summary = json_object_new_object();
    json_put_int(summary, "version", SUMMARY_VERSION);
    json_object_object_add(summary, "seed", json_object_new_uint64(seed));
    json_put_seconds(summary, "seconds", 0);
    static const char *const lists[] = {"targets", "findings", "gone", "skipped", "results"};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        json_put_array(summary, lists[i]);
    return summary;
}

static json_object *append_to(json_object *summary, const char *list) {
    return json_append_object(json_object_object_get(summary, list));
}

json_object *summary_add_entry(json_object *summary, const char *list, const char *target) {
    if (!json_object_object_get(summary, list))
        json_put_array(summary, list);
    json_object *entry = append_to(summary, list);
    json_put_text(entry, "target", target);
    return entry;
}

/* From the output folder if the finding is in it, and otherwise from the root. */
static void put_path(json_object *entry, const Finding *finding, const char *out) {
    Path inside = path_of("%s/crashes/", out), whole = finding->folder;
    if (!strncmp(finding->folder.text, inside.text, strlen(inside.text)))
        whole = path_of("%s", finding->folder.text + strlen(out) + 1);
    else if (!realpath(finding->folder.text, whole.text))
        whole = finding->folder;
    json_put_text(entry, "path", whole.text);
}

json_object *summary_add_finding(json_object *summary, const Finding *finding, const char *out) {
    json_object *entry = append_to(summary, finding->seen ? "findings" : "gone");
    json_put_text(entry, "id", finding->id);
    json_put_text(entry, "target", finding->target);
    json_put_text(entry, "kind", kind_name(finding_signature(finding)->kind));
    put_path(entry, finding, out);
    if (!finding->seen) {
        json_put_flag(entry, "fixed", finding->fixed_in[0]);
        json_put_flag(entry, "flaky", finding_is_flaky(finding));
        return entry;
    }
    json_put_text(entry, "status", status_name(finding_status(finding)));
    json_put_seconds(entry, "first_seen_seconds", finding->first_seen);
    json_put_int(entry, "first_seen_cases", (int64_t)finding->first_seen_cases);
    json_put_text(entry, "where", finding_signature(finding)->where);
    finding_put_failure(entry, finding);
    json_put_text(entry, "trigger", finding->words);
    json_put_int(entry, "hits", (int64_t)finding->hits);
    json_put_flag(entry, "dry", finding->without_values);
    json_put_flag(entry, "flaky", finding_is_flaky(finding));
    json_put_flag(entry, "reproduced", finding->repeats > 0);
    json_put_int(entry, "group", finding->group ? (int64_t)finding->inputs.count : 0);
    Case c = input_case(finding->inputs.items[0]);
    json_object_object_add(entry, "case", casefile_of(&c));
    return entry;
}

Path gone_words(json_object *gone) {
    const char *command = json_text(gone, "command");
    bool flaky = json_flag(gone, "flaky");
    Path words = path_of("%s: %sfinding %s %s%s%s", json_text(gone, "target"),
                         command[0] ? "known " : "", json_text(gone, "id"),
                         flaky ? "is flaky, and did not fail this time" : "no longer reproduces",
                         !command[0] ? ""
                         : flaky     ? ". If it is fixed, record that with: "
                                     : ". Record the fix with: ",
                         command);
    text_tame(words.text, sizeof words.text);
    return words;
}

static void put_history(json_object *entry, const CoverageHistory *history) {
    json_object *moments = json_put_array(entry, "history");
    for (int i = 0; i < history->count; i++) {
        json_object *pair = json_object_new_array();
        char text[32];
        SET_TEXT(text, "%.3f", history->moments[i].seconds);
        json_object_array_add(pair, json_object_new_double_s(history->moments[i].seconds, text));
        json_object_array_add(pair, json_object_new_int64(history->moments[i].coverage));
        json_object_array_add(moments, pair);
    }
}

json_object *summary_add_target(json_object *summary, const Triage *triage, const Stats *stats) {
    const Runner *runner = triage->runner;
    json_object *entry = append_to(summary, "targets");
    json_put_text(entry, "name", runner->file->name);
    bool dry = runner->profile.dry;
    json_put_int(entry, "checked", dry ? 0 : (int64_t)stats->checked);
    json_put_int(entry, "dry", dry ? (int64_t)stats->checked : 0);
    json_put_int(entry, "unstressed", (int64_t)stats->unstressed);
    json_put_int(entry, "inconclusive", (int64_t)stats->inconclusive);
    json_put_flag(entry, "values_compared", !dry);
    json_put_int(entry, "unsupported", (int64_t)stats->unsupported);
    json_put_int(entry, "not_delivered", (int64_t)stats->undelivered);
    json_put_text(entry, "library", runner->profile.library);
    json_put_text(entry, "device", runner->device);
    json_put_text(entry, "source", portable_source(runner->file).text);
    json_put_int(entry, "coverage", stats->coverage);
    json_put_int(entry, "steered", (int64_t)stats->steered);
    json_put_int(entry, "restarts", stats->restarts);
    json_put_int(entry, "longest_line", stats->scope.longest_line);
    json_put_int(entry, "most_lines", stats->most_lines);
    json_put_seconds(entry, "seconds", stats->seconds);
    json_put_seconds(entry, "start_seconds", stats->start_seconds);
    json_put_seconds(entry, "triage_seconds", stats->triage_seconds);
    if (triage->broken)
        json_put_text(entry, "error", triage->error.text);
    scope_put(entry, &stats->scope, &runner->profile);
    if (stats->turns) {
        json_put_int(entry, "turns", stats->turns);
        json_put_int(entry, "imported", (int64_t)stats->imported);
        json_put_int(entry, "distilled", (int64_t)stats->distilled);
        put_history(entry, &stats->history);
        TriedMap tried_map = tried_map_of(&stats->tried, &runner->profile);
        tried_map_put(entry, &tried_map);
    }
    return entry;
}

void summary_add_skipped(json_object *summary, const char *target, const char *reason) {
    json_object *entry = append_to(summary, "skipped");
    json_put_text(entry, "name", target);
    json_put_text(entry, "reason", reason);
}

void summary_add_result(json_object *summary, const char *path, const char *target,
                        const char *result, const Finding *finding) {
    json_object *entry = append_to(summary, "results");
    json_put_text(entry, "path", path);
    json_put_text(entry, "target", target);
    json_put_text(entry, "result", result);
    if (finding)
        json_put_text(entry, "finding", finding->id);
}

void summary_set_outcome(json_object *summary, bool strict) {
    json_put_flag(summary, "strict", strict);
    json_put_flag(summary, "stopped", stop_requested());
}

bool summary_save(json_object *summary, double seconds, const OutFolder *out, Error *error) {
    json_put_seconds(summary, "seconds", seconds);
    json_put_flag(summary, "resumed", out->resumed);
    return json_save(path_of("%s/summary.json", out->path.text).text, summary, error);
}

/* SARIF 2.1.0: a rule for each kind, a result for each finding, a notification for each problem.
 * GitHub opens an alert for a result even if it is suppressed, so a known finding is a
 * notification. */
#include "harness/report/forms.h"
#include "harness/report/markup.h"
#include "harness/report/phrases.h"
#include "harness/report/summary.h"

#include <ctype.h>

/* In a message, {0} is a placeholder and [text](address) is a link. */
static void put_message(json_object *object, const char *key, const char *words) {
    char *text;
    size_t size;
    FILE *out = open_text(&text, &size);
    for (const char *at = words; *at; at++) {
        fputc(*at, out);
        if (*at == '{' || *at == '}')
            fputc(*at, out);
        if (at[0] == ']' && at[1] == '(')
            fputc(' ', out);
    }
    fclose(out);
    text_clean(text);
    json_put_text(json_put_object(object, key), "text", text);
    free(text);
}

static void put_clean(json_object *object, const char *key, const char *words) {
    Path text = path_of("%s", words);
    text_clean(text.text);
    json_put_text(object, key, text.text);
}

static void add_rule(json_object *driver, const char *kind) {
    Path id = path_of("%s", kind);
    text_clean(id.text);
    if (list_has(driver, "rules", "id", id.text))
        return;
    json_object *rule = json_append_object(json_object_object_get(driver, "rules"));
    json_put_text(rule, "id", id.text);
    put_message(rule, "shortDescription", path_of("A sort's finding of the kind %s", kind).text);
}

static Path uri_of(const char *path) {
    Path uri = {""};
    FILE *out = fmemopen(uri.text, sizeof uri.text - 1, "w");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        fprintf(out, isalnum(*at) || strchr("/._-", *at) ? "%c" : "%%%02X", *at);
    fclose(out);
    return uri;
}

/* GitHub reads a path from the root of the repository, and shows an alert beside that file. */
static Path location_of(const Merged *merged, const Bug *bug) {
    for (size_t i = 0; i < merged->target_count; i++)
        if (!strcmp(merged->target_totals[i].name, bug_text(bug, "target")) &&
            merged->target_totals[i].source[0])
            return uri_of(merged->target_totals[i].source);
    return uri_of(bug->folder.text[0] ? path_of("%s/case.json", bug->folder.text).text
                                      : "report.html");
}

static void put_location(json_object *result, const Merged *merged, const Bug *bug) {
    json_object *location = json_append_object(json_put_array(result, "locations"));
    json_object *place = json_put_object(location, "physicalLocation");
    json_put_text(json_put_object(place, "artifactLocation"), "uri", location_of(merged, bug).text);
    json_put_int(json_put_object(place, "region"), "startLine", 1);
    json_object *target = json_append_object(json_put_array(location, "logicalLocations"));
    put_clean(target, "name", bug_text(bug, "target"));
    json_put_text(target, "kind", "module");
}

static void put_result(json_object *result, const Merged *merged, const Bug *bug) {
    put_clean(result, "ruleId", bug_text(bug, "kind"));
    json_put_text(result, "level", bug->fails ? "error" : "warning");
    put_message(
        result, "message",
        path_of("%s%s%s", phrase_finding(bug).text, bug->fails ? "" : "\n", phrase_excuse(bug))
            .text);
    put_location(result, merged, bug);
    put_clean(json_put_object(result, "partialFingerprints"), "sortfuzzFinding/v1",
              path_of("%s/%s", bug_text(bug, "target"), bug_text(bug, "id")).text);
    json_put_text(result, "baselineState", "new");
    json_put_int(result, "occurrenceCount", max_of(bug->hits, 1));
}

static void notify(json_object *list, const char *level, const char *about, const char *words) {
    json_object *notification = json_append_object(list);
    json_put_text(notification, "level", level);
    put_message(notification, "message", path_of("%s: %s", about, words).text);
}

static void put_invocation(json_object *invocation, const Merged *merged) {
    json_put_flag(invocation, "executionSuccessful", !merged->facts.missing.count);
    json_put_int(invocation, "exitCode", merged->verdict.status);
    json_object *list = json_put_array(invocation, "toolExecutionNotifications"), *item;
    for (const PastRun *run = merged->runs->items; run < merged->runs->items + merged->runs->count;
         run++)
        if (run->problem.text[0])
            notify(list, "error", run->path.text, run->problem.text);
    for (size_t at = 0; (item = list_next(merged->notes, "skipped", &at));)
        notify(list, "warning", path_of("%s was skipped", json_text(item, "name")).text,
               json_text(item, "reason"));
    for (size_t at = 0; (item = list_next(merged->notes, "gone", &at));)
        if (json_text(item, "command")[0])
            notify(list, "warning", "a known finding has stopped failing", gone_words(item).text);
    for (const Bug *bug = merged->bugs; bug < merged->bugs + merged->bug_count; bug++)
        if (bug->status == STATUS_KNOWN)
            notify(list, "note", "a known finding", phrase_finding(bug).text);
    for (size_t i = 0; i < merged->target_count; i++)
        if (merged->target_totals[i].dry)
            notify(list, "note", merged->target_totals[i].name, DRY_WORDS);
}

void sarif_write(FILE *out, const Merged *merged) {
    json_object *log = json_object_new_object();
    json_put_text(log, "$schema",
                  "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                  "sarif-schema-2.1.0.json");
    json_put_text(log, "version", "2.1.0");
    json_object *run = json_append_object(json_put_array(log, "runs"));
    json_object *driver = json_put_object(json_put_object(run, "tool"), "driver");
    json_put_text(driver, "name", "sortfuzz");
    json_put_text(driver, "version", SORTFUZZ_VERSION);
    json_put_array(driver, "rules");
    put_invocation(json_append_object(json_put_array(run, "invocations")), merged);
    json_object *results = json_put_array(run, "results");
    for (const Bug *bug = merged->bugs; bug < merged->bugs + merged->bug_count; bug++) {
        if (bug->status == STATUS_KNOWN)
            continue;
        add_rule(driver, bug_text(bug, "kind"));
        put_result(json_append_object(results), merged, bug);
    }
    json_print(out, log);
    json_object_put(log);
}

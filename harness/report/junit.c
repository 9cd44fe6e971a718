/* A suite of the runs, and one for each target with a case for each of its findings. It keeps to
 * both Ant's schema and that of Jenkins. */
#include "harness/report/forms.h"
#include "harness/report/markup.h"
#include "harness/report/phrases.h"
#include "harness/report/summary.h"

#include <time.h>

typedef enum Outcome { PASSED, FAILURE, ERROR, SKIPPED, OUTCOME_COUNT } Outcome;

typedef struct Suite {
    Node *node;
    const char *name;
    int tests;
    int counts[OUTCOME_COUNT];
    double seconds;
} Suite;

static Suite suite_open(Node *root, const char *name) {
    int id = 0;
    for (Node *child = mxmlGetFirstChild(root); child; child = mxmlGetNextSibling(child))
        id += mxmlGetElement(child) != NULL;
    char stamp[32];
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%S", gmtime(&(time_t){time(NULL)}));
    Node *node = markup_add(root, "testsuite");
    markup_set(node, "name", "%s", name);
    markup_set(node, "package", "sortfuzz");
    markup_set(node, "id", "%d", id);
    markup_set(node, "timestamp", "%s", stamp);
    markup_set(node, "hostname", "localhost");
    markup_add(node, "properties");
    return (Suite){.node = node, .name = name};
}

static void suite_close(const Suite *suite) {
    markup_set(suite->node, "tests", "%d", suite->tests);
    markup_set(suite->node, "failures", "%d", suite->counts[FAILURE]);
    markup_set(suite->node, "errors", "%d", suite->counts[ERROR]);
    markup_set(suite->node, "skipped", "%d", suite->counts[SKIPPED]);
    markup_set(suite->node, "time", "%.3f", suite->seconds);
    markup_add(suite->node, "system-out");
    markup_add(suite->node, "system-err");
}

/* Returns the element for the outcome, if that is not PASSED. */
static Node *add_test(Suite *suite, const char *name, double seconds, Outcome outcome,
                      const char *message) {
    static const char *const tags[OUTCOME_COUNT] = {NULL, "failure", "error", "skipped"};
    suite->tests++;
    suite->counts[outcome]++;
    suite->seconds += seconds;
    Node *test = markup_add(suite->node, "testcase");
    markup_set(test, "name", "%s", name);
    markup_set(test, "classname", "%s", suite->name);
    markup_set(test, "time", "%.3f", seconds);
    if (outcome == PASSED)
        return NULL;
    Node *node = markup_add(test, tags[outcome]);
    markup_set(node, "message", "%s", message);
    if (outcome == ERROR)
        markup_set(node, "type", "broken");
    return node;
}

static void add_bug(Suite *suite, const Bug *bug) {
    Path name = path_of("%s %s", bug_text(bug, "id"), phrase_signature(bug).text);
    Node *node = add_test(suite, name.text, 0, bug->fails ? FAILURE : SKIPPED,
                          bug->fails ? phrase_synopsis(bug).got.text : phrase_excuse(bug));
    if (bug->fails)
        markup_set(node, "type", "%s", bug_text(bug, "kind"));
    markup_text(node, NULL, "%s", phrase_finding(bug).text);
}

static bool has_suite(Node *root, const char *name) {
    Path clean = path_of("%s", name);
    text_clean(clean.text);
    return mxmlFindElement(root, root, "testsuite", "name", clean.text, MXML_DESCEND_FIRST);
}

static void add_target(Node *root, const Merged *merged, const char *name) {
    if (has_suite(root, name))
        return;
    Suite suite = suite_open(root, name);
    for (const TargetTotals *totals = merged->target_totals;
         totals < merged->target_totals + merged->target_count; totals++)
        if (!strcmp(totals->name, name))
            add_test(&suite, totals->dry ? DRY_WORDS : "cases were checked", totals->seconds,
                     totals->error[0] ? ERROR
                     : totals->cases  ? PASSED
                                      : SKIPPED,
                     totals->error[0] ? totals->error : "no case came to a result");
    for (const Bug *bug = merged->bugs; bug < merged->bugs + merged->bug_count; bug++)
        if (!strcmp(bug_text(bug, "target"), name))
            add_bug(&suite, bug);
    suite_close(&suite);
}

static void add_runs(Node *root, const Merged *merged) {
    Suite suite = suite_open(root, "sortfuzz runs");
    for (const PastRun *run = merged->runs->items; run < merged->runs->items + merged->runs->count;
         run++)
        add_test(&suite, run->path.text, 0, run->problem.text[0] ? ERROR : PASSED,
                 run->problem.text);
    json_object *item;
    for (size_t at = 0; (item = list_next(merged->notes, "skipped", &at));)
        add_test(&suite, json_text(item, "name"), 0, SKIPPED, json_text(item, "reason"));
    for (size_t at = 0; (item = list_next(merged->notes, "gone", &at));)
        if (json_text(item, "command")[0])
            add_test(&suite, path_of("%s no longer fails", json_text(item, "id")).text, 0, SKIPPED,
                     gone_words(item).text);
    suite_close(&suite);
}

void junit_write(FILE *out, const Merged *merged) {
    Node *root = markup_add(NULL, "testsuites");
    add_runs(root, merged);
    for (size_t i = 0; i < merged->target_count; i++)
        add_target(root, merged, merged->target_totals[i].name);
    for (size_t i = 0; i < merged->bug_count; i++)
        add_target(root, merged, bug_text(&merged->bugs[i], "target"));
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
    markup_write(out, root);
}

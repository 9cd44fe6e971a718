#include "harness/report/figures.h"
#include "harness/report/forms.h"
#include "harness/report/phrases.h"
#include "harness/report/scope_json.h"
#include "harness/report/summary.h"

enum { MOST_SHOWN = 256 << 10 }; /* of one file */

/* The style sheet, as a string. */
__asm__(".pushsection .rodata\n"
        "PAGE_STYLE: .incbin \"harness/report/page.css\"\n"
        ".byte 0\n"
        ".popsection");
extern const char PAGE_STYLE[] __attribute__((visibility("hidden")));

static Node *add_section(Node *body, const char *title) {
    Node *section = markup_add(body, "section");
    markup_text(section, "h2", "%s", title);
    return section;
}

/* A heading that begins with # is over numbers. */
static Node *add_table(Node *parent, const char *const *headings) {
    Node *table = markup_add(markup_add(parent, "div.wide"), "table.list");
    for (Node *row = markup_add(table, "tr"); *headings; headings++)
        markup_text(row, **headings == '#' ? "th.number" : "th", "%s",
                    *headings + (**headings == '#'));
    return table;
}

static void add_banner(Node *body, const Merged *merged) {
    Node *banner = markup_add(body, merged->verdict.status ? "header.bad" : "header.good");
    markup_text(banner, "h1", "sortfuzz: %s", merged->verdict.text);
    markup_text(banner, "p", "%s.", phrase_totals(merged).text);
    Node *list = merged->facts.missing.count ? markup_add(banner, "ul") : NULL;
    for (const PastRun *run = merged->runs->items; run < merged->runs->items + merged->runs->count;
         run++)
        if (run->problem.text[0]) {
            Node *item = markup_add(list, "li");
            markup_text(item, "code", "%s", run->path.text);
            markup_text(item, NULL, ": %s", run->problem.text);
        }
}

static void add_file(Node *card, const char *title, const char *path) {
    Node *details = markup_add(card, "details");
    Node *summary = markup_text(details, "summary", "%s ", title);
    markup_text(summary, "code", "%s", path_last_part(path));
    Bytes text;
    Error error;
    if (!file_read(path, MOST_SHOWN, &text, &error)) {
        markup_text(details, "p.note", "It is too long to show here, or cannot be read: %s", path);
        return;
    }
    markup_text(details, "pre", "%s", text.data);
    bytes_free(&text);
}

static void add_files(Node *card, const Finding *finding) {
    static const char *const files[][2] = {
        {"repro.", "The reproducer"}, {"report.md", "The full report"}, {"case.json", "The case"}};
    Listing listing;
    Error ignored;
    if (!finding || !folder_list(finding->folder.text, &listing, &ignored)) {
        markup_text(card, "p.note", "Its folder, with the reproducer, is not on this machine.");
        return;
    }
    for (size_t k = 0; k < COUNT_OF(files); k++)
        for (size_t i = 0; i < listing.count; i++)
            if (!strncmp(path_last_part(listing.paths[i]), files[k][0], strlen(files[k][0])))
                add_file(card, files[k][1], listing.paths[i]);
    listing_free(&listing);
}

static void add_fact(Node *facts, const char *name, const char *tag, const char *text) {
    markup_text(facts, "dt", "%s", name);
    markup_text(facts, tag, "%s", text);
}

static void add_bug(Node *section, const Bug *bug) {
    Node *card = markup_add(section, bug->fails ? "article.finding fails" : "article.finding");
    Node *title = markup_add(card, "h3");
    markup_text(title, "span.badge", "%s", status_name(bug->status));
    markup_text(title, NULL, " %s: %s ", bug_text(bug, "target"), phrase_signature(bug).text);
    if (json_flag(bug->sightings[0].entry, "flaky"))
        markup_text(title, "span.badge", "flaky");
    if (bug_is_dry(bug))
        markup_text(title, "span.badge dry", "%s", DRY_WORDS);
    markup_text(title, "code.id", "%s", bug_text(bug, "id"));
    if (!bug->fails)
        markup_text(card, "p.note", "%s", phrase_excuse(bug));
    Node *facts = markup_add(card, "dl");
    Synopsis synopsis = phrase_synopsis(bug);
    add_fact(facts, "called", "dd.code", synopsis.called.text);
    add_fact(facts, "got", "dd.code", synopsis.got.text);
    add_fact(facts, "expected", "dd.code", synopsis.expected.text);
    add_fact(facts, "trigger", "dd", bug_text(bug, "trigger"));
    markup_text(facts, "dt", "seen in");
    Node *runs = markup_add(facts, "dd");
    for (size_t i = 0; i < bug->count; i++)
        markup_text(runs, NULL, "%s%s", i ? ", " : "", bug->sightings[i].run->path.text);
    add_files(card, bug->sightings[0].finding);
}

static void add_totals(Node *table, const TargetTotals *totals, size_t index) {
    Node *row = markup_add(table, "tr");
    markup_set(markup_text(markup_add(row, "td"), "a", "%s", totals->name), "href", "#target-%zu",
               index);
    markup_text(row, "td", "%s", totals->library);
    Node *device = markup_text(row, "td", "%s", totals->dry ? "" : totals->device);
    if (totals->dry) {
        markup_text(device, "span.badge dry", "%s", DRY_WORDS);
        markup_text(device, NULL, " %s dry, %s inconclusive", phrase_count(totals->cases).text,
                    phrase_count(totals->inconclusive).text);
    }
    if (totals->error[0])
        markup_text(device, "p.error", "could not run: %s", totals->error);
    markup_text(row, "td.number", "%s", phrase_count(totals->dry ? 0 : totals->cases).text);
    markup_text(row, "td.number", "%s", phrase_count(totals->unsupported).text);
    markup_text(row, "td.number", "%s", phrase_time(totals->seconds).text);
    markup_text(row, "td.number", "%s", phrase_count(totals->coverage).text);
    Node *holes = markup_add(row, "td.number");
    if (totals->mapped)
        markup_text(holes, NULL, "%d of %d", tried_map_holes(&totals->tried_map),
                    tried_map_open(&totals->tried_map, ANY, ANY));
}

static void add_targets(Node *section, const Merged *merged) {
    Node *table = add_table(section, (const char *[]){"target", "library", "device", "#checked",
                                                      "#unsupported", "#time", "#coverage",
                                                      "#combinations never tried", NULL});
    for (size_t i = 0; i < merged->target_count; i++)
        add_totals(table, &merged->target_totals[i], i);
    json_object *item;
    for (size_t at = 0; (item = list_next(merged->notes, "skipped", &at));) {
        Node *row = markup_add(table, "tr.note");
        markup_text(row, "td", "%s", json_text(item, "name"));
        markup_set(markup_text(row, "td", "skipped: %s", json_text(item, "reason")), "colspan",
                   "7");
    }
    for (size_t at = 0; (item = list_next(merged->notes, "gone", &at));)
        markup_text(section, "p.note", "%s", gone_words(item).text);
}

static void add_figures(Node *section, const Merged *merged) {
    figure_map_key(section);
    for (size_t i = 0; i < merged->target_count; i++) {
        const TargetTotals *totals = &merged->target_totals[i];
        Node *card = markup_add(section, "article");
        markup_set(card, "id", "target-%zu", i);
        Node *title = markup_text(card, "h3", "%s ", totals->name);
        if (totals->dry)
            markup_text(title, "span.badge dry", "%s", DRY_WORDS);
        markup_text(card, "p.note", "%s", scope_words(totals->scope).text);
        Node *figures = markup_add(card, "div.figures");
        figure_coverage(figures, merged, totals);
        figure_map(figures, &totals->tried_map);
    }
}

static void add_runs(Node *section, const PastRuns *runs) {
    Node *table = add_table(section, (const char *[]){"run", "#seed", "#time", "outcome", NULL});
    for (size_t i = 0; i < runs->count; i++) {
        const PastRun *run = &runs->items[i];
        json_object *seed = json_object_object_get(run->summary, "seed");
        double seconds = json_seconds(json_object_object_get(run->summary, "seconds"));
        Node *row = markup_add(table, "tr"), *name = markup_add(row, "td");
        markup_add(name, path_of("i.run%zu", i % RUN_COLOURS).text);
        markup_text(name, NULL, "%s", run->path.text);
        markup_text(row, "td.number", "%s", seed ? json_object_get_string(seed) : "");
        markup_text(row, "td.number", "%s", seed ? phrase_time(seconds).text : "");
        markup_text(row, run->problem.text[0] ? "td.error" : "td", "%s",
                    run->problem.text[0] ? run->problem.text : "ran to its end");
    }
}

void page_write(FILE *out, const Merged *merged) {
    Node *body = markup_add(NULL, "body");
    add_banner(body, merged);
    Node *findings = merged->bug_count ? add_section(body, "Findings") : NULL;
    for (size_t i = 0; i < merged->bug_count; i++)
        add_bug(findings, &merged->bugs[i]);
    add_targets(add_section(body, "Targets"), merged);
    if (merged->target_count)
        add_figures(add_section(body, "Coverage, and what was tried"), merged);
    add_runs(add_section(body, "Runs"), merged->runs);
    markup_text(body, "footer", "sortfuzz %s", SORTFUZZ_VERSION);
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" "
            "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
            "<title>sortfuzz: %s</title>\n<style>\n%s</style>\n</head>\n",
            merged->verdict.text, PAGE_STYLE);
    markup_write(out, body);
    fputs("</html>\n", out);
}

/* The report.md of merged runs. That of one finding is in markdown.c. */
#include "harness/report/forms.h"
#include "harness/report/markup.h"
#include "harness/report/phrases.h"
#include "harness/report/scope_json.h"
#include "harness/report/summary.h"

#include <inttypes.h>

/* GitHub drops a job summary of more than 1 MiB. */
enum { MOST_ITEMS = 100 };

/* Outside text goes in a code span, where nothing is markup but a table's bar. */
static void write_code(FILE *out, const char *before, const char *text, const char *after) {
    Phrase span;
    SET_TEXT(span.text, "%s", text[0] ? text : " ");
    text_clean(span.text);
    bool in_table = before[0] == '|';
    for (char *at = span.text; *at; at++)
        *at = *at == '`' ? '\'' : *at == '\n' ? ' ' : *at == '|' && in_table ? '/' : *at;
    fprintf(out, "%s`%s`%s", before, span.text, after);
}

static void write_problems(FILE *out, const Merged *merged) {
    fputs("\n### Runs that are broken, missing or untested\n\n", out);
    size_t shown = 0;
    for (const PastRun *run = merged->runs->items; run < merged->runs->items + merged->runs->count;
         run++)
        if (run->problem.text[0] && shown++ < MOST_ITEMS) {
            write_code(out, "- ", run->path.text, "");
            write_code(out, ": ", run->problem.text, "\n");
        }
    if (shown > MOST_ITEMS)
        fprintf(out, "- and %zu more, which report.html lists\n", shown - MOST_ITEMS);
}

static void write_bug(FILE *out, const Bug *bug) {
    fprintf(out, "- %s**%s**", dry_mark(bug_is_dry(bug)), status_name(bug->status));
    write_code(out, " ", bug_text(bug, "target"), "");
    write_code(out, ": ", phrase_signature(bug).text, "");
    write_code(out, ", finding ", bug_text(bug, "id"), "");
    fprintf(out, ", in %zu run%s.%s%s\n", bug->count, plural(bug->count), bug->fails ? "" : " ",
            phrase_excuse(bug));
    if (bug->status == STATUS_KNOWN)
        return;
    Synopsis synopsis = phrase_synopsis(bug);
    write_code(out, "  - called: ", synopsis.called.text, "\n");
    write_code(out, "  - got: ", synopsis.got.text, "\n");
    write_code(out, "  - expected: ", synopsis.expected.text, "\n");
    write_code(out, "  - trigger: ", bug_text(bug, "trigger"), "\n");
}

static void write_totals(FILE *out, const TargetTotals *totals) {
    write_code(out, "| ", totals->name, " ");
    write_code(out, "| ", totals->library, " ");
    fprintf(out, "| %s | %s | %" PRId64 " | ", phrase_count(totals->dry ? 0 : totals->cases).text,
            phrase_time(totals->seconds).text, totals->coverage);
    if (totals->mapped)
        fprintf(out, "%d of %d", tried_map_holes(&totals->tried_map),
                tried_map_open(&totals->tried_map, ANY, ANY));
    fputs(totals->error[0] ? " | **could not run** " : " | ", out);
    if (totals->dry)
        fprintf(out, "%s; %s dry, %s inconclusive ", DRY_WORDS, phrase_count(totals->cases).text,
                phrase_count(totals->inconclusive).text);
    fputs("|\n", out);
}

static void write_notes(FILE *out, const Merged *merged) {
    json_object *item;
    for (size_t at = 0; (item = list_next(merged->notes, "skipped", &at));) {
        write_code(out, at == 1 ? "\n### Skipped\n\n- " : "- ", json_text(item, "name"), "");
        write_code(out, ": ", json_text(item, "reason"), "\n");
    }
}

static void write_gone(FILE *out, const Merged *merged) {
    json_object *item;
    for (size_t at = 0; (item = list_next(merged->notes, "gone", &at)) && at <= MOST_ITEMS;)
        write_code(out, at == 1 ? "\n### No longer reproduced\n\n- " : "- ", gone_words(item).text,
                   "\n");
}

static void write_scopes(FILE *out, const Merged *merged) {
    const char *opening = "\n- ";
    for (size_t i = 0; i < merged->target_count && i < MOST_ITEMS; i++) {
        Error words = scope_words(merged->target_totals[i].scope);
        if (!words.text[0])
            continue;
        write_code(out, opening, merged->target_totals[i].name, "");
        write_code(out, merged->target_totals[i].dry ? ", dry: " : ": ", words.text, "\n");
        opening = "- ";
    }
}

void overview_write(FILE *out, const Merged *merged) {
    fprintf(out, "## %s sortfuzz: %s\n\n%s.\n",
            merged->verdict.status ? ":x:" : ":white_check_mark:", merged->verdict.text,
            phrase_totals(merged).text);
    if (merged->facts.missing.count)
        write_problems(out, merged);
    if (merged->bug_count)
        fputs("\n### Findings\n\n", out);
    for (size_t i = 0; i < merged->bug_count && i < MOST_ITEMS; i++)
        write_bug(out, &merged->bugs[i]);
    if (merged->bug_count > MOST_ITEMS)
        fprintf(out, "- and %zu more, which report.html lists\n", merged->bug_count - MOST_ITEMS);
    write_gone(out, merged);
    if (merged->target_count)
        fputs("\n### Targets\n\n| target | library | checked | time | coverage | combinations "
              "never tried | |\n"
              "|---|---|--:|--:|--:|--:|---|\n",
              out);
    for (size_t i = 0; i < merged->target_count; i++)
        write_totals(out, &merged->target_totals[i]);
    write_scopes(out, merged);
    write_notes(out, merged);
}

#include "harness/case/input.h"
#include "harness/cli/job.h"
#include "harness/report/folder.h"
#include "harness/report/forms.h"
#include "harness/report/phrases.h"

#include <unistd.h>

static const struct {
    const char *name;
    void (*write)(FILE *out, const Merged *merged);
} FORMS[] = {{"report.html", page_write},
             {"report.md", overview_write},
             {"junit.xml", junit_write},
             {"report.sarif", sarif_write}};

static bool copy_files(const char *from, const char *to, Error *error) {
    Listing listing;
    bool sound = folder_make(to, error) && folder_list(from, &listing, error);
    if (!sound)
        return false;
    for (size_t i = 0; sound && i < listing.count; i++) {
        Bytes bytes = {0};
        Path copy = path_of("%s/%s", to, path_last_part(listing.paths[i]));
        sound = path_is_folder(listing.paths[i]) ||
                (file_read(listing.paths[i], MAX_FILE_SIZE, &bytes, error) &&
                 file_write(copy.text, bytes.data, bytes.size, error));
        bytes_free(&bytes);
    }
    listing_free(&listing);
    return sound;
}

/* A run's own folder keeps its summary and its findings as they are. */
static bool place_findings(Merged *merged, const Options *options, bool copy, Error *error) {
    const char *out = options->out;
    for (Bug *bug = merged->bugs; bug < merged->bugs + merged->bug_count; bug++) {
        const Finding *finding = bug->sightings[0].finding;
        if (!finding)
            continue;
        Path inside = path_of("crashes/%s/%s", finding->target, finding->id);
        Path folder = path_of("%s/%s", out, inside.text);
        if (copy && bug->status != STATUS_KNOWN && !hold_back_finding(options, out, finding, error))
            return false;
        if (copy && !copy_files(finding->folder.text, folder.text, error))
            return false;
        if (finding_is_folder(folder.text))
            bug->folder = inside;
    }
    return true;
}

static bool is_copy_for(const Merged *merged, const Finding *copy) {
    for (const Bug *bug = merged->bugs; bug < merged->bugs + merged->bug_count; bug++)
        if (!strcmp(bug_text(bug, "id"), copy->id) &&
            !strcmp(bug_text(bug, "target"), copy->target))
            return true;
    return false;
}

static bool is_among(const FindingSet *known, const Finding *copy) {
    Path folder = path_from_root(copy->folder.text);
    for (size_t i = 0; i < known->count; i++)
        if (!strcmp(path_from_root(known->findings[i]->folder.text).text, folder.text))
            return true;
    return false;
}

/* Only what the last report here says that it copied, and never what now serves as known. */
static void remove_stale_copies(const Merged *merged, const FindingSet *known, const char *out) {
    FindingSet copies = {0};
    Error ignored;
    json_object *last = summary_load(out, &ignored);
    finding_set_load(&copies, path_of("%s/crashes", out).text, false, &ignored);
    for (size_t i = 0; i < copies.count; i++) {
        const Finding *copy = copies.findings[i];
        if (list_has(last, "findings", "path", copy->folder.text + strlen(out) + 1) &&
            !is_copy_for(merged, copy) && !is_among(known, copy)) {
            folder_remove(copy->folder.text);
            rmdir(path_of("%s/crashes/%s", out, copy->target).text);
        }
    }
    finding_set_free(&copies);
    json_object_put(last);
}

static bool save_summary(const Merged *merged, const char *out, Error *error) {
    json_object *summary = merged_summary(merged);
    bool saved = json_save(path_of("%s/summary.json", out).text, summary, error);
    json_object_put(summary);
    return saved;
}

static bool save(Merged *merged, const FindingSet *known, const Options *options, Error *error) {
    const char *out = options->out;
    bool apart = !folder_holds_run(out);
    if (apart)
        remove_stale_copies(merged, known, out);
    /* The summary comes first, since it is what tells the folder from that of a killed run. */
    bool sound = folder_make(out, error) && (!apart || save_summary(merged, out, error)) &&
                 place_findings(merged, options, apart, error) &&
                 (!apart || save_summary(merged, out, error));
    for (size_t i = 0; sound && i < COUNT_OF(FORMS); i++) {
        FileDraft draft;
        FORMS[i].write(file_draft(&draft), merged);
        sound = file_save(path_of("%s/%s", out, FORMS[i].name).text, &draft, error);
    }
    return sound;
}

static void print_line(FILE *out, Path line) {
    text_tame(line.text, sizeof line.text);
    fprintf(out, "%s\n", line.text);
}

static void print_outcome(const Merged *merged) {
    for (const Bug *bug = merged->bugs; bug < merged->bugs + merged->bug_count; bug++)
        print_line(stdout, path_of("%s: %s finding %s, in %zu run%s: %s", bug_text(bug, "target"),
                                   status_name(bug->status), bug_text(bug, "id"), bug->count,
                                   plural(bug->count), phrase_signature(bug).text));
    for (const PastRun *run = merged->runs->items; run < merged->runs->items + merged->runs->count;
         run++)
        if (run->problem.text[0])
            print_line(stderr, path_of("sortfuzz: %s: %s", run->path.text, run->problem.text));
    json_object *gone;
    for (size_t at = 0; (gone = list_next(merged->notes, "gone", &at));)
        if (json_text(gone, "command")[0])
            print_line(stdout, gone_words(gone));
    printf("%s\n%s\n", phrase_totals(merged).text, merged->verdict.text);
}

int command_report(const Options *options) {
    FindingSet known = {0};
    PastRuns runs = {0};
    Error error;
    const char *kept = options_known(options);
    if (kept && !finding_set_load(&known, kept, true, &error)) {
        finding_set_free(&known);
        return complain(EXIT_USAGE, &error);
    }
    for (size_t i = 0; i < options->operands.count; i++)
        runs_gather(&runs, options->operands.items[i]);
    Merged merged = merge_runs(&runs, &known, options->strict);
    print_outcome(&merged);
    if (save(&merged, &known, options, &error)) {
        printf("wrote %s/report.html, report.md, junit.xml and report.sarif\n", options->out);
    } else {
        complain(EXIT_BROKEN, &error);
        facts_lack(&merged.facts, "%s", error.text);
    }
    int status = run_verdict(&merged.facts).status;
    merged_free(&merged);
    runs_free(&runs);
    finding_set_free(&known);
    return status;
}

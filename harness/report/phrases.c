#include "harness/report/phrases.h"

#include "harness/case/casefile.h"
#include "harness/case/input.h"
#include "harness/report/describe.h"

#include <inttypes.h>

Phrase phrase_count(int64_t count) {
    Phrase phrase;
    if (count < 1000)
        SET_TEXT(phrase.text, "%" PRId64, count);
    else
        SET_TEXT(phrase.text, "%s,%03d", phrase_count(count / 1000).text, (int)(count % 1000));
    return phrase;
}

Phrase phrase_time(double seconds) {
    Phrase phrase;
    SET_TEXT(phrase.text, "%.3g %s",
             seconds / (seconds < 120    ? 1
                        : seconds < 7200 ? 60
                                         : 3600),
             seconds < 120    ? "s"
             : seconds < 7200 ? "min"
                              : "h");
    return phrase;
}

static FILE *open_phrase(Phrase *phrase) {
    *phrase = (Phrase){{0}};
    return fmemopen(phrase->text, sizeof phrase->text - 1, "w");
}

Phrase phrase_totals(const Merged *merged) {
    int64_t cases[2] = {0};
    size_t targets[2] = {0};
    for (size_t i = 0; i < merged->target_count; i++) {
        cases[merged->target_totals[i].dry] += merged->target_totals[i].cases;
        targets[merged->target_totals[i].dry]++;
    }
    Phrase phrase;
    FILE *out = open_phrase(&phrase);
    fprintf(out, "%s case%s checked on %zu target%s in %zu run%s", phrase_count(cases[0]).text,
            plural(cases[0]), targets[0], plural(targets[0]), merged->runs->count,
            plural(merged->runs->count));
    if (targets[1])
        fprintf(out, "; %s dry on %zu target%s, with no values compared",
                phrase_count(cases[1]).text, targets[1], plural(targets[1]));
    fclose(out);
    return phrase;
}

const char *phrase_excuse(const Bug *bug) {
    return bug->fails                    ? ""
           : bug->status == STATUS_KNOWN ? "It is known, so it does not fail the run."
           : !bug->reproduced
               ? "It did not happen again, and fails a run only under --strict."
               : "The library's docs allow it, and it fails a run only under --strict.";
}

Phrase phrase_signature(const Bug *bug) {
    const Finding *finding = bug->sightings[0].finding;
    const char *where = bug_text(bug, "where");
    Phrase phrase;
    FILE *out = open_phrase(&phrase);
    if (finding)
        describe_signature(out, finding_signature(finding));
    else
        fprintf(out, where[0] ? "%s (%s)" : "%s", bug_text(bug, "kind"), where);
    fclose(out);
    return phrase;
}

/* Only the summary is sure to be at hand, and it has what its own run saw. */
static Finding *finding_of_entry(json_object *entry) {
    Finding *finding = allocate(1, sizeof *finding);
    Error ignored;
    finding_read_signature(entry, &finding->signatures.items[0], &ignored);
    finding_read_failure(entry, finding);
    return finding;
}

Synopsis phrase_synopsis(const Bug *bug) {
    json_object *entry = bug->sightings[0].entry;
    const char *text = json_object_to_json_string(json_object_object_get(entry, "case"));
    size_t calls = (size_t)json_count(entry, "group");
    Finding *finding = finding_of_entry(entry);
    Bytes input = {0};
    Error ignored;
    bool parsed = casefile_parse((Bytes){(uint8_t *)text, strlen(text)}, &input, &ignored);
    Case c = parsed ? input_case(input) : CASE_DEFAULTS;
    Synopsis synopsis;
    FILE *called = open_phrase(&synopsis.called), *got = open_phrase(&synopsis.got),
         *expected = open_phrase(&synopsis.expected);
    if (parsed)
        describe_called(called, &c, calls);
    else
        fputs(text, called);
    describe_got(got, finding);
    describe_expected(expected, finding, parsed && calls <= 1 ? &c : NULL);
    fclose(called);
    fclose(got);
    fclose(expected);
    bytes_free(&input);
    finding_free(finding);
    return synopsis;
}

Path phrase_finding(const Bug *bug) {
    Synopsis synopsis = phrase_synopsis(bug);
    return path_of("%s%s: %s\ncalled: %s\ngot: %s\nexpected: %s\ntrigger: %s",
                   dry_mark(bug_is_dry(bug)), bug_text(bug, "target"), phrase_signature(bug).text,
                   synopsis.called.text, synopsis.got.text, synopsis.expected.text,
                   bug_text(bug, "trigger"));
}

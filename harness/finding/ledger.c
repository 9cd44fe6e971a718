#include "harness/finding/ledger.h"

Finding *ledger_next(const Ledger *ledger, const char *target, size_t *at) {
    while (*at < ledger->count) {
        Finding *finding = ledger->findings[(*at)++];
        if (!strcmp(finding->target, target) && !(ledger->hidden & BIT(finding_tool(finding))))
            return finding;
    }
    return NULL;
}

Finding *ledger_add(Ledger *ledger, Finding *finding) {
    Finding *same;
    for (size_t at = 0; (same = ledger_next(ledger, finding->target, &at));)
        if (!strcmp(same->id, finding->id)) {
            finding_free(finding);
            return same;
        }
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers */
    ledger->findings = reallocate(ledger->findings, ledger->count + 1, sizeof *ledger->findings);
    return ledger->findings[ledger->count++] = finding;
}

Path unaccepted_path(const char *out, const Finding *finding) {
    return path_of("%s/unaccepted-%s-%s.txt", out, finding->target, finding->id);
}

static bool is_unaccepted(const Finding *finding) {
    Path crashes;
    return realpath(path_of("%s/../..", finding->folder.text).text, crashes.text) &&
           path_ends_with(crashes.text, "/crashes") &&
           path_exists(unaccepted_path(path_of("%s/..", crashes.text).text, finding).text);
}

bool ledger_load(Ledger *ledger, const char *folder, bool kept, Error *error) {
    if (finding_is_folder(folder)) {
        Finding *finding = finding_load(folder, error);
        if (!finding)
            return false;
        kept &= !is_unaccepted(finding);
        ledger_add(ledger, finding)->kept |= kept;
        return true;
    }
    Listing listing;
    bool sound = folder_list(folder, &listing, error);
    for (size_t i = 0; sound && i < listing.count; i++)
        if (path_is_folder(listing.paths[i]))
            sound = ledger_load(ledger, listing.paths[i], kept, error);
    listing_free(&listing);
    return sound;
}

void ledger_free(Ledger *ledger) {
    for (size_t i = 0; i < ledger->count; i++)
        finding_free(ledger->findings[i]);
    free(ledger->findings);
    *ledger = (Ledger){0};
}

bool ledger_covers(const Ledger *ledger, const char *target, const Case *c) {
    const Finding *finding;
    for (size_t at = 0; (finding = ledger_next(ledger, target, &at));)
        if (finding->seen && finding_covers(finding, c))
            return true;
    return false;
}

Finding *ledger_match(const Ledger *ledger, const char *target, const Case *c,
                      const Verdict *verdict) {
    Finding *finding;
    for (size_t at = 0; (finding = ledger_next(ledger, target, &at));)
        if (!finding->kept && !finding->group && finding_stands(finding) &&
            finding_matches(finding, c, verdict))
            return finding;
    return NULL;
}

Finding *ledger_cause(const Ledger *ledger, const char *target, const Verdict *verdict) {
    Finding *finding;
    for (size_t at = 0; (finding = ledger_next(ledger, target, &at));) {
        if (finding->kept)
            continue;
        uint32_t symptoms = finding_symptoms(finding);
        bool strays = finding->seen && symptoms & symptom_of(KIND_MISMATCH, RULE_BOUNDS);
        bool unfinished = finding->seen && !finding->explained &&
                          signature_matches(finding_signature(finding), verdict);
        bool anywhere = finding->group || (finding->seen && finding_needs_traffic(finding));
        if (anywhere ? finding_resembles(finding, verdict)
                     : unfinished || (strays && verdict->kind != KIND_HANG))
            return finding;
    }
    return NULL;
}

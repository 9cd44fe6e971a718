#include "harness/finding/finding_set.h"

Finding *finding_set_next(const FindingSet *findings, const char *target, size_t *at) {
    while (*at < findings->count) {
        Finding *finding = findings->findings[(*at)++];
        if (!strcmp(finding->target, target) && !(findings->hidden & BIT(finding_tool(finding))))
            return finding;
    }
    return NULL;
}

Finding *finding_set_add(FindingSet *findings, Finding *finding) {
    Finding *same;
    for (size_t at = 0; (same = finding_set_next(findings, finding->target, &at));)
        if (!strcmp(same->id, finding->id)) {
            finding_free(finding);
            return same;
        }
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): an array of pointers */
    findings->findings = reallocate(findings->findings, findings->count + 1, sizeof(Finding *));
    return findings->findings[findings->count++] = finding;
}

FindingSet finding_set_take(FindingSet *findings, const char *target) {
    FindingSet taken = {0};
    size_t left = 0;
    for (size_t i = 0; i < findings->count; i++)
        if (!strcmp(findings->findings[i]->target, target))
            finding_set_add(&taken, findings->findings[i]);
        else
            findings->findings[left++] = findings->findings[i];
    findings->count = left;
    return taken;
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

bool finding_set_load(FindingSet *findings, const char *folder, bool kept, Error *error) {
    if (finding_is_folder(folder)) {
        Finding *finding = finding_load(folder, error);
        if (!finding)
            return false;
        kept &= !is_unaccepted(finding);
        finding_set_add(findings, finding)->kept |= kept;
        return true;
    }
    Listing listing;
    bool sound = folder_list(folder, &listing, error);
    for (size_t i = 0; sound && i < listing.count; i++)
        if (path_is_folder(listing.paths[i]))
            sound = finding_set_load(findings, listing.paths[i], kept, error);
    listing_free(&listing);
    return sound;
}

void finding_set_free(FindingSet *findings) {
    for (size_t i = 0; i < findings->count; i++)
        finding_free(findings->findings[i]);
    free(findings->findings);
    *findings = (FindingSet){0};
}

bool finding_set_covers(const FindingSet *findings, const char *target, const Case *c) {
    const Finding *finding;
    for (size_t at = 0; (finding = finding_set_next(findings, target, &at));)
        if (finding->seen && finding_covers(finding, c))
            return true;
    return false;
}

Finding *finding_set_match(const FindingSet *findings, const char *target, const Case *c,
                           const Verdict *verdict) {
    Finding *finding;
    for (size_t at = 0; (finding = finding_set_next(findings, target, &at));)
        if (!finding->kept && !finding->group && finding_stands(finding) &&
            finding_matches(finding, c, verdict))
            return finding;
    return NULL;
}

Finding *finding_set_cause(const FindingSet *findings, const char *target, const Verdict *verdict) {
    Finding *finding;
    for (size_t at = 0; (finding = finding_set_next(findings, target, &at));) {
        if (finding->kept)
            continue;
        uint32_t symptoms = finding_symptoms(finding);
        bool strays = finding->seen && symptoms & symptom_of(KIND_MISMATCH, RULE_BOUNDS);
        bool unfinished = finding->seen && !finding->explained &&
                          signature_matches(finding_signature(finding), verdict);
        bool anywhere = finding->group || (finding->seen && finding_is_race(finding));
        if (anywhere ? finding_resembles(finding, verdict)
                     : unfinished || (strays && verdict->kind != KIND_HANG))
            return finding;
    }
    return NULL;
}

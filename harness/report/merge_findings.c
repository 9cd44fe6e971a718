/* Two seeds shrink one bug to two cases, and so to two IDs. They are joined as a run would have
 * joined them, had it met both. */
#include "harness/report/merge.h"

#include "harness/case/input.h"
#include "harness/finding/match.h"

const char *bug_text(const Bug *bug, const char *key) {
    return json_text(bug->sightings[0].entry, key);
}

bool bug_is_dry(const Bug *bug) {
    bool dry = true;
    for (size_t i = 0; i < bug->count; i++)
        dry &= json_flag(bug->sightings[i].entry, "dry");
    return dry;
}

static const Finding *find_kept(const FindingSet *known, json_object *entry) {
    const Finding *finding;
    for (size_t at = 0; (finding = finding_set_next(known, json_text(entry, "target"), &at));)
        if (finding->kept && !strcmp(finding->id, json_text(entry, "id")))
            return finding;
    return NULL;
}

/* A known finding's path is that of the machine where the run was. */
static Sighting sighting_of(const PastRun *run, json_object *entry, const FindingSet *known) {
    const char *path = json_text(entry, "path"), *status = json_text(entry, "status");
    const Finding *kept = find_kept(known, entry);
    Error ignored;
    Sighting sighting = {run, entry, NULL, STATUS_NEW};
    sighting.finding =
        finding_load(path[0] == '/' ? path : path_of("%s/%s", run->path.text, path).text, &ignored);
    if (!sighting.finding && kept)
        sighting.finding = finding_load(kept->folder.text, &ignored);
    /* What a comparison found broken is not excused by being known. */
    bool excused =
        kept && !kept->fixed_in[0] && !json_object_object_get(run->summary, "comparisons");
    if (!strcmp(status, status_name(STATUS_REGRESSED)))
        sighting.status = STATUS_REGRESSED;
    else if (!strcmp(status, status_name(STATUS_KNOWN)) || excused)
        sighting.status = STATUS_KNOWN;
    return sighting;
}

static bool accounts_for(const Finding *known, const Finding *fresh) {
    const Signature *signature = finding_signature(fresh);
    Verdict verdict = {.kind = signature->kind, .rule = signature->rule, .fatal = fresh->fatal};
    memcpy(verdict.where, signature->where, sizeof verdict.where);
    Case c = input_case(fresh->inputs.items[0]);
    return known->group == fresh->group && finding_matches(known, &c, &verdict);
}

static bool are_alike(const Finding *known, const Finding *fresh) {
    Case c = input_case(fresh->inputs.items[0]);
    return !fresh->group && findings_are_alike(known, fresh, &c);
}

typedef enum Likeness { UNLIKE, ALIKE, MATCHING, SAME } Likeness;

static Likeness likeness_of(const Sighting *a, const Sighting *b) {
    if (strcmp(json_text(a->entry, "target"), json_text(b->entry, "target")) != 0)
        return UNLIKE;
    if (!strcmp(json_text(a->entry, "id"), json_text(b->entry, "id")))
        return SAME;
    /* Only its own run, with the target at hand, can tell that a failure is a known one. */
    const Finding *x = a->finding, *y = b->finding;
    if (!x || !y || a->status != STATUS_NEW || b->status != STATUS_NEW)
        return UNLIKE;
    return accounts_for(x, y) || accounts_for(y, x) ? MATCHING
           : are_alike(x, y) || are_alike(y, x)     ? ALIKE
                                                    : UNLIKE;
}

/* What one run has told apart stays apart. */
static Likeness likeness_to(const Bug *bug, const Sighting *sighting) {
    Likeness best = UNLIKE;
    bool same_run = false;
    for (const Sighting *other = bug->sightings; other < bug->sightings + bug->count; other++) {
        best = (Likeness)max_of(best, likeness_of(other, sighting));
        same_run |= other->run == sighting->run;
    }
    return same_run && best != SAME ? UNLIKE : best;
}

static Bug *bug_for(Merged *merged, const Sighting *sighting) {
    Bug *found = NULL;
    Likeness best = UNLIKE;
    for (Bug *bug = merged->bugs; bug < merged->bugs + merged->bug_count; bug++) {
        Likeness likeness = likeness_to(bug, sighting);
        found = likeness > best ? bug : found;
        best = likeness > best ? likeness : best;
    }
    if (found)
        return found;
    merged->bugs = reallocate(merged->bugs, merged->bug_count + 1, sizeof *merged->bugs);
    merged->bugs[merged->bug_count] = (Bug){.status = STATUS_KNOWN};
    return &merged->bugs[merged->bug_count++];
}

/* Lower for the one that makes the better report. */
static int64_t demerits(const Sighting *sighting) {
    const Finding *finding = sighting->finding;
    if (!finding)
        return INT64_MAX;
    Case c = input_case(finding->inputs.items[0]);
    int64_t flaws = !finding->repeats * 8 + finding_is_flaky(finding) * 4 +
                    finding->without_values * 2 + !finding->explained;
    return (flaws << 48) + case_cost(&c);
}

static void add_sighting(Bug *bug, Sighting sighting, bool strict) {
    json_object *reproduced = json_object_object_get(sighting.entry, "reproduced");
    bool repeats = !reproduced || json_object_get_boolean(reproduced);
    bool diverges = !strcmp(json_text(sighting.entry, "kind"), kind_name(KIND_DIVERGENCE));
    strict |= json_flag(sighting.run->summary, "strict");
    bug->fails |= sighting.status != STATUS_KNOWN && (strict || (repeats && !diverges));
    bug->reproduced |= repeats;
    bug->hits += json_count(sighting.entry, "hits");
    if (sighting.status != STATUS_KNOWN && bug->status != STATUS_REGRESSED)
        bug->status = sighting.status;
    bug->sightings = reallocate(bug->sightings, bug->count + 1, sizeof *bug->sightings);
    bug->sightings[bug->count++] = sighting;
    if (demerits(&sighting) < demerits(&bug->sightings[0])) {
        bug->sightings[bug->count - 1] = bug->sightings[0];
        bug->sightings[0] = sighting;
    }
}

static int compare_bugs(const void *first, const void *second) {
    const Bug *a = first, *b = second;
    int order =
        (b->fails - a->fails) * 2 + (a->status == STATUS_KNOWN) - (b->status == STATUS_KNOWN);
    order = order ? order : strcmp(bug_text(a, "target"), bug_text(b, "target"));
    return order ? order : strcmp(bug_text(a, "id"), bug_text(b, "id"));
}

void merge_findings(Merged *merged, const FindingSet *known, bool strict) {
    for (const PastRun *run = merged->runs->items; run < merged->runs->items + merged->runs->count;
         run++) {
        json_object *entry;
        for (size_t at = 0; (entry = list_next(run->summary, "findings", &at));) {
            Sighting sighting = sighting_of(run, entry, known);
            add_sighting(bug_for(merged, &sighting), sighting, strict);
        }
    }
    for (const Bug *bug = merged->bugs; bug < merged->bugs + merged->bug_count; bug++)
        ++*(!bug->fails                       ? &merged->facts.excused
            : bug->status == STATUS_REGRESSED ? &merged->facts.regressed
                                              : &merged->facts.fresh);
    qsort(merged->bugs, merged->bug_count, sizeof *merged->bugs, compare_bugs);
}

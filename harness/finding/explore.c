#include "harness/finding/explore.h"

#include "harness/base/process.h"
#include "harness/case/input.h"
#include "harness/finding/investigate.h"
#include "harness/finding/nearby.h"
#include "harness/finding/recheck.h"
#include "harness/reduce/reducer.h"

#include <math.h>

/* It ends after so many cases with no new way in, or when its time is up. */
enum { QUIET_CASES = 10000 };
/* For each finding, and for all of them together, however late it is. */
static const double MOST_SECONDS = 5, LEAST_SECONDS = 3;

typedef struct Search {
    Triage *triage;
    Finding *finding;
    Finding *others; /* holds the triggers of other bugs, which are left to the fuzzer */
    int quiet;
} Search;

static bool try_to_join(Search *search, const Case *c, const Trial *first) {
    Triage *triage = search->triage;
    Bytes input = input_of(c);
    Trial trial = *first;
    Finding *fresh = triage_new_finding(triage);
    investigate(triage, input, fresh, &trial);
    bool alike = fresh->explained && fresh->repeats &&
                 triage_find_alike(triage, fresh, &trial.verdict) == search->finding;
    if (alike)
        triage_join(triage, search->finding, fresh, c, &first->verdict);
    else
        finding_add_trigger(search->others, &fresh->triggers[0], c);
    search->quiet = alike ? 0 : search->quiet;
    finding_free(fresh);
    bytes_free(&input);
    return alike;
}

/* Whether the case fails with the finding's bug. One that would cost an executor is taken to. */
static bool shows_bug(Search *search, const Case *c) {
    Triage *triage = search->triage;
    const Finding *finding = search->finding;
    bool covered = finding_covers(finding, c), foreign = finding_covers(search->others, c);
    if (covered ? finding->fatal
                : foreign || finding_set_covers(triage->findings, finding->target, c))
        return covered;
    Trial trial;
    triage->runner->deadline = triage->deadline;
    triage_run(triage, c, &trial);
    triage->runner->deadline = INFINITY;
    if (!verdict_failed(&trial.verdict) || trial.verdict.kind == KIND_HANG)
        return false;
    const Finding *owner = triage_match(triage, c, &trial.verdict);
    return owner ? owner == finding : !foreign && try_to_join(search, c, &trial);
}

static bool is_due(const Finding *finding) {
    Case c = input_case(finding->inputs.items[0]);
    bool expensive = finding->group || finding_tool(finding) || finding_is_race(finding) ||
                     finding_signature(finding)->kind == KIND_HANG || case_is_huge(&c);
    return finding->seen && !finding->kept && finding->repeats && !finding->nearby.tries &&
           !expensive;
}

static void explore(Triage *triage, Finding *finding, double seconds) {
    const Profile *profile = &triage->runner->profile;
    double deadline = triage->deadline;
    triage->deadline = now() + seconds;
    Search search = {triage, finding, .others = triage_new_finding(triage)};
    Walk walk = walk_from(finding, profile, NULL);
    for (Case c; search.quiet++ < QUIET_CASES && now() < triage->deadline && !triage->broken &&
                 !stop_requested() && walk_next(&walk, &c);)
        if (shows_bug(&search, &c))
            walk_advance(&walk);
    finding_free(search.others);
    walk_free(&walk);
    triage->deadline = deadline;
    /* Where each process compiles other kernels, the rate in one says nothing of the next. */
    if (!profile->compiles || !finding_is_flaky(finding))
        finding->nearby = sample_trigger(triage, finding);
    if (!triage->broken)
        triage->broken =
            !triage->observer.save(triage->observer.owner, finding, NULL, &triage->error);
}

void explore_findings(Triage *triage) {
    const char *target = triage->runner->file->name;
    Finding *finding;
    int due = 0;
    for (size_t at = 0; (finding = finding_set_next(triage->findings, target, &at));)
        due += is_due(finding);
    double end = now() + fmax(triage_seconds_left(triage, MOST_SECONDS * due), LEAST_SECONDS);
    for (size_t at = 0; (finding = finding_set_next(triage->findings, target, &at));)
        if (is_due(finding) && due > 0 && !triage->broken && !stop_requested())
            explore(triage, finding, fmin((end - now()) / due--, MOST_SECONDS));
}

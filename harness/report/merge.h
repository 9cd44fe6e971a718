/* Several runs as one: each target's effort summed, and each bug once. It borrows from the runs. */
#ifndef SORTFUZZ_MERGE_H
#define SORTFUZZ_MERGE_H

#include "harness/report/run_verdict.h"
#include "harness/report/runs.h"
#include "harness/report/tried_map.h"

/* One target, in all its runs. Its dry runs have totals of their own. */
typedef struct TargetTotals {
    const char *name;
    const char *library;
    const char *device;
    const char *source;
    const char *error; /* empty if it ran every time */
    bool dry;
    int runs;
    int64_t cases; /* checked, or else dry */
    int64_t unsupported;
    int64_t inconclusive;
    int64_t coverage; /* the most of any run */
    double seconds;
    bool mapped;
    TriedMap tried_map;
    json_object *scope; /* its "covered" and "never_tried" */
} TargetTotals;

/* One run's finding. */
typedef struct Sighting {
    const PastRun *run;
    json_object *entry; /* in its summary */
    Finding *finding;   /* NULL if its folder is not at hand */
    Status status;
} Sighting;

typedef struct Bug {
    Sighting *sightings; /* the first is the one to show */
    size_t count;
    Status status;
    bool fails;
    bool reproduced;
    int64_t hits;
    Path folder; /* from the report's own, or empty if that has no copy */
} Bug;

typedef struct Merged {
    const PastRuns *runs;
    TargetTotals *target_totals;
    size_t target_count;
    Bug *bugs; /* those that fail come first */
    size_t bug_count;
    json_object *notes; /* "skipped": targets that no run took; "gone": findings that none saw */
    RunFacts facts;
    RunVerdict verdict;
} Merged;

/* `known` excuses a finding that has been kept since its run. */
Merged merge_runs(const PastRuns *runs, const FindingSet *known, bool strict);
void merged_free(Merged *merged);

/* Its part for the findings. */
void merge_findings(Merged *merged, const FindingSet *known, bool strict);

bool totals_include(const TargetTotals *totals, json_object *target);

/* A text of the finding in a summary, such as "id" or "detail". */
const char *bug_text(const Bug *bug, const char *key);

/* Whether only dry runs have seen it. */
bool bug_is_dry(const Bug *bug);

/* In the form of summary.json. */
json_object *merged_summary(const Merged *merged);

#endif

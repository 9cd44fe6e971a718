/* The output folders that a report is made from. */
#ifndef SORTFUZZ_RUNS_H
#define SORTFUZZ_RUNS_H

#include "harness/finding/finding_set.h"

typedef struct PastRun {
    Path path;
    json_object *summary; /* where it left none, one that has only the findings in its folder */
    Error problem;        /* why it cannot be trusted to have done its job, or empty */
    bool bad_file;
} PastRun;

typedef struct PastRuns {
    PastRun *items;
    size_t count;
} PastRuns;

/* Adds the run in a folder, or else those in the folders under it. What is missing or cannot be
 * read is added as a run with a problem. */
void runs_gather(PastRuns *runs, const char *path);
void runs_free(PastRuns *runs);

/* Whether a run has written there, and not just a report. */
bool folder_holds_run(const char *path);

/* Takes the summary over, and judges the run by it. */
void run_read_summary(PastRun *run, json_object *summary);

/* A list of a summary, one object at a time: for (size_t at = 0; (item = list_next(..., &at));) */
json_object *list_next(json_object *summary, const char *list, size_t *at);
bool list_has(json_object *summary, const char *list, const char *key, const char *text);

/* A member that is no less than 0, and small enough to be summed. */
int64_t json_count(json_object *object, const char *key);
double json_seconds(json_object *number);

#endif

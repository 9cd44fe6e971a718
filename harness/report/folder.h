/* The output folder. Whatever is in it is whole, whenever the run that wrote it ended. */
#ifndef SORTFUZZ_FOLDER_H
#define SORTFUZZ_FOLDER_H

#include "harness/finding/triage.h"

typedef struct OutFolder {
    Path path;
    Path work; /* for what is not yet whole, and the engines' own files; gone after the run */
    int lock;
    bool resumed; /* the last run here was killed or stopped */
} OutFolder;

/* Fails if another run has the folder, or it cannot be written. */
bool out_open(OutFolder *out, const char *path, Error *error);
void out_close(OutFolder *out);

/* For a run that did not pass: removes a summary that says otherwise, and so is an earlier run's.
 */
void out_withdraw_pass(const char *path);

json_object *summary_load(const char *folder, Error *error);

/* Writes crashes/TARGET/ID, and sets the finding's folder. */
bool out_save_finding(const OutFolder *out, Finding *finding, const FindingContext *context,
                      const char *target, Error *error);

#endif

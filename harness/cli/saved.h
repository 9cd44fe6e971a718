/* Reads what the user points at: inputs, case files, findings, and folders of them. */
#ifndef SORTFUZZ_SAVED_H
#define SORTFUZZ_SAVED_H

#include "harness/finding/finding_set.h"

typedef struct Saved {
    char *path;
    Bytes input;
    Finding *finding; /* that it is the input of, or NULL; the set of findings owns it */
} Saved;

typedef struct SavedList {
    Saved *items;
    size_t count;
} SavedList;

/* Adds everything at the path. In a folder, it passes over the other files that sortfuzz writes,
 * and documents. */
bool saved_gather(SavedList *list, const char *path, FindingSet *findings, Error *error);
void saved_free(SavedList *list);

/* The same, for a path that must hold exactly one case. */
bool saved_gather_one(SavedList *list, const char *path, FindingSet *findings, Error *error);

#endif

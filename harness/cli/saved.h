/* Reads what the user points at: inputs, case files, .npy files, findings, and folders of them. */
#ifndef SORTFUZZ_SAVED_H
#define SORTFUZZ_SAVED_H

#include "harness/finding/finding_set.h"

typedef struct Saved {
    char *path;
    Bytes input;
    Finding *finding; /* that it is the input of, or NULL; the set of findings owns it */
    bool lacks_call;  /* it is only keys */
} Saved;

typedef struct SavedList {
    Saved *items;
    size_t count;
    const char *call; /* as for npy_parse */
} SavedList;

/* Adds everything at the path. In a folder, it passes over the other files that sortfuzz writes,
 * and documents. */
bool saved_gather(SavedList *list, const char *path, FindingSet *findings, Error *error);
void saved_free(SavedList *list);

/* Turns each item that is only keys into the calls on them that the targets take. */
void saved_give_calls(SavedList *list, const Profile *profiles, size_t count);

/* The same, for a path that must hold exactly one case. */
bool saved_gather_one(SavedList *list, const char *path, FindingSet *findings, Error *error);

#endif

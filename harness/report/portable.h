/* Keeps this machine's paths out of a finding, which is kept in a repository and read elsewhere. */
#ifndef SORTFUZZ_PORTABLE_H
#define SORTFUZZ_PORTABLE_H

#include "harness/executor/target_file.h"

/* Each folder is a path from the root with no slash at its end. */
typedef struct Places {
    Path project;  /* the repository, or else the folder that holds the run and its target */
    Path landmark; /* a file in the project, by which a command finds it; may be empty */
    Path tree;     /* where sortfuzz is installed */
} Places;

Places places_of(const TargetFile *file, const char *out);

/* The user's own source file, from the root of the repository that the run is in; or empty. */
Path portable_source(const TargetFile *file);

/* Makes the paths that lie in those folders relative to them. */
void portable_text(const Places *places, char *text);

/* Writes a shell command so that it finds those folders, from any folder in the project. Returns
 * whether it needs the project. */
bool portable_command(FILE *out, const Places *places, const char *command);

#endif

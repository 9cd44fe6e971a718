/* The lines that a unified diff adds or changes, as they are numbered in the new files. */
#ifndef SORTFUZZ_DIFF_H
#define SORTFUZZ_DIFF_H

#include "harness/base/base.h"

typedef struct ChangedFile {
    char *path; /* as the diff has it, so perhaps after "b/" */
    int *lines;
    size_t count;
} ChangedFile;

typedef struct Diff {
    ChangedFile *files;
    size_t count;
} Diff;

/* Free the diff in any case. The path "-" is standard input. */
bool diff_parse(const char *text, Diff *diff, Error *error);
bool diff_load(const char *path, Diff *diff, Error *error);
Diff diff_copy(const Diff *diff);
void diff_free(Diff *diff);

/* How well the changed file's name fits a source file, given from the root: 0 if not at all. */
size_t diff_fit(const ChangedFile *file, const char *source);

#endif

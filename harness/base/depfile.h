/* The ways in which a compiler and a linker name the files that they read. */
#ifndef SORTFUZZ_DEPFILE_H
#define SORTFUZZ_DEPFILE_H

#include "harness/base/file.h"

/* Each reads the next one, less its escapes, and moves past it. False at the end. */

/* A word of the rules that a compiler writes for -M. */
bool depfile_next(const char **rules, Path *word);

/* A file of the rules that a linker writes for --dependency-file. */
bool depfile_next_linked(const char **rules, Path *file);

/* The file of a line marker in the preprocessor's output. `starts` is set for that of a source. */
bool depfile_next_marker(const char **text, Path *file, bool *starts);

#endif

/* The rules that a compiler writes for -M. */
#ifndef SORTFUZZ_DEPFILE_H
#define SORTFUZZ_DEPFILE_H

#include "harness/base/file.h"

/* Reads the word at *rules, less its escapes, and moves past it. False at the end. */
bool depfile_next(const char **rules, Path *word);

#endif

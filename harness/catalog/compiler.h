/* Which compiler takes a source file, and with which flags. */
#ifndef SORTFUZZ_COMPILER_H
#define SORTFUZZ_COMPILER_H

#include "harness/base/argv.h"
#include "harness/base/file.h"

/* The program for this file's language. `version` is what it says of itself. */
bool compiler_find(const char *source, Argv *program, Bytes *version, Error *error);

/* Adds to the program the flags that make a target of the source. It lacks the source, the user's
 * own flags, which must follow the source, and the output. */
void compiler_add_flags(Argv *command, const char *source, const Argv *own);

/* The part of those that finds the user's shared libraries when the target is loaded. */
void compiler_add_run_paths(Argv *command, const char *source, const Argv *own);

/* Splits the text of --cflags, and makes the paths in it hold from any folder. */
bool cflags_add(Argv *flags, const char *text, Error *error);

/* As cflags_add, with relative paths starting from another folder. */
bool cflags_add_from(const char *folder, Argv *flags, const char *text, Error *error);

#endif

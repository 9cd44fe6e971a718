/* A project's settings: those in sortfuzz.toml, or under [tool.sortfuzz] in pyproject.toml. */
#ifndef SORTFUZZ_SETTINGS_H
#define SORTFUZZ_SETTINGS_H

#include "harness/base/argv.h"
#include "harness/base/file.h"

/* Each value is as the command line would have it, with its paths leading from the working folder.
 */
typedef struct Settings {
    Path file;         /* empty if there is none */
    Argv keys, values; /* in pairs; a list has one for each item */
} Settings;

/* From the working folder or the nearest above it, up to the top of its repository. */
bool settings_read(Settings *settings, Error *error);

#endif

/* A list of words, such as those of a command that is being put together. */
#ifndef SORTFUZZ_ARGV_H
#define SORTFUZZ_ARGV_H

#include "harness/base/base.h"

/* It owns its words, and a NULL follows the last. */
typedef struct Argv {
    char **words;
    size_t count;
} Argv;

void argv_add(Argv *argv, const char *format, ...) PRINTF_LIKE(2);
void argv_add_all(Argv *argv, const Argv *more);

/* Adds the words that a shell would make of the text, but runs no command in it. */
bool argv_add_split(Argv *argv, const char *text, Error *error);

bool argv_has(const Argv *argv, const char *word);

/* Runs it to its end, and keeps what it printed on both streams. Returns its exit status, or -1 if
 * it could not start or was killed. */
int argv_run(const Argv *argv, Bytes *output, Error *error);

void argv_free(Argv *argv);

/* One word of a shell command, in quotes if it needs them. */
void shell_word_write(FILE *out, const char *word);

/* The words as a shell would take them. The caller frees the text. */
char *argv_text(const Argv *argv);

#endif

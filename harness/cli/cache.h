/* The cache of compiled targets: a folder for each stamp. */
#ifndef SORTFUZZ_CACHE_H
#define SORTFUZZ_CACHE_H

#include "harness/base/file.h"
#include "harness/cli/argv.h"

#include <xxhash.h>

/* A hash of all that goes into a build. */
typedef XXH128_hash_t Stamp;

void stamp_add_bytes(Stamp *stamp, const void *data, size_t size);

/* Adds the words, and what is in each file that they name, as a path, after @ or with -L and -l. */
void stamp_add_command(Stamp *stamp, const Argv *command);

/* Adds what is in each file of the rules that a compiler writes for -M. */
void stamp_add_rules(Stamp *stamp, const char *rules);

/* A stamp's folder, which one process has at a time. */
typedef struct Shelf {
    Path path;
    int lock;
} Shelf;

/* Waits for any other run that has it. */
bool shelf_open(Shelf *shelf, Stamp stamp, Error *error);
void shelf_close(Shelf *shelf);

/* Removes what no run has used for a month. */
void cache_sweep(void);

#endif

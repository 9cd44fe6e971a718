/* The cache of compiled targets: a folder for each key. */
#ifndef SORTFUZZ_CACHE_H
#define SORTFUZZ_CACHE_H

#include "harness/base/file.h"
#include "harness/cli/argv.h"

#include <xxhash.h>

typedef XXH128_hash_t Key;

void key_add_bytes(Key *key, const void *data, size_t size);

/* Adds the words, and what is in each file that they name, as a path or with -L and -l. */
void key_add_command(Key *key, const Argv *command);

/* Adds what is in each file of the rules that a compiler writes for -M. */
void key_add_rules(Key *key, const char *rules);

/* A key's folder, which one process has at a time. */
typedef struct Shelf {
    Path path;
    int lock;
} Shelf;

/* Waits for any other run that has it. */
bool shelf_open(Shelf *shelf, Key key, Error *error);
void shelf_close(Shelf *shelf);

/* Removes what no run has used for a month. */
void cache_sweep(void);

#endif

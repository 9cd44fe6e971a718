/* The cache of compiled targets: a folder for each stamp. */
#ifndef SORTFUZZ_CACHE_H
#define SORTFUZZ_CACHE_H

#include "harness/base/file.h"
#include "harness/code/stamp.h"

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

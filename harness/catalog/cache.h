/* The cache of compiled targets: a folder for each stamp. */
#ifndef SORTFUZZ_CACHE_H
#define SORTFUZZ_CACHE_H

#include "harness/base/file.h"
#include "harness/code/stamp.h"

/* A stamp's folder, which one process has at a time. */
typedef struct CacheEntry {
    Path path;
    int lock;
} CacheEntry;

/* Waits for any other run that has it. */
bool cache_entry_open(CacheEntry *entry, Stamp stamp, Error *error);
void cache_entry_close(CacheEntry *entry);

/* Neither waits. The first is for the library of this stamp, and the second for that of any. */
bool cache_find(Stamp stamp, const char *name, Path *library);
bool cache_has_any(const char *name);

/* Removes what no run has used for a month. */
void cache_sweep(void);

#endif

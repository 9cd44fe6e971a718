/* The targets that are installed, those that the user names, and whether each can run here. */
#ifndef SORTFUZZ_CATALOG_H
#define SORTFUZZ_CATALOG_H

#include "harness/catalog/build.h"
#include "harness/executor/executor.h"

/* What a run waits for, while it is compiled beside it. The later take longer. */
typedef enum Awaited { NOT_AWAITED, AWAITED_IN_PART, AWAITED_WHOLE } Awaited;

typedef struct Entry {
    TargetFile file;
    Build build;            /* with units, it is compiled when it is probed */
    bool real;              /* a bare run takes it: it is neither planted nor the user's own */
    bool own;               /* the user's own file */
    bool compiled_if_named; /* the tree has only its source */
    bool needed;            /* by a finding, which is as good as naming it */
    bool cached;            /* its file is one that was compiled earlier */
    Awaited awaited;
    bool chosen;
    bool named;  /* chosen by the user, who must then hear if it cannot run */
    bool probed; /* the rest is known */
    bool runnable;
    bool bad_file;
    Error reason;
    Profile profile;
    Executor *probe; /* one that is opening the GPU, or NULL */
} Entry;

/* How targets are built and started. */
typedef struct CatalogOptions {
    Argv cflags;
    const char *cccl; /* NULL for the toolkit's own */
    const char *python;
    int gpu;
    bool no_marks;
    bool dry_run;
    const Relocation *move; /* NULL, but for the OLD of --base */
} CatalogOptions;

typedef struct Catalog {
    CatalogOptions options;
    Entry *entries;
    size_t count;
    bool dry_without_gpu; /* a CUDA target that has no GPU runs dry, unasked */
    double compile_seconds;
    bool gpu_probed;
    bool gpu_works;
    Error gpu_reason;
} Catalog;

bool catalog_open(Catalog *catalog, CatalogOptions options, Error *error);
void catalog_close(Catalog *catalog);

/* Chooses by a name, a glob of names or a file. Adding a file moves the entries. */
bool catalog_choose(Catalog *catalog, const char *word, Error *error);
void catalog_choose_real(Catalog *catalog);
Entry *catalog_find(const Catalog *catalog, const char *name);

/* Lets the chosen Python targets make their imports side by side, ahead of their probes, and open
 * the GPU so too. */
void catalog_warm(Catalog *catalog, bool check_gpu);

/* Loads the target in a process of its own, once, and returns whether it can run. With
 * `check_gpu` false, a missing GPU is left for the first real executor to report. */
bool catalog_probe(Catalog *catalog, Entry *entry, bool check_gpu);

/* For one that is compiled if named. Takes its library, if the cache has it. */
bool catalog_take_cached(Entry *entry);

/* From here on it runs without its marked build. */
void entry_drop_marks(Entry *entry);

/* What names the entry on a command line. */
const char *entry_word(const Entry *entry);

#endif

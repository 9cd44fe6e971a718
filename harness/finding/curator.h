/* Looks after one target's corpus during a campaign: takes in what other runs have found, and
 * removes the inputs that no longer add coverage. */
#ifndef SORTFUZZ_CURATOR_H
#define SORTFUZZ_CURATOR_H

#include "harness/base/file.h"
#include "harness/engine/board.h"

typedef struct Curator {
    const char *folder; /* the only one that it changes */
    const char *share;  /* holds the output folders of other runs, or is NULL */
    const char *target;
    bool keeps_all;  /* since the run leaves some kind of coverage aside */
    void *met;       /* a tree of the hashes of the inputs that need not be read again */
    uint32_t cursor; /* how far the journal is among them */
    double next_visit;
    uint64_t imported;
    uint64_t removed;
} Curator;

/* Where an input goes in a corpus. Only a file with the name of its own bytes is ever removed. */
Path corpus_file(const char *folder, Bytes input);

/* Adds the inputs of the other runs to seeds[from...], drops repeats, and puts the cheapest first,
 * so that those are the ones that stay. */
void curator_arrange(Curator *curator, BytesList *seeds, size_t from);

/* These three take NULL for no curator. The first comes before any lane starts. */
void curator_begin(Curator *curator, Board *board);

/* Now and then, hands the lanes what other runs have found since. */
void curator_import(Curator *curator, Board *board);

/* Removes each input that ran, passed and covered nothing new, once all that did are on disk. */
void curator_distil(Curator *curator, Board *board);

void curator_close(Curator *curator);

#endif

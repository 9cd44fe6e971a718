/* Looks after one target's corpus during a campaign: takes in what other runs have found, and
 * removes the inputs that no longer add coverage. */
#ifndef SORTFUZZ_CORPUS_H
#define SORTFUZZ_CORPUS_H

#include "harness/base/file.h"
#include "harness/engine/fuzz_shared.h"

typedef struct Corpus {
    const char *folder; /* the only one that it changes */
    const char *share;  /* holds the output folders of other runs, or is NULL */
    const char *target;
    bool keeps_all;  /* since the run leaves some kind of coverage aside */
    void *met;       /* a tree of the hashes of the inputs that need not be read again */
    uint32_t cursor; /* how far the journal is among them */
    double next_visit;
    uint64_t imported;
    uint64_t removed;
} Corpus;

/* Where an input goes in a corpus. Only a file with the name of its own bytes is ever removed. */
Path corpus_file(const char *folder, Bytes input);

/* Adds the inputs of the other runs to seeds[from...], drops repeats, and puts the cheapest first,
 * so that those are the ones that stay. */
void corpus_arrange(Corpus *corpus, BytesList *seeds, size_t from);

/* These three take NULL for no corpus. The first comes before any lane starts. */
void corpus_begin(Corpus *corpus, FuzzShared *fuzz);

/* Now and then, hands the lanes what other runs have found since. */
void corpus_import(Corpus *corpus, FuzzShared *fuzz);

/* Removes each input that ran, passed and covered nothing new, once all that did are on disk. */
void corpus_distil(Corpus *corpus, FuzzShared *fuzz);

void corpus_close(Corpus *corpus);

#endif

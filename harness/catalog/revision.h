/* A git revision beside the working tree, for `compare --base`. Nothing in the repository is
 * written. */
#ifndef SORTFUZZ_REVISION_H
#define SORTFUZZ_REVISION_H

#include "harness/base/argv.h"
#include "harness/base/file.h"
#include "harness/marks/diff.h"

typedef struct Revision {
    Relocation move; /* from the working tree, to the revision's in the cache */
    Diff diff;       /* from the revision to the working tree */
} Revision;

/* The top of the working tree that holds a file or folder, or "" if there is none. */
Path working_tree_of(const char *path);

/* `wanted` are the files, from the root, that the revision gets a copy of if it lacks them. All
 * else that git does not track is the working tree's on both sides. Free the diff in any case. */
bool revision_open(Revision *revision, const char *working_tree, const char *name,
                   const Argv *wanted, Error *error);

/* The word, with each path in the working tree turned into the revision's. */
Path revision_word(const Revision *revision, const char *word);

/* A file that the revision's side has read from the working tree, and that may hold the change; or
 * NULL. Such a change would be on both sides. `compiled` are the files of the other side's build.
 */
const char *revision_leak(const Revision *revision, const Argv *read, const Argv *compiled);

#endif

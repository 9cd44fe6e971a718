/* Compiles targets against a CCCL other than the toolkit's. */
#ifndef SORTFUZZ_CCCL_H
#define SORTFUZZ_CCCL_H

#include "harness/catalog/build.h"

/* Whether the folder is a checkout, or holds the headers as a package or a toolkit does. */
bool cccl_check(const char *tree, Error *error);

/* Puts the tree's headers before all others, if the build is of CUDA. */
void cccl_add_tree(Build *build, TargetFile *file, const char *tree);

/* The tree has a folder of units for each CUB and Thrust target. The second readies one's build. */
void cccl_list_targets(Listing *folders);
/* False if the tree is too old to have the header that the target is for. */
bool cccl_offers(const char *tree, const char *name);
void cccl_build_of(Build *build, TargetFile *file, const char *name, const Argv *cflags);

/* The dtype of the marked builds, and of the build that is made first. */
enum { FIRST_DTYPE = SORTFUZZ_FLOAT32 };

/* Readies the build of one that the tree has not compiled: all of it, or its `first` dtype alone.
 * False if it has no such build. */
bool cccl_shipped_build(Build *build, TargetFile *file, const char *name, bool first);

#endif

/* Files and folders. Every error names its path. */
#ifndef SORTFUZZ_FILE_H
#define SORTFUZZ_FILE_H

#include "harness/base/base.h"

#include <limits.h>

enum { MAX_SOURCE_SIZE = 16 << 20 }; /* of a source file that we read */

typedef struct Path {
    char text[PATH_MAX];
} Path;

/* A path that does not fit comes out at full length, which the system then refuses as too long. */
Path path_of(const char *format, ...) PRINTF_LIKE(1);
const char *path_last_part(const char *path);
bool path_ends_with(const char *path, const char *ending);
bool path_exists(const char *path);
bool path_is_folder(const char *path);

/* Without the slashes at its end. */
Path path_trimmed(const char *path);

/* The path from the root, with a link in its last part kept. */
Path path_from_root(const char *path);

/* Less the working folder, if it lies in that. */
const char *path_from_here(const char *path);

/* Whether it is the folder, or lies in it. Both are from the root. */
bool path_lies_in(const char *path, const char *folder);

/* A folder, and another that stands in for it. */
typedef struct Relocation {
    Path from, to;
} Relocation;

/* A path from the root of the tree that the running program, in its bin folder, belongs to. */
Path path_in_tree(const char *relative);

/* The bytes are followed by a 0 that `size` does not count. */
bool file_read(const char *path, size_t limit, Bytes *bytes, Error *error);

/* For a regular file that may be too large to read. No 0 follows the bytes. */
bool file_map(const char *path, Bytes *bytes);
void file_unmap(Bytes *bytes);

/* Whoever reads `path`, whenever we die, sees the old file or the whole new one. */
bool file_write(const char *path, const void *data, size_t size, Error *error);

/* The same, for a text that is printed: to the stream that the first gives and the second closes.
 */
typedef struct FileDraft {
    FILE *out;
    char *text;
    size_t size;
} FileDraft;

FILE *file_draft(FileDraft *draft);
bool file_save(const char *path, FileDraft *draft, Error *error);

/* Where builds are kept between runs. It need not exist. */
Path cache_folder(void);

bool folder_make(const char *path, Error *error);

/* Its path needs no quotes in a shell. */
bool folder_make_temporary(const char *stem, Path *folder, Error *error);
void folder_remove(const char *path);

typedef struct Listing {
    char **paths;
    size_t count;
} Listing;

/* The entries of a folder in order of name, without the hidden ones. */
bool folder_list(const char *path, Listing *listing, Error *error);
void listing_free(Listing *listing);

#endif

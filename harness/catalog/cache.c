#include "harness/catalog/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { STAMP_DIGITS = 32, KEPT_SECONDS = 30 * 24 * 3600 };

static Path cache_folder(void) {
    static const char *const places[][2] = {{"SORTFUZZ_CACHE", "/builds"},
                                            {"XDG_CACHE_HOME", "/sortfuzz/builds"},
                                            {"HOME", "/.cache/sortfuzz/builds"}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        const char *root = getenv(places[i][0]);
        if (root && root[0])
            return path_of("%s%s", root, places[i][1]);
    }
    return path_of(".cache/sortfuzz/builds");
}

static bool lock_folder(Shelf *shelf, Error *error) {
    shelf->lock = open(shelf->path.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (shelf->lock >= 0 && TEMP_FAILURE_RETRY(flock(shelf->lock, LOCK_EX)) == 0)
        return true;
    error_set(error, "%s: %s", shelf->path.text, strerror(errno));
    shelf_close(shelf);
    return false;
}

bool shelf_open(Shelf *shelf, Stamp stamp, Error *error) {
    shelf->path = path_of("%s/%016" PRIx64 "%016" PRIx64, cache_folder().text,
                          (uint64_t)stamp.high64, (uint64_t)stamp.low64);
    if (!folder_make(shelf->path.text, error) || !lock_folder(shelf, error)) {
        Error cause = *error;
        return fail(error, "%s; set SORTFUZZ_CACHE to a folder that can be written", cause.text);
    }
    futimens(shelf->lock, NULL);
    return true;
}

void shelf_close(Shelf *shelf) {
    if (shelf->lock >= 0)
        close(shelf->lock);
}

void cache_sweep(void) {
    Listing listing;
    Error ignored;
    folder_list(cache_folder().text, &listing, &ignored);
    for (size_t i = 0; i < listing.count; i++) {
        const char *name = path_last_part(listing.paths[i]);
        struct stat status;
        if (strspn(name, "0123456789abcdef") == STAMP_DIGITS && !name[STAMP_DIGITS] &&
            stat(listing.paths[i], &status) == 0 && status.st_mtime < time(NULL) - KEPT_SECONDS)
            folder_remove(listing.paths[i]);
    }
    listing_free(&listing);
}

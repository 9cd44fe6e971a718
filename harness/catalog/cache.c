#include "harness/catalog/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { STAMP_DIGITS = 32, KEPT_SECONDS = 30 * 24 * 3600 };

static bool lock_folder(CacheEntry *entry, Error *error) {
    entry->lock = open(entry->path.text, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (entry->lock >= 0 && TEMP_FAILURE_RETRY(flock(entry->lock, LOCK_EX)) == 0)
        return true;
    error_set(error, "%s: %s", entry->path.text, strerror(errno));
    cache_entry_close(entry);
    return false;
}

static Path folder_of(Stamp stamp) {
    return path_of("%s/%016" PRIx64 "%016" PRIx64, cache_folder().text, (uint64_t)stamp.high64,
                   (uint64_t)stamp.low64);
}

bool cache_find(Stamp stamp, const char *name, Path *library) {
    utimensat(AT_FDCWD, folder_of(stamp).text, NULL, 0);
    *library = path_of("%s/%s.so", folder_of(stamp).text, name);
    return path_exists(library->text);
}

bool cache_has_any(const char *name) {
    Listing listing;
    Error ignored;
    bool found = false;
    folder_list(cache_folder().text, &listing, &ignored);
    for (size_t i = 0; i < listing.count && !found; i++)
        found = path_exists(path_of("%s/%s.so", listing.paths[i], name).text);
    listing_free(&listing);
    return found;
}

bool cache_entry_open(CacheEntry *entry, Stamp stamp, Error *error) {
    entry->path = folder_of(stamp);
    if (!folder_make(entry->path.text, error) || !lock_folder(entry, error)) {
        Error cause = *error;
        return fail(error, "%s; set SORTFUZZ_CACHE to a folder that can be written", cause.text);
    }
    futimens(entry->lock, NULL);
    return true;
}

void cache_entry_close(CacheEntry *entry) {
    if (entry->lock >= 0)
        close(entry->lock);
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

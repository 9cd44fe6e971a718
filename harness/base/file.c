#include "harness/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

Path path_of(const char *format, ...) {
    Path path;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it is, on the line above */
    int length = vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof path.text)
        memset(path.text + sizeof path.text - NAME_MAX - 2, '.', NAME_MAX + 1);
    return path;
}

const char *path_last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_ends_with(const char *path, const char *ending) {
    size_t length = strlen(path);
    return length >= strlen(ending) && !strcmp(path + length - strlen(ending), ending);
}

bool path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

Path path_trimmed(const char *path) {
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return path_of("%.*s", (int)length, path);
}

Path path_from_root(const char *path) {
    Path copy = path_of("%s", path), whole;
    if (path_is_folder(path))
        return realpath(path, whole.text) ? whole : copy;
    if (!realpath(dirname(copy.text), whole.text))
        return path_of("%s", path);
    return path_of("%s/%s", whole.text[1] ? whole.text : "", path_last_part(path));
}

bool path_lies_in(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return !strncmp(path, folder, length) && (!path[length] || path[length] == '/');
}

const char *path_from_here(const char *path) {
    Path here;
    size_t length = getcwd(here.text, sizeof here.text) ? strlen(here.text) : 0;
    return length > 1 && !strncmp(path, here.text, length) && path[length] == '/'
               ? path + length + 1
               : path;
}

Path path_in_tree(const char *relative) {
    Path program = {{0}};
    if (readlink("/proc/self/exe", program.text, sizeof program.text - 1) < 0)
        program.text[0] = '\0';
    return path_of("%s/%s", dirname(dirname(program.text)), relative);
}

bool file_read(const char *path, size_t limit, Bytes *bytes, Error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return fail(error, "%s: %s", path, strerror(errno));
    *bytes = (Bytes){0};
    size_t capacity = 0;
    do {
        capacity = (size_t)min_of((int64_t)capacity * 4 + 4096, (int64_t)limit + 1);
        bytes->data = reallocate(bytes->data, capacity + 1, 1);
        bytes->size += fread(bytes->data + bytes->size, 1, capacity - bytes->size, file);
    } while (bytes->size == capacity && capacity <= limit);
    bytes->data[bytes->size] = 0;
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (!cause && bytes->size <= limit)
        return true;
    bytes_free(bytes);
    if (cause)
        return fail(error, "%s: %s", path, strerror(cause));
    return fail(error, "%s: larger than the limit of %zu MiB", path, limit >> 20);
}

bool file_map(const char *path, Bytes *bytes) {
    struct stat status;
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    *bytes = (Bytes){0};
    if (fd < 0)
        return false;
    bool mapped = fstat(fd, &status) == 0 && S_ISREG(status.st_mode);
    if (mapped && status.st_size > 0) {
        /* A small one is copied, since an editor that cut it short would end us with SIGBUS. */
        size_t size = (size_t)status.st_size;
        bool copy = size < 16 << 20;
        void *data =
            copy ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                 : mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0);
        if (data != MAP_FAILED)
            *bytes = (Bytes){data, size};
        mapped = data != MAP_FAILED && (!copy || read(fd, data, size) == (ssize_t)size);
    }
    if (!mapped)
        file_unmap(bytes);
    close(fd);
    return mapped;
}

void file_unmap(Bytes *bytes) {
    if (bytes->size)
        munmap(bytes->data, bytes->size);
    *bytes = (Bytes){0};
}

bool file_write(const char *path, const void *data, size_t size, Error *error) {
    /* One hidden name for each folder, so that the next write replaces what a killed one left. */
    Path draft = path_of("%.*s.draft", (int)(path_last_part(path) - path), path);
    FILE *file = fopen(draft.text, "wbe");
    if (!file)
        return fail(error, "%s: %s", path, strerror(errno));
    bool written = fwrite(data, 1, size, file) == size;
    if (fclose(file) == 0 && written && rename(draft.text, path) == 0)
        return true;
    error_set(error, "%s: %s", path, strerror(errno));
    unlink(draft.text);
    return false;
}

FILE *file_draft(FileDraft *draft) {
    return draft->out = open_text(&draft->text, &draft->size);
}

bool file_save(const char *path, FileDraft *draft, Error *error) {
    fclose(draft->out);
    bool saved = file_write(path, draft->text, draft->size, error);
    free(draft->text);
    return saved;
}

bool folder_make(const char *path, Error *error) {
    Path part = path_of("%s/", path);
    for (char *slash = strchr(part.text + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(part.text, 0777) != 0 && !path_is_folder(part.text))
            return fail(error, "%s: %s", part.text, strerror(errno == EEXIST ? ENOTDIR : errno));
        *slash = '/';
    }
    return true;
}

bool folder_make_temporary(const char *stem, Path *folder, Error *error) {
    const char *parent = getenv("TMPDIR");
    bool plain = parent && *parent == '/' && !strpbrk(parent, "\"'\\$`,\n\t |&;<>(){}*?[#");
    *folder = path_of("%s/%s-XXXXXX", plain ? parent : "/tmp", stem);
    return mkdtemp(folder->text) || fail(error, "%s: %s", folder->text, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk) {
    (void)status, (void)type, (void)walk;
    remove(path);
    return 0;
}

void folder_remove(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

bool folder_list(const char *path, Listing *listing, Error *error) {
    *listing = (Listing){0};
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, alphasort);
    if (count < 0)
        return fail(error, "%s: %s", path, strerror(errno));
    *listing = (Listing){allocate((size_t)count, sizeof(char *)), (size_t)count};
    for (int i = 0; i < count; i++) {
        Path entry =
            path_of("%s%s%s", path, path_ends_with(path, "/") ? "" : "/", entries[i]->d_name);
        listing->paths[i] = text_copy(entry.text);
        free(entries[i]);
    }
    free(entries);
    return true;
}

void listing_free(Listing *listing) {
    for (size_t i = 0; i < listing->count; i++)
        free(listing->paths[i]);
    free(listing->paths);
    *listing = (Listing){0};
}

Path cache_folder(void) {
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

#include "harness/code/loaded.h"

#include "harness/base/file.h"
#include "harness/base/process.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LIST_SIZE = 1 << 30 };

Loaded *loaded_create(Error *error) {
    int log = shared_create(0, error);
    if (log < 0)
        return NULL;
    fcntl(log, F_SETFL, O_APPEND);
    Loaded *loaded = allocate(1, sizeof *loaded);
    loaded->log = log;
    return loaded;
}

void loaded_free(Loaded *loaded) {
    if (!loaded)
        return;
    close(loaded->log);
    argv_free(&loaded->files);
    argv_free(&loaded->settings);
    free(loaded);
}

static void add_file(Loaded *loaded, const char *path) {
    static const char *const transient[] = {"/proc/", "/sys/", "/dev/"};
    struct stat status;
    Path real;
    if (!realpath(path, real.text) || stat(real.text, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    for (size_t i = 0; i < COUNT_OF(transient); i++)
        if (!strncmp(real.text, transient[i], strlen(transient[i])) &&
            strncmp(real.text, "/dev/shm/", 9) != 0)
            return;
    if (!argv_has(&loaded->files, real.text))
        argv_add(&loaded->files, "%s", real.text);
}

void loaded_add_mapped(Loaded *loaded, pid_t pid) {
    Bytes maps;
    Error ignored;
    if (!file_read(path_of("/proc/%d/maps", pid).text, MAX_LIST_SIZE, &maps, &ignored))
        return;
    const char *last = "";
    for (char *rest = (char *)maps.data, *line; (line = strsep(&rest, "\n"));) {
        const char *path = strchr(line, '/');
        if (path && strcmp(path, last) != 0)
            add_file(loaded, last = path);
    }
    bytes_free(&maps);
}

void loaded_collect(Loaded *loaded) {
    Bytes log;
    Error ignored;
    if (!file_read(path_of("/proc/self/fd/%d", loaded->log).text, MAX_LIST_SIZE, &log, &ignored))
        return;
    for (const char *entry = (char *)log.data; entry < (char *)log.data + log.size;
         entry += strlen(entry) + 1)
        if (entry[0] == '/')
            add_file(loaded, entry);
        else if (!argv_has(&loaded->settings, entry))
            argv_add(&loaded->settings, "%s", entry);
    bytes_free(&log);
}

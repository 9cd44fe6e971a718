#include "harness/executor/target_file.h"

#include "harness/executor/marked.h"
#include "harness/marks/host.h"

#include <ctype.h>
#include <errno.h>
#include <sys/mman.h>

bool target_file_named(const char *path, TargetFile *file, Error *error) {
    file->fork_server = NULL;
    if (!realpath(path, file->path.text))
        return fail(error, "%s: %s", path, strerror(errno));
    const char *name = path_last_part(path), *dot = strrchr(name, '.');
    SET_TEXT(file->name, "%.*s", (int)(dot && dot > name ? (size_t)(dot - name) : strlen(name)),
             name);
    for (char *letter = file->name; *letter; letter++)
        if (!isalnum((unsigned char)*letter) && (letter == file->name || !strchr(".-", *letter)))
            *letter = '_';
    return true;
}

bool target_file_inspect(TargetFile *file, Error *error) {
    Bytes contents;
    if (!file_read(file->path.text, MAX_LIBRARY_SIZE, &contents, error))
        return false;
    file->sanitized = memmem(contents.data, contents.size, "__asan_init", sizeof "__asan_init");
    bytes_free(&contents);
    bool marked = path_exists(marked_path(file->path.text).text);
    return (file->reached_fd = marked ? shared_create(MAX_MARKS, error) : 0) >= 0;
}

bool reached_open(Reached *reached, const TargetFile *file, Error *error) {
    *reached = (Reached){0};
    int fd = file->reached_fd ? file->reached_fd : file->host_reached_fd;
    return !fd || ((file->reached_fd ? mark_table_load(marked_path(file->path.text).text, true,
                                                       &reached->table, error)
                                     : host_table_load(file->path.text, &reached->table, error)) &&
                   (reached->counts = shared_map(fd, 0, MAX_MARKS, error)));
}

void reached_close(Reached *reached) {
    if (reached->counts)
        munmap(reached->counts, MAX_MARKS);
    mark_table_free(&reached->table);
}

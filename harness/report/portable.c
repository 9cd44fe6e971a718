#include "harness/report/portable.h"

#include "harness/report/describe.h"

#include <ctype.h>

/* An empty folder stands for none. */
static bool lies_in(const char *path, const char *folder) {
    return folder[0] && path_lies_in(path, folder);
}

static void go_up(Path *folder) {
    char *slash = strrchr(folder->text, '/');
    *(slash ? slash : folder->text) = '\0';
}

/* Unless only the root holds both. */
static void widen_to(Path *folder, const char *path) {
    Path wider = *folder;
    while (wider.text[0] && !lies_in(path, wider.text))
        go_up(&wider);
    if (wider.text[0])
        *folder = wider;
}

/* Empty if the folder is in none. */
static Path repository_of(Path folder) {
    while (folder.text[0] && !path_exists(path_of("%s/.git", folder.text).text))
        go_up(&folder);
    return folder;
}

static const char *own_file(const TargetFile *file) {
    return file->origin.source ? file->origin.source : file->path.text;
}

Path portable_source(const TargetFile *file) {
    Path repository = repository_of(path_from_root("."));
    const char *own = own_file(file);
    bool is_source = file->origin.source || path_ends_with(own, ".py");
    return path_of(
        "%s", is_source && lies_in(own, repository.text) ? own + strlen(repository.text) + 1 : "");
}

Places places_of(const TargetFile *file, const char *out) {
    Places places = {.project = path_from_root("."), .tree = path_trimmed(path_in_tree("").text)};
    const char *own = own_file(file);
    if (!lies_in(own, places.tree.text))
        widen_to(&places.project, own);
    widen_to(&places.project, path_from_root(out).text);
    Path repository = repository_of(places.project);
    if (repository.text[0])
        places.project = repository;
    const char *python = file->fork_server ? file->fork_server->python.text : "";
    const Path landmarks[] = {strchr(python, '/') ? path_from_root(python) : path_of("%s", ""),
                              path_of("%s", own)};
    for (size_t i = 0; i < COUNT_OF(landmarks); i++)
        if (lies_in(landmarks[i].text, places.project.text))
            places.landmark = path_of("%s", landmarks[i].text + strlen(places.project.text) + 1);
    return places;
}

static bool is_in_a_name(char letter) {
    return isalnum((unsigned char)letter) || (letter && strchr("_.-+/", letter));
}

/* The length of the folder, if a path in it starts at `at`, as it also does in -I/folder. */
static size_t folder_at(const char *text, const char *at, const Path *folder) {
    size_t length = strlen(folder->text);
    bool starts = at == text || !is_in_a_name(at[-1]) || (at - text >= 2 && at[-2] == '-');
    return starts && length > 1 && !strncmp(at, folder->text, length) &&
                   (!at[length] || strchr("/ '", at[length]))
               ? length
               : 0;
}

void portable_text(const Places *places, char *text) {
    char *copy = text_copy(text);
    for (const char *at = copy; *at;) {
        size_t length = folder_at(copy, at, &places->project);
        length = length ? length : folder_at(copy, at, &places->tree);
        if (length && at[length] == '/')
            at += length + 1;
        else
            *text++ = *at++;
    }
    *text = '\0';
    free(copy);
}

static void write_project(FILE *out, const Places *places, bool known) {
    if (known) {
        fputs("\"$project\"", out);
        return;
    }
    fputs("\"${project:=$(until test -e ", out);
    shell_word_write(out, places->landmark.text);
    fputs(" || test . -ef ..; do cd ..; done; pwd)}\"", out);
}

bool portable_command(FILE *out, const Places *places, const char *command) {
    /* A shell expands an assignment that starts a command after all the other words. */
    bool assigning = command[strcspn(command, "= ")] == '=';
    bool quoted = false, known = false, needed = false;
    for (const char *at = command; *at;) {
        size_t project = places->landmark.text[0] ? folder_at(command, at, &places->project) : 0;
        size_t length = project ? project : folder_at(command, at, &places->tree);
        if (!length) {
            if (!quoted && at[0] == '\\' && at[1])
                fputc(*at++, out);
            else
                quoted ^= *at == '\'';
            assigning &= quoted || *at != ' ';
            fputc(*at++, out);
            continue;
        }
        fputs(quoted ? "'" : "", out);
        if (project)
            write_project(out, places, known);
        else
            fputs("\"$(dirname \"$(realpath \"$(command -v sortfuzz)\")\")\"/..", out);
        fputs(quoted ? "'" : "", out);
        needed |= project > 0;
        known |= project && !assigning;
        at += length;
    }
    return needed;
}

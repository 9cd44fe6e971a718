#include "harness/cli/saved.h"

#include "harness/case/casefile.h"
#include "harness/case/input.h"

#include <inttypes.h>
#include <libgen.h>

static void add(SavedList *list, const char *path, Bytes input, Finding *finding) {
    if ((list->count & (list->count - 1)) == 0)
        list->items = reallocate(list->items, list->count * 2 + 1, sizeof *list->items);
    list->items[list->count++] = (Saved){text_copy(path), input, finding};
}

static bool add_parsed(SavedList *list, const char *place, Bytes contents, Finding *finding,
                       Error *error) {
    Bytes input;
    if (!casefile_parse(contents, &input, error))
        return fail_in(error, place);
    Case c = input_case(input);
    int64_t unused = input_has_magic(contents.data, contents.size) ? 0 : casefile_unused_keys(&c);
    if (unused)
        fprintf(stderr,
                "sortfuzz: note: %s: the view leaves out the last %" PRId64 " of the %" PRId64
                " keys in storage\n",
                place, unused, c.storage_count);
    add(list, place, input, finding);
    return true;
}

static Finding *load_finding(const char *folder, FindingSet *findings, Error *error) {
    Finding *finding = finding_load(folder, error);
    return finding ? finding_set_add(findings, finding) : NULL;
}

/* A file beside a finding.json belongs to that finding, though it may have been edited since. */
static bool gather_file(SavedList *list, const char *path, FindingSet *findings, Error *error) {
    Path copy = path_of("%s", path);
    const char *folder = dirname(copy.text);
    Finding *finding = NULL;
    Bytes contents;
    if ((finding_is_folder(folder) && !(finding = load_finding(folder, findings, error))) ||
        !file_read(path, MAX_FILE_SIZE, &contents, error))
        return false;
    bool sound = add_parsed(list, path, contents, finding, error);
    bytes_free(&contents);
    return sound;
}

/* A case on each line. */
static bool gather_lines(SavedList *list, const char *path, Error *error) {
    Bytes text;
    if (!file_read(path, MAX_FILE_SIZE, &text, error))
        return false;
    char *rest = (char *)text.data;
    bool sound = strlen(rest) == text.size || fail(error, "%s: not a UTF-8 text file", path);
    for (int number = 1; sound && rest; number++) {
        char *line = strsep(&rest, "\n");
        if (!line[strspn(line, " \t\r")])
            continue;
        sound = add_parsed(list, path_of("%s:%d", path, number).text,
                           (Bytes){(uint8_t *)line, strlen(line)}, NULL, error);
    }
    bytes_free(&text);
    return sound;
}

static bool is_passed_over(const char *path) {
    static const char *const endings[] = {".md",        ".txt",      "/summary.json", "/repro.c",
                                          "/repro.cpp", "/repro.cu", "/repro.py",     ".html",
                                          ".xml",       ".sarif",    ".info",         ".log"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (path_ends_with(path, endings[i]))
            return true;
    return false;
}

bool saved_gather(SavedList *list, const char *path, FindingSet *findings, Error *error) {
    if (!path_is_folder(path))
        return path_ends_with(path, ".jsonl") ? gather_lines(list, path, error)
                                              : gather_file(list, path, findings, error);
    if (finding_is_folder(path)) {
        Finding *finding = load_finding(path, findings, error);
        if (finding)
            add(list, path,
                bytes_copy(finding->inputs.items[0].data, finding->inputs.items[0].size), finding);
        return finding;
    }
    Listing listing;
    bool sound = folder_list(path, &listing, error);
    for (size_t i = 0; sound && i < listing.count; i++)
        sound = is_passed_over(listing.paths[i]) ||
                saved_gather(list, listing.paths[i], findings, error);
    listing_free(&listing);
    return sound;
}

bool saved_gather_one(SavedList *list, const char *path, FindingSet *findings, Error *error) {
    return saved_gather(list, path, findings, error) &&
           (list->count == 1 ||
            fail(error, "%s: holds %zu cases, and this command takes one", path, list->count));
}

void saved_free(SavedList *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].path);
        bytes_free(&list->items[i].input);
    }
    free(list->items);
    *list = (SavedList){0};
}

#include "harness/cli/saved.h"

#include "harness/case/casefile.h"
#include "harness/case/input.h"
#include "harness/case/layout.h"
#include "harness/case/npy.h"

#include <inttypes.h>
#include <libgen.h>

static void add(SavedList *list, const char *path, Bytes input, Finding *finding) {
    if ((list->count & (list->count - 1)) == 0)
        list->items = reallocate(list->items, list->count * 2 + 1, sizeof *list->items);
    list->items[list->count++] = (Saved){text_copy(path), input, finding, false};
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

static bool gather_keys(SavedList *list, const char *path, Error *error) {
    Bytes contents, input;
    if (!file_read(path, MAX_NPY_SIZE, &contents, error))
        return false;
    bool sound = npy_parse(contents, list->call, &input, error) || fail_in(error, path);
    bytes_free(&contents);
    if (!sound)
        return false;
    json_object *call =
        list->call ? json_parse((Bytes){(uint8_t *)list->call, strlen(list->call)}, error) : NULL;
    add(list, path, input, NULL);
    list->items[list->count - 1].lacks_call = !json_object_object_get(call, "op");
    json_object_put(call);
    return true;
}

static bool has_input(const SavedList *list, Bytes input) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].input.size == input.size &&
            !memcmp(list->items[i].input.data, input.data, input.size))
            return true;
    return false;
}

/* Rows become segments for a target that sorts nothing else. */
static void add_call(SavedList *list, const Saved *keys, const Profile *profile, Case c) {
    uint32_t needs = profile_needs(profile, c.op);
    c.stable |= needs & SORTFUZZ_STABLE ||
                (!op_selects(c.op) && profile_features(profile, c.op) & SORTFUZZ_STABLE);
    c.in_place |= (needs & SORTFUZZ_IN_PLACE) != 0;
    c.value_size = profile->value_sizes & 4 ? 4 : 8;
    if (needs & SORTFUZZ_SEGMENTS && case_axis(&c) == c.rank - 1 &&
        layout_is_row_major(&c, c.strides))
        c = (Case){.op = c.op,
                   .dtype = c.dtype,
                   .rank = 1,
                   .shape = {case_count(&c)},
                   .strides = {1},
                   .out_strides = {1},
                   .axis = -1,
                   .descending = c.descending,
                   .stable = c.stable,
                   .in_place = c.in_place,
                   .sort_keys = 1,
                   .threads = 1,
                   .value_size = c.value_size,
                   .segments = {.present = true, .count = case_rows(&c)},
                   .storage = c.storage,
                   .storage_count = c.storage_count};
    Error ignored;
    if (!case_validate(&c, &ignored) || !profile_accepts(profile, &c, case_features(&c)))
        return;
    Bytes input = input_of(&c);
    Path k = op_selects(c.op) ? path_of(", k %" PRId64, c.k) : (Path){""};
    if (has_input(list, input))
        bytes_free(&input);
    else
        add(list,
            path_of("%s: %s%s%s", keys->path, c.descending ? "descending " : "",
                    OPERATIONS[c.op].call, k.text)
                .text,
            input, NULL);
}

/* Each op in both directions, and a selection with the k of a router, a sampler and sparse
 * attention. */
static void add_calls(SavedList *list, const Saved *keys, const Profile *profile) {
    static const int64_t usual_ks[] = {1, 8, 50, 512, 2048};
    const Case given = input_case(keys->input);
    for (int op = 0; op < OP_COUNT; op++)
        for (int descending = given.descending; descending < 2; descending++)
            for (size_t i = 0; i < (op_selects(op) ? COUNT_OF(usual_ks) : 1); i++) {
                Case c = given;
                c.descending = descending;
                c.k = sizes_nearest(&profile->sizes[SIZES_OF_K], 1, usual_ks[i]);
                case_set_op(&c, op);
                add_call(list, keys, profile, c);
            }
}

void saved_give_calls(SavedList *list, const Profile *profiles, size_t count) {
    SavedList given = *list;
    list->items = NULL;
    list->count = 0;
    for (Saved *saved = given.items; saved && saved < given.items + given.count; saved++) {
        size_t before = list->count;
        for (size_t i = 0; saved->lacks_call && i < count; i++)
            add_calls(list, saved, &profiles[i]);
        if (list->count == before) {
            add(list, saved->path, saved->input, saved->finding);
            saved->input = (Bytes){0};
        }
    }
    saved_free(&given);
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
    if (path_ends_with(path, ".npy") && !path_is_folder(path))
        return gather_keys(list, path, error);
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

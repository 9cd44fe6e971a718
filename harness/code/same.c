#include "harness/code/same.h"

#include "harness/base/file.h"
#include "harness/code/fingerprint.h"

bool libraries_are_same(const char *old, const char *new, bool *near) {
    Bytes a = {0}, b = {0};
    uint64_t sizes[2] = {0, 1};
    bool same = file_map(old, &a) && file_map(new, &b) &&
                ((a.size == b.size && (!a.size || !memcmp(a.data, b.data, a.size))) ||
                 (is_shared_library(a) && stamp_equals(fingerprint_of_library(a, &sizes[0]),
                                                       fingerprint_of_library(b, &sizes[1]))));
    if (near)
        *near = sizes[0] == sizes[1];
    file_unmap(&a);
    file_unmap(&b);
    return same;
}

/* Only Python can say that two of its files differ in nothing but comments and layout. */
static bool files_are_same(const char *old, const char *new, const char *python) {
    if (libraries_are_same(old, new, NULL))
        return true;
    if (!python || !path_ends_with(old, ".py") || !path_ends_with(new, ".py"))
        return false;
    Path script = path_in_tree("lib/sortfuzz/python/sortfuzz_python/reads.py");
    Argv command = {(char *[]){(char *)python, "-I", script.text, (char *)old, (char *)new, NULL},
                    5};
    Bytes output;
    Error ignored;
    bool same = argv_run(&command, &output, &ignored) == 0;
    bytes_free(&output);
    return same;
}

bool own_code_is_same(const Code *old, const Code *new) {
    return (old->inputs->known &&
            new->inputs->known &&stamp_equals(old->inputs->meaning, new->inputs->meaning)) ||
           files_are_same(old->file, new->file, new->python);
}

/* From their ends, so that two trees' files come in one order wherever the trees lie. */
static int by_ending(const void *first, const void *second) {
    const char *a = *(char *const *)first, *b = *(char *const *)second;
    size_t i = strlen(a), j = strlen(b);
    while (i > 0 && j > 0 && a[i - 1] == b[j - 1])
        i--, j--;
    return i > 0 && j > 0 ? a[i - 1] - b[j - 1] : (i > 0) - (j > 0);
}

/* We load these to watch one side's kernels, or to give it the GPU. */
static bool is_ours(const char *path) {
    static const char *const names[] = {"libcupti.", "libnvperf_", "libnvidia-", "libcuda."};
    Path folder = path_in_tree("lib/sortfuzz/");
    const char *name = path_last_part(path);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strncmp(name, names[i], strlen(names[i])))
            return true;
    return !strcmp(path_of("%.*s", (int)(name - path), path).text, folder.text);
}

static Argv files_of_one_side(const Code *side, const Code *other) {
    Argv files = {0};
    for (size_t i = 0; i < side->loaded->files.count; i++) {
        const char *path = side->loaded->files.words[i];
        if (strcmp(path, side->file) != 0 && !is_ours(path) &&
            !argv_has(&other->loaded->files, path))
            argv_add(&files, "%s", path);
    }
    if (files.count)
        qsort(files.words, files.count, sizeof *files.words, by_ending);
    return files;
}

bool loaded_code_is_same(const Code *old, const Code *new) {
    const Argv *settings = &old->loaded->settings;
    bool same = old->loaded->files.count && new->loaded->files.count &&
                settings->count == new->loaded->settings.count;
    for (size_t i = 0; same && i < settings->count; i++)
        same = argv_has(&new->loaded->settings, settings->words[i]);
    Argv a = files_of_one_side(old, new), b = files_of_one_side(new, old);
    same &= a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++)
        same = !strcmp(path_last_part(a.words[i]), path_last_part(b.words[i])) &&
               files_are_same(a.words[i], b.words[i], new->python);
    argv_free(&a);
    argv_free(&b);
    return same;
}

/* Only a guess, for the message: a file that came with the system, a toolkit or an interpreter. */
static bool is_installed(const char *path) {
    static const char *const roots[] = {"/usr/", "/lib/", "/lib64/", "/etc/"};
    static const char *const parts[] = {"/lib/python", "/libpython", "/bin/python", "/cuda",
                                        "/sortfuzz/"};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        if (!strncmp(path, roots[i], strlen(roots[i])))
            return true;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (strstr(path, parts[i]))
            return true;
    return false;
}

static void add_common(Argv *common, const Argv *old, const Argv *new, const char *built) {
    for (size_t i = 0; i < new->count; i++) {
        Path path = path_from_root(new->words[i]);
        if (argv_has(old, new->words[i]) && !is_installed(path.text) &&
            strcmp(path.text, built) != 0 && !argv_has(common, path.text))
            argv_add(common, "%s", path.text);
    }
}

void explain_sameness(const Code *old, const Code *new, Error *why) {
    enum { MOST_NAMED = 4 };
    bool compiled = new->inputs->files.count;
    Argv common = {0};
    add_common(&common, &old->inputs->files, &new->inputs->files, "");
    size_t built_from = common.count;
    add_common(&common, &old->loaded->files, &new->loaded->files, compiled ? new->file : "");
    FileDraft text;
    FILE *out = file_draft(&text);
    fputs("OLD and NEW ran the same code, so no change was validated", out);
    for (size_t i = 0; i < common.count && i < MOST_NAMED; i++)
        fprintf(out, "%s%s", i ? ", " : ". Both read ", path_from_here(common.words[i]));
    if (common.count > MOST_NAMED)
        fprintf(out, " and %zu more", common.count - MOST_NAMED);
    const char *search = new->python ? "PYTHONPATH" : "LD_LIBRARY_PATH", *folders = getenv(search);
    if (built_from)
        fputs(". If the change is there, give each its own with --old-cflags and --new-cflags",
              out);
    else if (common.count && folders && folders[0])
        fprintf(out, ". %s holds for both", search);
    fclose(out);
    error_set(why, "%s", text.text);
    free(text.text);
    argv_free(&common);
}

#include "harness/catalog/revision.h"

#include "harness/catalog/cache.h"

#include <errno.h>
#include <libgen.h>
#include <unistd.h>

/* Runs git in a folder, with words up to a NULL. Its warnings would spoil what it prints, so it
 * runs a second time for the cause of a failure. The caller frees the output. */
static bool git(const char *folder, const char *index, Bytes *output, Error *error,
                const char *const *words) {
    int status = 1;
    for (int loud = 0; loud < 2 && status; loud++) {
        Argv command = {0};
        argv_add_split(&command, loud ? "env" : "sh -c 'exec \"$@\" 2>/dev/null' sh env", error);
        /* In a hook, or under `git bisect run`, these may name another repository or index. */
        argv_add_split(&command, "-u GIT_DIR -u GIT_WORK_TREE -u GIT_INDEX_FILE -u GIT_PREFIX",
                       error);
        if (index)
            argv_add(&command, "GIT_INDEX_FILE=%s", index);
        argv_add_split(
            &command,
            "git -c core.splitIndex=false -c core.fsmonitor=false -c core.hooksPath=/dev/null "
            "-c core.sparseCheckout=false --no-optional-locks -C",
            error);
        argv_add(&command, "%s", folder);
        for (const char *const *word = words; *word; word++)
            argv_add(&command, "%s", *word);
        if (loud)
            bytes_free(output);
        status = argv_run(&command, output, error);
        argv_free(&command);
    }
    const char *said = output->data ? (char *)output->data : "";
    return !status || fail(error, "git %s: %.*s", words[0], (int)strcspn(said, "\n"), said);
}

#define GIT(folder, index, output, error, ...)                                                     \
    git(folder, index, output, error, (const char *const[]){__VA_ARGS__, NULL})

/* Frees the output. */
static Path first_line(Bytes *output, bool sound) {
    Path line = path_of("%s", sound ? (char *)output->data : "");
    line.text[strcspn(line.text, "\n")] = '\0';
    bytes_free(output);
    return line;
}

Path working_tree_of(const char *path) {
    Path folder = path_from_root(path);
    Bytes output;
    Error ignored;
    bool found = GIT(path_is_folder(folder.text) ? folder.text : dirname(folder.text), NULL,
                     &output, &ignored, "rev-parse", "--show-toplevel");
    Path top = first_line(&output, found);
    return found ? path_from_root(top.text) : top;
}

/* Through an index of our own, since `git archive` leaves out what is marked export-ignore. A
 * submodule that is not checked out stays empty, as it is in the working tree. */
static bool export_tree(const char *repository, const char *commit, const char *to, Error *error) {
    Path index = path_of("%s.index", to), prefix = path_of("--prefix=%s/", to);
    Bytes output = {0}, entries = {0};
    bool sound =
        folder_make(to, error) && GIT(repository, index.text, &output, error, "read-tree", commit);
    bytes_free(&output);
    sound = sound &&
            GIT(repository, index.text, &output, error, "checkout-index", "--all", "--force",
                prefix.text) &&
            GIT(repository, NULL, &entries, error, "ls-tree", "-r", "-z", commit);
    unlink(index.text);
    for (char *entry = (char *)entries.data; sound && *entry; entry += strlen(entry) + 1) {
        char own_commit[72];
        const char *name = strchr(entry, '\t') + 1;
        Path module = path_of("%s/%s", repository, name);
        if (sscanf(entry, "160000 commit %70[0-9a-f]", own_commit) == 1 &&
            path_exists(path_of("%s/.git", module.text).text))
            sound = export_tree(module.text, own_commit, path_of("%s/%s", to, name).text, error) ||
                    fail_in(error, module.text);
    }
    bytes_free(&output);
    bytes_free(&entries);
    return sound;
}

static bool is_source(const char *path) {
    static const char *const endings[] = {".c",  ".h",  ".cc",  ".cpp", ".cxx", ".hpp",
                                          ".hh", ".cu", ".cuh", ".inl", ".inc"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (path_ends_with(path, endings[i]))
            return true;
    return false;
}

typedef struct Lender {
    const Relocation *move;
    const Argv *wanted;
    FILE *lent; /* lists what the next run must take back, with a 0 after each */
    Error *error;
} Lender;

static bool leads_to_wanted(const Lender *lender, const char *path) {
    for (size_t i = 0; i < lender->wanted->count; i++)
        if (path_lies_in(lender->wanted->words[i], path))
            return true;
    return false;
}

/* A link would lead a relative #include or import back to the working tree. So a wanted file and
 * its neighbours are copied, and only the rest are linked. */
static bool lend(const Lender *lender, const char *path, bool is_neighbour) {
    Path copy = path_of("%s%s", lender->move->to.text, path + strlen(lender->move->from.text)),
         parent = copy;
    bool leads = leads_to_wanted(lender, path), exists = path_exists(copy.text);
    if (exists && !(leads && path_is_folder(path)))
        return true;
    if (!folder_make(dirname(parent.text), lender->error))
        return false;
    if (!exists)
        fprintf(lender->lent, "%s%c", copy.text, 0);
    if (leads && path_is_folder(path)) {
        Listing listing;
        bool sound = folder_list(path, &listing, lender->error);
        for (size_t i = 0; sound && i < listing.count; i++)
            sound = lend(lender, listing.paths[i], true);
        listing_free(&listing);
        return sound;
    }
    if (!leads && !(is_neighbour && (is_source(path) || path_ends_with(path, ".py"))))
        return symlink(path, copy.text) == 0 || errno == EEXIST ||
               fail(lender->error, "%s: %s", copy.text, strerror(errno));
    Bytes text;
    bool copied = file_read(path, MAX_SOURCE_SIZE, &text, lender->error) &&
                  file_write(copy.text, text.data, text.size, lender->error);
    bytes_free(&text);
    return copied;
}

static bool lend_untracked(const Relocation *move, const Argv *wanted, const char *list,
                           Error *error) {
    Bytes earlier = {0}, untracked = {0};
    file_read(list, MAX_SOURCE_SIZE, &earlier, error);
    for (char *path = (char *)earlier.data; path && *path; path += strlen(path) + 1)
        if (path_lies_in(path, move->to.text) && unlink(path) != 0)
            folder_remove(path);
    bytes_free(&earlier);
    Lender lender = {move, wanted, fopen(list, "w"), error};
    if (!lender.lent)
        return fail(error, "%s: %s", list, strerror(errno));
    bool sound =
        GIT(move->from.text, NULL, &untracked, error, "ls-files", "-z", "--others", "--directory");
    for (char *name = (char *)untracked.data; sound && *name; name += strlen(name) + 1)
        sound =
            lend(&lender, path_trimmed(path_of("%s/%s", move->from.text, name).text).text, false);
    for (size_t i = 0; sound && i < wanted->count; i++)
        sound = !path_lies_in(wanted->words[i], move->from.text) ||
                lend(&lender, wanted->words[i], false);
    fclose(lender.lent);
    bytes_free(&untracked);
    return sound;
}

/* Each line of a source that git has yet to be told of is new. */
static void add_new_file(Diff *diff, const char *path) {
    Bytes text;
    Error ignored;
    if (!is_source(path) || !file_read(path, MAX_SOURCE_SIZE, &text, &ignored))
        return;
    ChangedFile file = {text_copy(path), allocate(text.size + 1, sizeof(int)), 0};
    for (size_t at = 0; at < text.size; at++)
        if (at == 0 || text.data[at - 1] == '\n')
            file.lines[file.count] = (int)file.count + 1, file.count++;
    diff->files = reallocate(diff->files, diff->count + 1, sizeof *diff->files);
    diff->files[diff->count++] = file;
    bytes_free(&text);
}

/* Its paths are from the root, so that none can be taken for another. */
static bool take_diff(Revision *revision, const char *commit, Error *error) {
    const char *top = revision->move.from.text;
    Bytes text = {0}, names = {0};
    bool sound =
        GIT(top, NULL, &text, error, "diff-index", "-p", "-U0", "-M", "--submodule=diff",
            "--no-ext-diff", "--no-color", path_of("--dst-prefix=%s/", top).text, commit, "--") &&
        diff_parse((char *)text.data, &revision->diff, error) &&
        GIT(top, NULL, &names, error, "ls-files", "-z", "--others", "--exclude-standard");
    for (char *name = (char *)names.data; sound && *name; name += strlen(name) + 1) {
        Path path = path_of("%s/%s", top, name);
        if (!path_lies_in(path.text, path_from_root(cache_folder().text).text))
            add_new_file(&revision->diff, path.text);
    }
    bytes_free(&text);
    bytes_free(&names);
    return sound;
}

/* The folder is the same for each run, so that what was compiled from it stays in the cache. */
static bool fetch_tree(Revision *revision, const char *commit, const Argv *wanted, Error *error) {
    Stamp stamp = {0};
    stamp_add(&stamp, revision->move.from.text, strlen(revision->move.from.text));
    stamp_add(&stamp, commit, strlen(commit));
    CacheEntry entry;
    if (!cache_entry_open(&entry, stamp, error))
        return false;
    Path folder = path_from_root(entry.path.text), list = path_of("%s/lent", folder.text);
    const char *tree =
        (revision->move.to = path_of("%s/tree", folder.text), revision->move.to.text);
    bool whole = path_exists(list.text);
    if (!whole)
        folder_remove(tree);
    whole = (whole || export_tree(revision->move.from.text, commit, tree, error)) &&
            lend_untracked(&revision->move, wanted, list.text, error);
    cache_entry_close(&entry);
    return whole;
}

bool revision_open(Revision *revision, const char *working_tree, const char *name,
                   const Argv *wanted, Error *error) {
    *revision = (Revision){.move.from = path_of("%s", working_tree)};
    Bytes output;
    bool known = GIT(working_tree, NULL, &output, error, "rev-parse", "--verify",
                     "--end-of-options", path_of("%s^{commit}", name).text);
    Path commit = first_line(&output, known);
    if (!known)
        return fail(error, "%s has no revision \"%s\"; a shallow clone must fetch it first",
                    working_tree, name);
    return fetch_tree(revision, commit.text, wanted, error) &&
           take_diff(revision, commit.text, error);
}

Path revision_word(const Revision *revision, const char *word) {
    const Relocation *move = &revision->move;
    const char *at = strstr(word, move->from.text);
    size_t length = strlen(move->from.text);
    if (!at || !strchr("/\"'", at[length]) || !strncmp(at, move->to.text, strlen(move->to.text)))
        return path_of("%s", word);
    return path_of("%.*s%s%s", (int)(at - word), word, move->to.text, at + length);
}

static bool has_file(const Argv *files, const char *path) {
    for (size_t i = 0; i < files->count; i++)
        if (!strcmp(path_from_root(files->words[i]).text, path))
            return true;
    return false;
}

static bool is_prebuilt(const char *path) {
    return path_ends_with(path, ".a") || path_ends_with(path, ".o") ||
           strstr(path_last_part(path), ".so");
}

/* Whether the revision's copy of the file is a link to the working tree's. */
static bool is_lent(const Revision *revision, const char *file) {
    Path original;
    Path copy = revision_word(revision, file);
    return realpath(copy.text, original.text) && !strcmp(original.text, file);
}

const char *revision_leak(const Revision *revision, const Argv *read, const Argv *compiled) {
    const Diff *diff = &revision->diff;
    Path cache = path_from_root(cache_folder().text),
         own = path_from_root(path_in_tree("lib/sortfuzz").text);
    for (size_t i = 0; i < read->count; i++) {
        Path path;
        if (!realpath(read->words[i], path.text) ||
            !path_lies_in(path.text, revision->move.from.text) ||
            path_lies_in(path.text, cache.text) || path_lies_in(path.text, own.text) ||
            strstr(path.text, "/site-packages/"))
            continue;
        for (const ChangedFile *file = diff->files; file < diff->files + diff->count; file++) {
            bool may_leak = is_prebuilt(path.text)
                                ? is_source(file->path) && !has_file(compiled, file->path)
                                : !strcmp(file->path, path.text);
            if (may_leak && !is_lent(revision, file->path))
                return read->words[i];
        }
    }
    return NULL;
}

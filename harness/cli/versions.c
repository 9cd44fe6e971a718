#include "harness/cli/versions.h"

#include "harness/catalog/cccl.h"
#include "harness/catalog/compiler.h"

typedef enum Form { FORM_TARGET, FORM_CCCL, FORM_PYTHON } Form;

static const char *const FORM_NAMES[] = {"a target", "a CCCL tree", "a Python environment"};

/* "python", "python3.12" or "pypy3", with or without a folder. */
static bool is_interpreter(const char *word) {
    const char *name = path_last_part(word);
    size_t stem = !strncmp(name, "python", 6) ? 6 : !strncmp(name, "pypy", 4) ? 4 : 0;
    const char *rest = name + stem + strspn(name + stem, "0123456789.");
    return stem && (!*rest || !strcmp(rest, "t"));
}

static bool read_form(const char *word, Form *form, Error *error) {
    Error ignored;
    if (!path_is_folder(word))
        *form = is_interpreter(word) ? FORM_PYTHON : FORM_TARGET;
    else if (cccl_check(word, &ignored))
        *form = FORM_CCCL;
    else if (path_exists(path_of("%s/bin/python", word).text))
        *form = FORM_PYTHON;
    else
        return fail(error,
                    "%s: a folder must be a CCCL tree, with cub/, or a Python environment, with "
                    "bin/python",
                    word);
    return true;
}

static void read_version(const Options *given, Side side, Form form, Version *version) {
    const char **operand = &given->operands.items[side];
    *version = (Version){*operand, *given, given->targets, {0}};
    Options *options = &version->options;
    options->cflags = (Argv){0};
    argv_add_all(&options->cflags, &given->cflags);
    argv_add_all(&options->cflags, side == OLD ? &given->old_cflags : &given->new_cflags);
    if (form == FORM_TARGET)
        version->targets = (Words){operand, 1};
    else
        *(form == FORM_CCCL ? &options->cccl : &options->python) = *operand;
}

/* The repository is that of --cccl, or else the present one if a target or flag leads into it. */
static Path working_tree_for(const Options *given, const char *cccl, const Argv *files) {
    Path here = working_tree_of(".");
    bool leads_here = !files->count;
    for (size_t i = 0; i < given->cflags.count + files->count && here.text[0]; i++)
        leads_here |=
            strstr(i < files->count ? files->words[i] : given->cflags.words[i - files->count],
                   here.text) != NULL;
    return cccl ? working_tree_of(cccl) : leads_here ? here : working_tree_of(files->words[0]);
}

/* A file that the flags name may be in the revision alone, so they are read again from there. */
static bool resolve_flags(const Options *given, const Revision *revision, Argv *flags,
                          Error *error) {
    Path there = revision_word(revision, path_from_root(".").text);
    Argv resolved = {0};
    bool sound = folder_make(there.text, error);
    for (size_t i = 0; sound && i < given->old_flag_texts.count; i++)
        sound = cflags_add_from(there.text, &resolved, given->old_flag_texts.items[i], error);
    for (size_t i = 0; i < resolved.count; i++)
        argv_add(flags, "%s", revision_word(revision, resolved.words[i]).text);
    argv_free(&resolved);
    return sound;
}

static const char *own_word(Version *version, Path word) {
    argv_add(&version->words, "%s", word.text);
    return version->words.words[version->words.count - 1];
}

/* An operand may also be a CCCL checkout. Any name is then of a target that is compiled against it.
 */
static bool read_working_side(const Options *given, Version *version, Argv *files, Error *error) {
    *version = (Version){"the working tree", *given, {0}, {0}};
    Options *options = &version->options;
    options->cflags = (Argv){0};
    argv_add_all(&options->cflags, &given->cflags);
    argv_add_all(&options->cflags, &given->new_cflags);
    for (size_t i = 0; i < given->operands.count + given->targets.count; i++) {
        const char *word = i < given->operands.count
                               ? given->operands.items[i]
                               : given->targets.items[i - given->operands.count];
        if (path_is_folder(word) && !cccl_check(options->cccl = word, error))
            return false;
        if (!path_is_folder(word))
            own_word(version, path_of("%s", word));
        if (path_exists(word) && !path_is_folder(word))
            argv_add(files, "%s", path_from_root(word).text);
    }
    version->targets = (Words){(const char **)version->words.words, version->words.count};
    return version->targets.count ||
           fail(error, "say what to compare in %s, as with --target cub.radix", options->cccl);
}

static bool read_with_base(const Options *given, Version versions[SIDE_COUNT], Revision *revision,
                           Error *error) {
    Version *old = &versions[OLD], *new = &versions[NEW];
    Argv files = {0};
    Error ignored;
    bool sound = read_working_side(given, new, &files, error);
    Path top = working_tree_for(given, new->options.cccl, &files);
    sound =
        sound &&
        (top.text[0] || fail(error, "--base: %s is in no git repository",
                             files.count ? files.words[0] : "this folder")) &&
        (revision_open(revision, top.text, given->base, &files, error) || fail_in(error, "--base"));
    argv_free(&files);
    if (!sound)
        return false;
    if (!new->options.cccl && cccl_check(top.text, &ignored))
        new->options.cccl = revision->move.from.text;
    *old = (Version){given->base, new->options, {0}, {0}};
    old->options.cflags = (Argv){0};
    old->options.move = &revision->move;
    if (new->options.cccl)
        old->options.cccl =
            own_word(old, revision_word(revision, path_from_root(new->options.cccl).text));
    size_t first = old->words.count;
    for (const char **word = new->targets.items; word < new->targets.items + new->targets.count;
         word++)
        own_word(old, path_exists(*word) ? revision_word(revision, path_from_root(*word).text)
                                         : path_of("%s", *word));
    old->targets = (Words){(const char **)old->words.words + first, new->targets.count};
    return resolve_flags(given, revision, &old->options.cflags, error);
}

bool versions_read(const Options *given, Version versions[SIDE_COUNT], Revision *revision,
                   Error *error) {
    if (given->base)
        return read_with_base(given, versions, revision, error);
    const char **words = given->operands.items;
    Form old, new;
    if (!read_form(words[OLD], &old, error) || !read_form(words[NEW], &new, error))
        return false;
    if (old != new)
        return fail(error, "%s is %s, but %s is %s", words[OLD], FORM_NAMES[old], words[NEW],
                    FORM_NAMES[new]);
    if (new == FORM_TARGET && given->targets.count)
        return fail(error, "--target is for two CCCL trees or two Python environments");
    if (new != FORM_TARGET && !given->targets.count)
        return fail(error, "say what to compare in them, as with --target %s",
                    new == FORM_CCCL ? "cub.radix" : "numpy");
    for (Side side = 0; side < SIDE_COUNT; side++)
        read_version(given, side, new, &versions[side]);
    return true;
}

void versions_free(Version versions[SIDE_COUNT]) {
    for (Side side = 0; side < SIDE_COUNT; side++) {
        argv_free(&versions[side].options.cflags);
        argv_free(&versions[side].words);
    }
}

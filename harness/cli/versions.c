#include "harness/cli/versions.h"

#include "harness/catalog/cccl.h"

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
    *version = (Version){*operand, *given, given->targets};
    Options *options = &version->options;
    options->cflags = (Argv){0};
    argv_add_all(&options->cflags, &given->cflags);
    argv_add_all(&options->cflags, side == OLD ? &given->old_cflags : &given->new_cflags);
    if (form == FORM_TARGET)
        version->targets = (Words){operand, 1};
    else
        *(form == FORM_CCCL ? &options->cccl : &options->python) = *operand;
}

bool versions_read(const Options *given, Version versions[SIDE_COUNT], Error *error) {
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
    for (Side side = 0; side < SIDE_COUNT; side++)
        argv_free(&versions[side].options.cflags);
}

#include "harness/cli/sameness.h"

#include "harness/code/same.h"

bool same_code_watch(Entry *entry, Error *error) {
    if (!(entry->file.loaded = loaded_create(error)))
        return false;
    if (entry->file.fork_server)
        entry->file.fork_server->log = entry->file.loaded->log;
    return true;
}

static Code code_of(const Entry *entry) {
    const TargetFile *file = &entry->file;
    loaded_collect(file->loaded);
    return (Code){file->path.text, &entry->build.inputs, file->loaded,
                  file->fork_server ? file->fork_server->python.text : NULL};
}

/* An assertion puts its file and line in the code. Sources that differ in more than comments can
 * only be seen through that by compiling them again, which for CUDA would take too long. */
static bool differ_only_in_places(const Entry *old, const Entry *new) {
    bool near = false;
    Path a, b;
    if (old->build.origin.source && new->build.origin.source && !build_is_cuda(&new->build))
        libraries_are_same(old->file.path.text, new->file.path.text, &near);
    return near && build_without_places(&old->build, &a) && build_without_places(&new->build, &b) &&
           libraries_are_same(a.text, b.text, NULL);
}

Sameness same_code(const Entry *old, const Entry *new, Error *why) {
    Code a = code_of(old), b = code_of(new);
    /* Each built-in Python target is an empty file, which goes by its name. */
    if (path_ends_with(b.file, ".framework") && strcmp(a.file, b.file) != 0)
        return CODE_DIFFERS;
    if (!loaded_code_is_same(&a, &b) ||
        !(own_code_is_same(&a, &b) || differ_only_in_places(old, new)))
        return CODE_DIFFERS;
    if (a.inputs->known && b.inputs->known && !stamp_equals(a.inputs->tokens, b.inputs->tokens))
        return CODE_COMPILES_ALIKE;
    explain_sameness(&a, &b, why);
    return CODE_IS_SAME;
}

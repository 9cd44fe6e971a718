#include "harness/catalog/cccl.h"

static bool has(const char *folder, const char *file) {
    return path_exists(path_of("%s/%s", folder, file).text);
}

static bool add_headers(Argv *flags, const char *tree) {
    static const char *const places[] = {"", "/cccl", "/include", "/include/cccl"};
    Path root = path_from_root(tree);
    if (has(root.text, "cub/cub/cub.cuh")) {
        argv_add(flags, "-I%s/cub", root.text);
        argv_add(flags, "-I%s/thrust", root.text);
        argv_add(flags, "-I%s/libcudacxx/include", root.text);
        return has(root.text, "thrust/thrust/sort.h");
    }
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        Path folder = path_of("%s%s", root.text, places[i]);
        if (has(folder.text, "cub/cub.cuh")) {
            argv_add(flags, "-I%s", folder.text);
            return has(folder.text, "thrust/sort.h");
        }
    }
    return false;
}

/* What it lacked would come from the toolkit, unseen. */
bool cccl_check(const char *tree, Error *error) {
    Argv flags = {0};
    bool whole = add_headers(&flags, tree);
    argv_free(&flags);
    return whole || fail(error, "%s: is not a CCCL checkout, and has no cub/ and thrust/", tree);
}

void cccl_add_tree(Build *build, TargetFile *file, const char *tree) {
    if (!build_is_cuda(build))
        return;
    Argv flags = {0};
    add_headers(&flags, tree);
    argv_add_all(&flags, &build->flags);
    argv_free(&build->flags);
    build->flags = flags;
    argv_add(&build->options, "--cccl=%s", path_from_root(tree).text);
    build_set_origin(build, file, build->origin.source, &(Argv){0});
    Path title = path_of("%s against %s", build->title ? build->title : file->name, tree);
    build->title = build->own_title = text_copy(title.text);
}

void cccl_list_targets(Listing *folders) {
    Error ignored;
    folder_list(path_in_tree("share/sortfuzz/cccl/units").text, folders, &ignored);
}

bool cccl_offers(const char *tree, const char *name) {
    Bytes header;
    Error ignored;
    if (!file_read(path_of("%s/%s", path_in_tree("share/sortfuzz/cccl/needs").text, name).text,
                   1024, &header, &ignored))
        return true;
    Argv flags = {0};
    add_headers(&flags, tree);
    bool offered = flags.count && has(flags.words[0] + strlen("-I"), (char *)header.data);
    argv_free(&flags);
    bytes_free(&header);
    return offered;
}

void cccl_build_of(Build *build, TargetFile *file, const char *name, const Argv *cflags) {
    Path folder = path_of("%s/%s", path_in_tree("share/sortfuzz/cccl/units").text, name);
    Listing units;
    Error ignored;
    folder_list(folder.text, &units, &ignored);
    argv_add_all(&build->units, &(Argv){units.paths, units.count});
    listing_free(&units);
    if (!build->units.count)
        return;
    Path marked = path_of("%s/%s.cu", path_in_tree("share/sortfuzz/cccl/marked").text, name);
    if (path_exists(marked.text))
        argv_add(&build->marked_units, "%s", marked.text);
    argv_add(&build->flags, "-I%s", path_in_tree("share/sortfuzz/cccl").text);
    argv_add_all(&build->flags, cflags);
    SET_TEXT(file->name, "%s", name);
    build_set_origin(build, file, NULL, cflags);
}

bool cccl_shipped_build(Build *build, TargetFile *file, const char *name, bool first) {
    cccl_build_of(build, file, name, &(Argv){0});
    build->title = build->own_title = text_copy(name);
    build->resumable = true;
    if (first) {
        argv_free(&build->units);
        argv_add_all(&build->units, &build->marked_units);
    }
    return build->units.count;
}

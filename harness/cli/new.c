/* `new`: writes a starter. */
#include "harness/base/file.h"
#include "harness/catalog/ending.h"
#include "harness/cli/options.h"
#include "harness/report/describe.h"

#include <errno.h>
#include <fnmatch.h>
#include <unistd.h>

static bool write_new(const char *path, Bytes text, Error *error) {
    FILE *file = fopen(path, "wbxe");
    if (!file)
        return fail(error, "%s: %s", path,
                    errno == EEXIST ? "already exists, and was not overwritten" : strerror(errno));
    bool written = fwrite(text.data, 1, text.size, file) == text.size;
    if (fclose(file) == 0 && written)
        return true;
    error_set(error, "%s: %s", path, strerror(errno));
    unlink(path);
    return false;
}

int command_new(const Options *options) {
    static const char *const endings[ENDING_LIBRARY] = {
        [ENDING_C] = "c", [ENDING_CXX] = "cpp", [ENDING_CUDA] = "cu", [ENDING_PYTHON] = "py"};
    const char *path = options->operands.items[0];
    Error error;
    if (ending_of(path) >= ENDING_LIBRARY) {
        error_set(&error,
                  "%s: the name must end in .cpp, .cc, .c, .cu or .py, which picks the language",
                  path);
        return complain(EXIT_USAGE, &error);
    }
    Bytes text;
    bool topk = fnmatch("*top?(_|-)k*", path_last_part(path), FNM_EXTMATCH | FNM_CASEFOLD) == 0;
    Path starter = path_in_tree(
        path_of("share/sortfuzz/starters/%s.%s", topk ? "topk" : "sort", endings[ending_of(path)])
            .text);
    if (!file_read(starter.text, 1 << 20, &text, &error))
        return complain(EXIT_BROKEN, &error);
    bool written = write_new(path, text, &error);
    bytes_free(&text);
    if (!written)
        return complain(EXIT_USAGE, &error);
    printf("Wrote a %s that works. Put yours in its place, and fuzz it:\n\n    sortfuzz run ",
           topk ? "top-k" : "sort");
    shell_word_write(stdout, path_of("%s%s", path[0] == '-' ? "./" : "", path).text);
    putchar('\n');
    return EXIT_CLEAN;
}

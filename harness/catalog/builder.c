/* Compiles CUB and Thrust into the cache while a run is fuzzing: sortfuzz-builder FOLDER NAME...
 * NAME:first stands for the first dtype alone. For each that is done, it puts a link of that name
 * to the library in FOLDER. The run kills this program when it ends. */
#include "harness/catalog/cccl.h"

#include <unistd.h>

int main(int argc, char **argv) {
    int status = EXIT_CLEAN;
    for (int i = 2; i < argc; i++) {
        Build build = {0};
        TargetFile file = {0};
        Error error;
        Path link = path_of("%s/%s", argv[1], argv[i]);
        char *colon = strchr(argv[i], ':');
        if (colon)
            *colon = 0;
        if (!cccl_shipped_build(&build, &file, argv[i], colon) ||
            build_target(&build, &file, &error) != EXIT_CLEAN ||
            symlink(path_from_root(file.path.text).text, link.text) != 0)
            status = EXIT_BROKEN;
        build_free(&build);
    }
    return status;
}

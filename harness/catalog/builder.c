/* Compiles CUB and Thrust into the cache while a run is fuzzing. Each argument is NAME or
 * NAME:first. The run finds them there, and kills this program when it ends. */
#include "harness/catalog/cccl.h"

int main(int argc, char **argv) {
    int status = EXIT_CLEAN;
    for (int i = 1; i < argc; i++) {
        Build build = {0};
        TargetFile file = {0};
        Error error;
        char *colon = strchr(argv[i], ':');
        if (colon)
            *colon = 0;
        if (cccl_shipped_build(&build, &file, argv[i], colon) &&
            build_target(&build, &file, &error) != EXIT_CLEAN) {
            fprintf(stderr, "%s\n", error.text);
            status = EXIT_BROKEN;
        }
        build_free(&build);
    }
    return status;
}

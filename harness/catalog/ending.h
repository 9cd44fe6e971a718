/* What a target's file is, by the ending of its name. */
#ifndef SORTFUZZ_ENDING_H
#define SORTFUZZ_ENDING_H

#include "harness/base/file.h"

typedef enum Ending {
    ENDING_C,
    ENDING_CXX,
    ENDING_CUDA,
    ENDING_PYTHON,
    ENDING_LIBRARY,   /* a user can name this and those above; the rest only lie in our tree */
    ENDING_FRAMEWORK, /* names one of our Python adapters */
    ENDING_ABSENT,    /* says why a target was not built */
    ENDING_LATER,     /* stands for one that is compiled on first use */
    ENDING_OTHER
} Ending;

static inline Ending ending_of(const char *path) {
    static const struct {
        const char *text;
        Ending ending;
    } endings[] = {{".c", ENDING_C},
                   {".cpp", ENDING_CXX},
                   {".cc", ENDING_CXX},
                   {".cu", ENDING_CUDA},
                   {".py", ENDING_PYTHON},
                   {".so", ENDING_LIBRARY},
                   {".framework", ENDING_FRAMEWORK},
                   {".absent", ENDING_ABSENT},
                   {".later", ENDING_LATER}};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (path_ends_with(path, endings[i].text))
            return endings[i].ending;
    return ENDING_OTHER;
}

static inline bool ending_is_compiled(Ending ending) {
    return ending <= ENDING_CUDA;
}

#endif

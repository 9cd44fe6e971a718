#include "harness/base/depfile.h"

bool depfile_next(const char **rules, Path *word) {
    const char *at = *rules + strspn(*rules, " \t\n");
    size_t length = 0;
    for (; *at && !strchr(" \t\n", *at); at++) {
        at += (at[0] == '\\' && at[1] && strchr(" \t#", at[1])) || !strncmp(at, "$$", 2);
        if (length < sizeof word->text - 1)
            word->text[length++] = *at;
    }
    word->text[length] = '\0';
    *rules = at;
    return length > 0;
}

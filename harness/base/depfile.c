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

static const char *next_line(const char **text, size_t *length) {
    const char *line = *text;
    *length = strcspn(line, "\n");
    *text += *length + (line[*length] != '\0');
    return *line ? line : NULL;
}

/* Each file has a line "FILE:" of its own. lld escapes the name, and GNU's linkers do not. */
bool depfile_next_linked(const char **rules, Path *file) {
    size_t length;
    for (const char *line; (line = next_line(rules, &length));) {
        if (length < 2 || line[length - 1] != ':')
            continue;
        Path raw = *file = path_of("%.*s", (int)length - 1, line);
        if (!path_exists(raw.text))
            depfile_next(&(const char *){raw.text}, file);
        return true;
    }
    return false;
}

/* A marker is `# LINE "FILE" FLAGS`. A source's first is followed by that of <built-in>. */
bool depfile_next_marker(const char **text, Path *file, bool *starts) {
    size_t length;
    for (const char *line; (line = next_line(text, &length));) {
        size_t digits = strncmp(line, "# ", 2) ? 0 : strspn(line + 2, "0123456789");
        if (!digits || strncmp(line + 2 + digits, " \"", 2) != 0)
            continue;
        size_t size = 0;
        for (const char *at = line + digits + 4;
             at < line + length && *at != '"' && size < sizeof file->text - 1;) {
            char letter = *at++;
            file->text[size++] = letter == '\\' ? text_unescape(&at) : letter;
        }
        file->text[size] = '\0';
        *starts =
            !strncmp(*text, "# 0 \"<built-in>\"", 16) || !strncmp(*text, "# 1 \"<built-in>\"", 16);
        return true;
    }
    return false;
}
